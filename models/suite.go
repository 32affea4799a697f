package models

import (
	"slices"
	"strings"
)

// No ID of a project's own rule has a colon.
const suitePrefix = "suite:"

// SuiteRule is the rule whose record the failed tests of a suite share.
func SuiteRule(suite string) Rule {
	return Rule{ID: suitePrefix + suite, Title: "The tests of " + suite, Oracle: OracleSpecified, Severity: SeverityMajor, Prior: DefaultPrior}
}

// Suite is the name of the suite whose rule this is, or empty.
func (r Rule) Suite() string {
	if suite, is := strings.CutPrefix(r.ID, suitePrefix); is {
		return suite
	}
	return ""
}

// SentBy returns the check as it counts when a token has sent it: a suite's own condition is a specified one.
func (c Check) SentBy(token string, project Project) Check {
	if c.Bundle.Rule == "" && slices.Contains(project.Suites, token) {
		c.Rule = SuiteRule(token)
		c.Rule.Condition = c.Bundle.Condition
	}
	return c
}

// SuiteRecord counts what became of the failed tests that a suite has sent.
type SuiteRecord struct {
	Suite string
	// Real failures reproduced in every replay, and flaky ones in some or in none. The rest were blocked, or still wait.
	Failures, Real, Flaky int
	// Bugs is the number of findings that the real failures come to.
	Bugs int
}
