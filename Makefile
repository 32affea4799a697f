# Each target's "##" comment is its line in `make help`.
.DEFAULT_GOAL := help
.PHONY: help demo test test-model test-node test-alarms test-s3 test-gitea test-programs test-scan chaos lint lint-js lint-api lint-workflow build generate gauntlet eval bench bench-replay bench-load screenshots release-dump release-api dist deps node-deps

GAUNTLET ?= ../shared/gauntlet
# The tests that `make test` leaves to other targets.
TEST_TAGS = node,alarms,s3,gitea,programs,chaos,screenshots,dump

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: deps build ## Start Referee, a shop with real bugs, and findings about it (flags: ARGS="--listen ...")
	@bin/referee demo $(ARGS)

test: deps ## Run every test, on real Chromium and real PostgreSQL
	go test -timeout 20m ./...

test-model: deps ## Play 2,000 random sequences of a finding's life, 100 to a database (SEED=N plays those of an earlier run)
	go test -timeout 90m -count $(if $(SEED),1,20) -failfast -run InAnyOrder -v ./referee -rapid.checks 100 -rapid.nofailfile -rapid.seed $(or $(SEED),0)

test-node: deps node-deps ## Compare locators, matchers, exports and imports with Playwright, its MCP server and Puppeteer (needs Node 20)
	go test -timeout 15m -tags node ./referee/condition ./referee/convert ./scripts/agreement
	go test -tags node -run 'TraceViewer|PlaywrightMCP' ./referee/replay ./cmd/referee

test-alarms: deps node-deps ## Count the built-in rules' false alarms on working controls of real applications (needs Node 20)
	go test -timeout 20m -tags node,alarms -count 1 -v -run KeepQuiet ./scripts/agreement

test-s3: deps ## Test the evidence bucket on SeaweedFS (installed with micromamba, or WEED=PATH)
	WEED="$(or $(WEED),$$(scripts/conda-program.sh seaweedfs 4.18 weed))" go test -tags s3 -run SeaweedFS ./referee/evidence

test-gitea: deps build ## Use a real Gitea as a site and as a tracker (installed with micromamba, or GITEA=PATH; needs npm)
	GITEA="$(or $(GITEA),$$(scripts/conda-program.sh gitea 1.25.5 gitea))" GITHUB_OPENAPI="$$(scripts/github-openapi.sh)" \
		go test -timeout 10m -tags gitea -count 1 -run 'Gitea|EveryTracker' ./scripts/gitea ./referee

test-programs: deps node-deps build ## Test against Mailpit, PgBouncer, an OpenID provider, ESLint and ruff (installed here, or MAILPIT=, PGBOUNCER=, RUFF=PATH)
	MAILPIT="$(or $(MAILPIT),$$(scripts/conda-program.sh mailpit 1.30.1 mailpit))" PGBOUNCER="$(or $(PGBOUNCER),$$(scripts/pgbouncer.sh))" \
		RUFF="$(or $(RUFF),$$(scripts/conda-program.sh ruff 0.16.9 ruff))" go test -tags programs -count 1 ./scripts/programs

test-scan: deps build ## Let a scan act on a real Gitea, which takes some minutes (installed with micromamba, or GITEA=PATH)
	GITEA="$(or $(GITEA),$$(scripts/conda-program.sh gitea 1.25.5 gitea))" go test -timeout 30m -tags gitea -count 1 -v -run AScanThatActs ./scripts/gitea

chaos: deps build ## Judge findings while workers, browsers, the server, PostgreSQL and the site are killed, and the disk fills
	go test -timeout 25m -tags chaos -count 1 -v ./scripts/chaos

lint: lint-js lint-api ## Run ESLint, apidiff, go vet and golangci-lint, and check that generated code and go.mod are current
	go vet -tags $(TEST_TAGS) ./...
	scripts/golangci-lint.sh run --build-tags $(TEST_TAGS) ./...
	go tool templ generate -check -path views
	go mod tidy -diff

lint-js: node-deps ## Run ESLint alone (needs Node 20)
	scripts/node/node_modules/.bin/eslint --config scripts/eslint.config.mjs --max-warnings 0 .

lint-api: ## Check that no released Go name has changed in a way that breaks its users
	scripts/apidiff.sh

lint-workflow: ## Check the manual's workflow file with actionlint (installed with micromamba, or ACTIONLINT=PATH)
	"$(or $(ACTIONLINT),$$(scripts/conda-program.sh actionlint 1.7.12 actionlint))" docs/examples/pull-request.yml

build: ## Build bin/referee
	go build -o bin/referee ./cmd/referee

generate: ## Regenerate the templ code in views/
	go tool templ generate -path views

gauntlet: deps build ## Run the acceptance cases in GAUNTLET against `referee check` (needs Node 20)
	scripts/gauntlet.sh "$(GAUNTLET)"

eval: deps build ## Send over 300 findings of known truth through a real server and browser, and print the funnel
	go run ./scripts/eval $(ARGS)

bench: bench-replay bench-load ## Run every benchmark (Linux; leave the machine idle)

bench-replay: deps node-deps build ## Measure replays against Playwright Test, and memory over 1,000 attempts
	go run ./referee/replay/bench $(ARGS)

bench-load: deps build ## Measure pages, decisions, deploys, submissions and the server's memory at 10,000 and 100,000 findings
	go run ./scripts/load $(ARGS)

screenshots: deps ## Run the demo, and save the README's two pictures of it in docs/images/
	mkdir -p docs/images
	go test -tags screenshots -count 1 -run '^TestScreenshots$$' ./cmd/referee

release-dump: deps ## Save a dump of this schema's data in referee/testdata/releases/, for later releases to open
	mkdir -p referee/testdata/releases
	go test -tags dump -count 1 -run '^TestMakeTheDumpOfThisRelease$$' ./referee

release-api: deps lint-api ## Save this release's Go names, commands, routes and MCP tools, for later changes to keep
	go test -count 1 -run '^TestReleased' ./cmd/referee
	go test -tags dump -count 1 -run '^TestSaveTheDescriptionsOfThisRelease$$' ./cmd/referee
	GOFLAGS="$$(go env GOFLAGS) -trimpath" go tool apidiff -m -w cmd/referee/testdata/released/go-api.zip referee

dist: ## Build the archives and Debian packages in dist/ (PLATFORMS="linux/amd64 ...", VERSION=1.2.0)
	scripts/release/dist.sh $(PLATFORMS)

deps: ## Install what is missing of Chromium, fonts and PostgreSQL's binaries
	@scripts/install-deps.sh

node-deps:
	cd scripts/node && npm ci --ignore-scripts --no-audit --no-fund
