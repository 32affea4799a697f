package models

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// BuiltInRule is a rule that every project has, with all that sets it apart from a project's own.
type BuiltInRule struct {
	Rule
	// Trouble begins the title of a scan's finding. A rule without one is not tried on a page that has only been opened.
	Trouble string
	// Accepts has the kinds of value that its open observations may give, where there is a choice.
	Accepts []Kind
	// OwnSignalsOnly leaves third parties' signals out.
	OwnSignalsOnly bool
	// Backs lets its evidence back a finder's own condition, or a blocked finding.
	Backs bool
	// FromBaseline makes it a rule that only backs: it fails where a finder's own condition does, and passed on the baseline.
	FromBaseline bool
	// Reloads has the referee read Value, reload the page, and read it again as Reloaded.
	Reloads bool
	// Yields is set where a project may have a rule of its own with this ID, as it could before this one was built in.
	Yields bool
	// Critical says why what a failing attempt read is critical, and Doubt why it shows no bug. Each may say nothing.
	Critical, Doubt func(Values) string
}

// The observations of a rule that reloads.
const (
	ValueBeforeReload = "value"
	ValueAfterReload  = "reloaded"
)

func builtIn(oracle Oracle, id, title, condition string, open Observations) Rule {
	return Rule{ID: id, Title: title, Oracle: oracle, Observe: open, Condition: condition, Severity: SeverityMajor, Prior: DefaultPrior}
}

// BuiltInRules lists them in the order of the manual, which decides between two of one weight that could back a finding.
func BuiltInRules() []BuiltInRule {
	numbers, box := Observation{As: AsNumbers}, Observation{As: AsBox}
	counts := func() Observations { return Observations{"before": {As: AsCount, Early: true}, "after": {As: AsCount}} }
	lists, anyKind := []Kind{KindTexts, KindNumbers}, []Kind{KindText, KindNumber, KindBool, KindTexts, KindNumbers, KindBox}
	return []BuiltInRule{
		{Rule: builtIn(OracleUniversal, "no-server-error", "No request ends in a server error", "size(server_errors) == 0", nil),
			Trouble: "A server error", OwnSignalsOnly: true, Backs: true},
		{Rule: builtIn(OracleUniversal, "no-js-error", "The page throws no JavaScript error", "size(js_errors) == 0", nil),
			Trouble: "A JavaScript error", OwnSignalsOnly: true, Backs: true},
		{Rule: builtIn(OracleUniversal, "no-console-error", "The page logs no error to the console", "size(console_errors) == 0", nil),
			Trouble: "An error in the console", OwnSignalsOnly: true, Backs: true},
		{Rule: builtIn(OracleUniversal, "no-broken-image", "Every image loads", "size(broken_images) == 0", nil),
			Trouble: "A broken image", OwnSignalsOnly: true, Backs: true},
		{Rule: builtIn(OracleUniversal, "no-broken-link", "Every link leads to a page that exists", "status != 404 && status != 410", nil),
			Trouble: "A broken link", OwnSignalsOnly: true, Backs: true},
		{Rule: builtIn(OracleUniversal, "no-failed-request", "Every request gets an answer, and finds what it asks for",
			"size(failed_requests) == 0 && size(missing_resources) == 0", nil),
			Trouble: "A failed request", OwnSignalsOnly: true, Backs: true, Yields: true},
		{Rule: builtIn(OracleBusiness, "price-above-zero", "Every price is above zero", "prices.all(price, price > 0)", Observations{"prices": numbers}),
			Trouble: "A price of zero or less", Critical: everyPriceIsZero},
		{Rule: builtIn(OracleBusiness, "no-duplicates", "No item is listed twice", "unique(items)", Observations{"items": {As: AsTexts}}),
			Trouble: "An item is listed twice", Accepts: lists},
		{Rule: builtIn(OracleBusiness, "no-garbled-text", "No value on the page is garbled", "size(garbled_texts) == 0", nil),
			Trouble: "A garbled text", OwnSignalsOnly: true, Backs: true, Yields: true},
		{Rule: builtIn(OracleConsistency, "same-value", "A value is the same wherever it is shown", "first == second",
			Observations{"first": {As: AsText, Early: true}, "second": {As: AsText, Early: true}}),
			Trouble: "A value differs between two places", Accepts: anyKind, Doubt: differByALabel},
		{Rule: builtIn(OracleConsistency, "total-adds-up", "The total is the sum of its parts", "near(sum(parts), total, 0.005)",
			Observations{"parts": numbers, "total": {As: AsNumber}}),
			Trouble: "The total is not the sum of its parts"},
		{Rule: builtIn(OracleConsistency, "no-dead-control", "A click on a button or a link does something", "size(dead_controls) == 0", nil),
			Backs: true, Yields: true},
		{Rule: builtIn(OracleConsistency, "input-is-kept", "A field keeps what was entered in it", "size(lost_inputs) == 0", nil),
			Backs: true, Yields: true},
		{Rule: builtIn(OracleConsistency, "same-as-baseline", "What passes on the baseline passes here too", "", nil),
			Backs: true, FromBaseline: true, Yields: true},
		{Rule: builtIn(OracleConsistency, "fits-viewport", "The page as a whole does not scroll sideways", "size(wide_elements) == 0", nil),
			Trouble: "The page scrolls sideways", Yields: true},
		{Rule: builtIn(OracleConsistency, "no-overlap", "Two parts of the page do not cover each other", "size(overlaps) == 0",
			Observations{"first": box, "second": box}),
			Yields: true},
		{Rule: builtIn(OracleMetamorphic, "sorted-ascending", "A list sorted upwards runs from low to high", "non_decreasing(values)", Observations{"values": numbers}),
			Trouble: "Prices do not run from low to high", Accepts: lists},
		{Rule: builtIn(OracleMetamorphic, "sorted-descending", "A list sorted downwards runs from high to low", "non_increasing(values)", Observations{"values": numbers}),
			Trouble: "Prices do not run from high to low", Accepts: lists},
		{Rule: builtIn(OracleMetamorphic, "filter-narrows", "A filter never adds results", "after <= before", counts())},
		{Rule: builtIn(OracleMetamorphic, "add-grows", "Adding something makes its count grow", "after > before", counts()), Yields: true},
		{Rule: builtIn(OracleMetamorphic, "remove-shrinks", "Removing something makes its count shrink", "after < before", counts()), Yields: true},
		{Rule: builtIn(OracleMetamorphic, "survives-reload", "A value is the same after the page is reloaded", ValueBeforeReload+" == "+ValueAfterReload,
			Observations{ValueBeforeReload: {As: AsText}}),
			Accepts: anyKind, Reloads: true, Yields: true},
		{Rule: builtIn(OracleStatistical, "no-outlier", "No value is far from all the others", "size(outliers(values)) == 0", Observations{"values": numbers}),
			Trouble: "A value is far from the others"},
	}
}

