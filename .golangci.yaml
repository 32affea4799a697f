version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gochecknoinits
    - misspell
    - nilerr
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports run cmd > web > handlers > referee > store > models. Each rule lists the project packages that its
      # files may import; `$` ends an exact name. Tests, test-support packages and cmd/ may import any.
      rules:
        leaves:
          files: ["${config-path}/models/*.go", "${config-path}/migrations/**", "${config-path}/static/**", "${config-path}/docs/**", "!$test"]
          list-mode: lax
          deny: &project
            - {pkg: referee/, desc: "imports run one way; .golangci.yaml lists what this package may use"}
        store:
          files: ["${config-path}/models/store/**", "${config-path}/models/localpg/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/migrations$]
          deny: *project
        # A package below referee/ that has no rule of its own imports only models.
        parts:
          files: ["${config-path}/referee/*/**", "!${config-path}/referee/{access,bundle,condition,selector,internal,replay,judge,ticket,scan,convert,review,*test}/**", "!${config-path}/referee/jira/jiratest/**", "!$test"]
          list-mode: lax
          allow: [referee/models$]
          deny: *project
        access:
          files: ["${config-path}/referee/access/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$]
          deny: *project
        bundle:
          files: ["${config-path}/referee/bundle/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/condition, referee/referee/internal/playwright/, referee/referee/keys, referee/referee/selector]
          deny: *project
        selector:
          files: ["${config-path}/referee/selector/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/playwright/syntax]
          deny: *project
        playwright:
          files: ["${config-path}/referee/internal/playwright/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/playwright/, referee/referee/js, referee/referee/selector]
          deny: *project
        condition:
          files: ["${config-path}/referee/condition/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/js]
          deny: *project
        arrival:
          files: ["${config-path}/referee/internal/arrival/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/condition, referee/referee/gate]
          deny: *project
        # The server's work, from the bottom up. None imports one that comes after it.
        tick-and-tracker:
          files: ["${config-path}/referee/internal/{tick,tracker}/*.go", "!$test"]
          list-mode: lax
          allow: [referee/models$]
          deny: *project
        forge:
          files: ["${config-path}/referee/internal/forge/*.go", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/tick$, referee/referee/internal/tracker$]
          deny: *project
        adapters:
          files: ["${config-path}/referee/internal/tracker/adapters/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/forge$, referee/referee/internal/tracker$, referee/referee/jira$, referee/referee/ticket$]
          deny: *project
        lease:
          files: ["${config-path}/referee/internal/lease/**", "!$test"]
          list-mode: lax
          allow: [referee/models/store$, referee/referee/internal/tick$]
          deny: *project
        lifecycle:
          files: ["${config-path}/referee/internal/lifecycle/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$]
          deny: *project
        projects:
          files: ["${config-path}/referee/internal/projects/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/lifecycle$, referee/referee/bundle$, referee/referee/score$]
          deny: *project
        artifacts:
          files: ["${config-path}/referee/internal/artifacts/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/lifecycle$, referee/referee/evidence$]
          deny: *project
        alerts:
          files: ["${config-path}/referee/internal/alerts/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/lifecycle$, referee/referee/internal/projects$, referee/referee/internal/tick$, referee/referee/notify$]
          deny: *project
        recheck:
          files: ["${config-path}/referee/internal/recheck/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/projects$, referee/referee/gate$, referee/referee/judge$, referee/referee/score$]
          deny: *project
        triage:
          files: ["${config-path}/referee/internal/triage/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/alerts$, referee/referee/internal/artifacts$, referee/referee/internal/lease$, referee/referee/internal/lifecycle$, referee/referee/internal/projects$, referee/referee/internal/recheck$, referee/referee/internal/tick$, referee/referee/bundle$, referee/referee/condition$, referee/referee/gate$, referee/referee/judge$, referee/referee/review$, referee/referee/score$]
          deny: *project
        filing:
          files: ["${config-path}/referee/internal/filing/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/artifacts$, referee/referee/internal/lease$, referee/referee/internal/lifecycle$, referee/referee/internal/projects$, referee/referee/internal/tick$, referee/referee/internal/tracker$, referee/referee/internal/tracker/adapters$, referee/referee/internal/triage$, referee/referee/bundle$, referee/referee/convert$, referee/referee/ticket$]
          deny: *project
        worker:
          files: ["${config-path}/referee/internal/worker/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/internal/arrival$, referee/referee/internal/artifacts$, referee/referee/internal/lease$, referee/referee/internal/lifecycle$, referee/referee/internal/projects$, referee/referee/internal/recheck$, referee/referee/internal/tick$, referee/referee/internal/triage$, referee/referee/judge$, referee/referee/replay$, referee/referee/scan$, referee/referee/score$, referee/referee/ticket$]
          deny: *project
        replay:
          files: ["${config-path}/referee/replay/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/internal/arrival, referee/referee/internal/inventory$, referee/referee/internal/playwright/matcher, referee/referee/keys, referee/referee/replay, referee/referee/selector]
          deny: *project
        judge:
          files: ["${config-path}/referee/judge/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/condition, referee/referee/gate, referee/referee/internal/arrival, referee/referee/internal/shorten$, referee/referee/replay, referee/referee/score]
          deny: *project
        ticket:
          files: ["${config-path}/referee/ticket/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/review, referee/referee/score]
          deny: *project
        ways-in-and-out:
          files: ["${config-path}/referee/{scan,convert,review}/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/bundle, referee/referee/condition, referee/referee/gate, referee/referee/internal/inventory$, referee/referee/internal/playwright/, referee/referee/internal/shorten$, referee/referee/js, referee/referee/keys, referee/referee/replay, referee/referee/scan/internal/, referee/referee/score, referee/referee/selector]
          deny: *project
        use-cases:
          files: ["${config-path}/referee/*.go", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee/]
          deny: *project
        views:
          files: ["${config-path}/views/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/referee/score, referee/static$, referee/views]
          deny: *project
        pages:
          files: ["${config-path}/handlers/*.go", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee$, referee/referee/access$, referee/referee/bundle$, referee/referee/score$, referee/views]
          deny: *project
        api:
          files: ["${config-path}/handlers/api/**", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/models/store$, referee/referee$, referee/referee/access$, referee/referee/review$, referee/referee/schema$]
          deny: *project
        web:
          files: ["${config-path}/web/*.go", "!$test"]
          list-mode: lax
          allow: [referee/models$, referee/handlers, referee/models/store$, referee/referee$, referee/referee/access$, referee/static$, referee/views]
          deny: *project
        # Only the server and its upkeep reach the database, and the other commands never import them.
        commands-without-a-database:
          files: ["${config-path}/cmd/referee/internal/{cli,client,offline}/**", "!$test"]
          deny:
            - {pkg: referee/cmd/referee/internal/server, desc: this command must work with no database}
            - {pkg: referee/cmd/referee/internal/admin, desc: this command must work with no database}
            - {pkg: referee/models/store, desc: this command must work with no database}
        # Each of these libraries has one home.
        rod:
          files: [$all, "!$test", "!${config-path}/**test/**", "!${config-path}/referee/{replay,keys}/**"]
          deny:
            - {pkg: github.com/go-rod/, desc: only referee/replay drives the browser}
        cel:
          files: [$all, "!$test", "!${config-path}/**test/**", "!${config-path}/referee/condition/**"]
          deny:
            - {pkg: cel.dev/, desc: only referee/condition knows CEL}
        parsers:
          files: [$all, "!$test", "!${config-path}/referee/internal/playwright/syntax/**"]
          deny:
            - {pkg: github.com/dop251/goja, desc: &syntax "code is parsed in one place, and never run"}
            - {pkg: github.com/evanw/esbuild, desc: *syntax}
            - {pkg: go.starlark.net, desc: *syntax}
        forges:
          files: [$all, "!$test", "!${config-path}/referee/internal/forge/**"]
          deny:
            - {pkg: github.com/google/go-github/, desc: &forge only referee/internal/forge speaks to a repository}
            - {pkg: code.gitea.io/, desc: *forge}
        gorm:
          files: [$all, "!$test", "!${config-path}/**test/**", "!${config-path}/models/store/**"]
          deny:
            - {pkg: gorm.io/, desc: queries belong in models/store}
    exhaustive:
      # A switch that has to know every action, reading or kind of value is marked //exhaustive:enforce.
      explicit-exhaustive-switch: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: \.(SaveFinding|LockFinding|LockFreeFindings|MoveMembers|AddRun|AddRunsOfLiveFindings|AddRunsOfLiveBatch|SaveRun|AddDecision|UndoDecision|CountDecisionForRule|SetDecisionVote|AddTicket|RemoveTicket|SaveFiling|AddTicketNote|AddDiagnosisRequest|AddContradiction|SaveContradiction)$
          msg: only referee/internal/lifecycle changes a finding
    misspell:
      ignore-rules: [descripton, concatination, verison, nmae] # Tests misspell keys on purpose.
    errcheck:
      # A failed write to a terminal has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path: '^(referee/internal/lifecycle|models/store)/|_test\.go$'}
      - {linters: [forbidigo], text: 'v1\.UndoDecision'} # A handler of the same name.

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
