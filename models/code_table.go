package models

import "cmp"

// NoPattern is the rule of the code-review findings that have no pattern.
const NoPattern = "no-pattern"

const defaultReviewThreshold = 0.5

// CodePattern is a known kind of fault in code.
type CodePattern struct {
	Name, Category, Title string
	Base                  float64
}

// Patterns lists every pattern, with the project's bases.
func (r Review) Patterns() []CodePattern {
	patterns := []CodePattern{
		{"sql-concatenation", "security", "SQL is built from strings", 0.95},
		{"hardcoded-credentials", "security", "A credential stands in the code", 0.9},
		{"missing-auth-check", "security", "An authorisation check is missing", 0.8},
		{"error-exposure", "security", "An error reveals internals", 0.6},
		{"missing-rate-limit", "security", "A rate limit is missing", 0.5},
		{"n-plus-one", "performance", "A query runs once for each row", 0.9},
		{"select-star", "performance", "A query selects every column", 0.7},
		{"missing-index", "performance", "A query lacks an index", 0.6},
		{"suboptimal-algorithm", "performance", "An algorithm does needless work", 0.5},
		{"long-function", "maintainability", "A function is over 100 lines long", 0.8},
		{"deep-nesting", "maintainability", "Code nests over 4 levels deep", 0.75},
		{"duplicate-code", "maintainability", "Code is repeated", 0.7},
		{"unclear-naming", "maintainability", "A name is unclear", 0.6},
		{"minor-style", "maintainability", "A point of style", 0.3},
		{"no-test-file", "test coverage", "A file has no tests", 0.9},
		{"security-untested", "test coverage", "Security code has no tests", 0.85},
		{"edge-case-untested", "test coverage", "An edge case has no test", 0.6},
		{"getter-untested", "test coverage", "A getter has no test", 0.3},
		{NoPattern, "other", "A code-review finding of no known pattern", 0.5},
	}
	for i, pattern := range patterns {
		if base, changed := r.Bases[pattern.Name]; changed {
			patterns[i].Base = base
		}
	}
	return patterns
}

// AllFactors lists every factor, with the project's values.
func (r Review) AllFactors() []Term {
	factors := []Term{
		{"source-to-sink", 0.3}, {"known-pattern", 0.2}, {"no-validation", 0.2}, {"owasp-top-10", 0.15}, {"sensitive-context", 0.1},
		{"validated-elsewhere", -0.2}, {"runtime-config", -0.15}, {"often-safe", -0.15}, {"multiple-conditions", -0.1}, {"theoretical", -0.1},
	}
	for i, factor := range factors {
		if value, changed := r.Factors[factor.Name]; changed {
			factors[i].Value = value
		}
	}
	return factors
}

// ReportedFrom is the score from which a finding is reported.
func (r Review) ReportedFrom() float64 { return *cmp.Or(r.Threshold, new(defaultReviewThreshold)) }

// RuleOf returns a pattern as a rule whose prior is its base. An empty name stands for NoPattern.
func (r Review) RuleOf(name string) Rule {
	name = cmp.Or(name, NoPattern)
	for _, pattern := range r.Patterns() {
		if pattern.Name == name {
			return Rule{ID: name, Title: pattern.Title, Oracle: OracleReview, Severity: SeverityMajor, Prior: pattern.Base}
		}
	}
	return r.RuleOf(NoPattern)
}
