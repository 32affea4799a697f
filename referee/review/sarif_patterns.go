package review

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// knownRules says which rules of gosec, golangci-lint's linters, Semgrep, CodeQL, ESLint and ruff, and which CWEs, mean a
// pattern. IDs are in lower case, and * stands for anything.
var knownRules = []struct {
	pattern string
	ids     string
	cwes    []int
}{
	{"sql-concatenation", `g201 g202 g701 */sql-injection */concatenated-sql-query *.sql-injection* *.sqli.* *-sqli *.tainted-sql-string
		*.string-formatted-query *.formatted-sql-query sonarjs/sql-queries s608 s610 s611`, []int{89, 564}},
	{"hardcoded-credentials", `g101 */hardcoded-credential* *hardcoded-password* *hardcoded-secret* *hardcoded-jwt-secret generic.secrets.*
		no-secrets/no-secrets s105 s106 s107`, []int{259, 321, 798}},
	{"missing-auth-check", `*/missing-function-level-access-control`, []int{306, 862}},
	{"error-exposure", `*/stack-trace-exposure */error-message-exposure s201`, []int{209, 497, 550}},
	{"missing-rate-limit", `*/missing-rate-limiting`, []int{307, 770, 799}},
	{"n-plus-one", `rb/database-query-in-loop`, nil},
	{"select-star", `unqueryvet`, nil},
	{"suboptimal-algorithm", `prealloc */string-concatenation-in-loop`, []int{407}},
	{"long-function", `funlen function-length max-lines-per-function sonarjs/max-lines-per-function plr0915`, nil},
	{"deep-nesting", `nestif max-control-nesting max-depth max-nested-callbacks sonarjs/nested-control-flow plr1702`, []int{1124}},
	{"duplicate-code", `dupl sonarjs/no-identical-functions sonarjs/no-duplicated-branches`, []int{1041}},
	{"unclear-naming", `varnamelen var-naming confusing-naming st1003 id-length id-match id-denylist camelcase
		@typescript-eslint/naming-convention e741 n80* n81*`, []int{1099}},
	{"minor-style", `gofmt gofumpt goimports gci golines lll whitespace wsl wsl_v5 nlreturn godot misspell st1*
		@stylistic/* prettier/prettier semi quotes indent comma-dangle max-len eol-last no-trailing-spaces
		e10* e11* e20* e21* e22* e23* e24* e25* e26* e27* e30* e501 w191 w29* w391 i001 q00* com81*`, []int{1078}},
}

var (
	// golangci-lint gives the linter as the rule, and the linter's own rule at the start of the message.
	innerRule = regexp.MustCompile(`^([\w-]+): `)
	cweTag    = regexp.MustCompile(`(?i)\bcwe[-:_ ]?(\d+)`)
)

// patternOf goes by the rule's ID, and then by its CWEs. It is empty for a rule that is not known.
func patternOf(rule sarifRule, result sarifResult) string {
	id := strings.ToLower(rule.ID)
	if inner := innerRule.FindStringSubmatch(result.Message.Text); inner != nil && slices.Contains([]string{"gosec", "revive", "staticcheck"}, id) {
		id = strings.ToLower(inner[1])
	}
	for _, known := range knownRules {
		if id == known.pattern || slices.ContainsFunc(strings.Fields(known.ids), func(pattern string) bool { return models.Match(pattern, id) }) {
			return known.pattern
		}
	}
	cwes := cwesOf(rule, result)
	for _, known := range knownRules {
		if slices.ContainsFunc(known.cwes, func(cwe int) bool { return slices.Contains(cwes, cwe) }) {
			return known.pattern
		}
	}
	return ""
}

func cwesOf(rule sarifRule, result sarifResult) []int {
	tags := slices.Concat(rule.Properties.Tags, result.Properties.Tags, []string{rule.ID})
	taxa := slices.Clone(result.Taxa)
	for _, relationship := range rule.Relationships {
		taxa = append(taxa, relationship.Target)
	}
	for _, taxon := range taxa {
		tags = append(tags, taxon.Component.Name+"-"+taxon.ID)
	}
	var cwes []int
	for _, found := range cweTag.FindAllStringSubmatch(strings.Join(tags, "\n"), -1) {
		cwe, _ := strconv.Atoi(found[1])
		cwes = append(cwes, cwe)
	}
	return cwes
}