var builtInRules = BuiltInRules()

// BuiltIn returns the rule's row of the table. That of any other rule is empty.
func (r Rule) BuiltIn() BuiltInRule {
	for _, row := range builtInRules {
		isProjects := row.Yields && (r.Title != row.Title || r.Condition != row.Condition && !row.FromBaseline)
		if r.ID == row.ID && !isProjects {
			return row
		}
	}
	return BuiltInRule{}
}

// BuiltInRules lists those that the project has not replaced with rules of its own.
func (p Project) BuiltInRules() []BuiltInRule {
	return slices.DeleteFunc(BuiltInRules(), func(row BuiltInRule) bool {
		return row.Yields && slices.ContainsFunc(p.Rules, func(own Rule) bool { return strings.EqualFold(own.ID, row.ID) })
	})
}

// BackingRules lists the rules that may back the project's findings.
func (p Project) BackingRules() (rules []Rule) {
	for _, row := range p.BuiltInRules() {
		if row.Backs && !p.SwitchedOff(row.ID) {
			rules = append(rules, row.Rule)
		}
	}
	return rules
}

// Played is the check as a replay does it, with the steps that its rule adds.
func (c Check) Played() Check {
	if c.Rule.BuiltIn().Reloads {
		c.Bundle.Steps = slices.Concat(c.Bundle.Steps, []Step{{Action: ActionObserve, Name: ValueBeforeReload}, {Action: ActionReload}})
	}
	return c
}

func everyPriceIsZero(observed Values) string {
	if prices := observed["prices"].Numbers; len(prices) >= 3 && slices.Min(prices) == 0 && slices.Max(prices) == 0 {
		return "every price is zero"
	}
	return ""
}

// differByALabel recognises “Total: $9” beside “$9”. A sign or a further digit is no label.
func differByALabel(observed Values) string {
	bare, labelled := observed["first"].Text, observed["second"].Text
	if len(bare) > len(labelled) {
		bare, labelled = labelled, bare
	}
	before, after, found := strings.Cut(" "+labelled+" ", " "+bare+" ")
	if !found {
		before, after, found = strings.Cut(labelled+" ", ":"+bare+" ")
	}
	switch label := before + after; {
	case !found, !strings.ContainsFunc(bare, unicode.IsDigit):
		return ""
	case !strings.ContainsFunc(label, unicode.IsLetter), strings.ContainsFunc(label, unicode.IsDigit):
		return ""
	default:
		return fmt.Sprintf("%.80q is %.80q with a label; read both with as: number", labelled, bare)
	}
}
