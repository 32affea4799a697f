package models

import (
	"strings"
)

// Oracle is the kind of knowledge that says a rule must hold.
type Oracle string

// The oracles, strongest first.
const (
	OracleSpecified   Oracle = "specified"
	OracleUniversal   Oracle = "universal"
	OracleBusiness    Oracle = "business"
	OracleConsistency Oracle = "consistency"
	OracleMetamorphic Oracle = "metamorphic"
	OracleStatistical Oracle = "statistical"
	OracleAgent       Oracle = "agent"
)

// Oracles lists every oracle, strongest first.
func Oracles() []Oracle {
	return []Oracle{
		OracleSpecified, OracleUniversal, OracleBusiness, OracleConsistency, OracleMetamorphic, OracleStatistical, OracleAgent,
	}
}

// Severity is how much a failure of a rule matters.
type Severity string

// The severities.
const (
	SeverityMinor    Severity = "minor"
	SeverityMajor    Severity = "major"
	SeverityCritical Severity = "critical"
)

// DefaultPrior is the precision of a rule that nobody has decided on.
const DefaultPrior = 0.70

// Rule says what should hold, and on whose authority.
type Rule struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Oracle Oracle `json:"oracle"`
	// Match is the pattern of the paths that the rule is about. Empty means every page.
	Match   string       `json:"match,omitempty"`
	Observe Observations `json:"observe,omitempty"`
	// After is the selector of an element that some step must have acted on.
	After string `json:"after,omitempty"`
	// Given must hold for the condition to mean anything.
	Given     string   `json:"given,omitempty"`
	Condition string   `json:"condition"`
	Severity  Severity `json:"severity"`
	Prior     float64  `json:"prior"`
}

// RecordedCondition is the condition that the rule's record is kept under: another condition has another record.
// It is empty where each bundle brings the condition, since all those of a source or a suite share one.
func (r Rule) RecordedCondition() string {
	if r.TakesAnyCondition() {
		return ""
	}
	return strings.Join(strings.Fields(r.Condition), " ")
}

// TakesAnyCondition reports whether each bundle brings the rule's condition.
func (r Rule) TakesAnyCondition() bool {
	return r.Oracle == OracleAgent || r.Suite() != "" || r.BuiltIn().FromBaseline
}

// IsBuiltInUniversal reports whether the rule is both built in and universal.
func (r Rule) IsBuiltInUniversal() bool { return r.BuiltIn().Oracle == OracleUniversal }

// Record counts people's standing decisions on a rule's findings.
type Record struct {
	Confirmed     int `json:"confirmed"`
	FalsePositive int `json:"false_positive"`
	WontFix       int `json:"wont_fix"`
}

// Dismissed is the number of decisions against the rule.
func (r Record) Dismissed() int { return r.FalsePositive + r.WontFix }

// Decided is the number of decisions of every kind.
func (r Record) Decided() int { return r.Confirmed + r.Dismissed() }
