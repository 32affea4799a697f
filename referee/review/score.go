// Package review scores code-review findings. They cannot be replayed, so their score is a sum that anyone can check:
// the base of their pattern plus their factors.
package review

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/score"
)

// Score judges a finding by the project's table. People's decisions on its pattern move the base.
func Score(finding models.CodeFinding, table models.Review, record models.Record) models.CodeVerdict {
	rule := table.RuleOf(finding.Pattern)
	v := models.CodeVerdict{CodeFinding: finding, Terms: []models.Term{{Name: rule.ID, Value: exact(score.Precision(record, rule.Prior))}}}
	if finding.Source != "" {
		v.Sources = []string{finding.Source}
	}
	for _, factor := range table.AllFactors() {
		if slices.Contains(finding.Factors, factor.Name) {
			v.Terms = append(v.Terms, factor)
		}
	}
	v.Score = min(max(total(v.Terms), 0), 1)
	v.Band = bandOf(v.Score)
	v.Reported = v.Score >= exact(table.ReportedFrom())
	v.Speculative = v.Reported && v.Band == models.BandSuppressed

	v.Reason, v.Why = models.ReasonScore, Sum(v)
	if record.Decided() > 0 {
		v.Why += fmt.Sprintf(", the base having moved from %s with %d confirmed and %d dismissed", score.Text(rule.Prior), record.Confirmed, record.Dismissed())
	}
	if v.Reported {
		v.Why += ": " + v.Band.Action() + "."
	} else {
		v.Reason = models.ReasonBelowThreshold
		v.Why += ": below the threshold of " + score.Text(table.ReportedFrom()) + "."
	}
	return v
}

// exact removes the error of binary fractions, so that 0.6 + 0.3 lands on 0.9.
func exact(value float64) float64 { return math.Round(value*1e9) / 1e9 }

func total(terms []models.Term) float64 {
	sum := 0.0
	for _, term := range terms {
		sum += term.Value
	}
	return exact(sum)
}

func bandOf(value float64) models.Band {
	switch {
	case value >= 0.9:
		return models.BandHigh
	case value >= 0.7:
		return models.BandMedium
	case value >= 0.5:
		return models.BandLow
	default:
		return models.BandSuppressed
	}
}

// Sum spells a score out, as in "0.60 error-exposure + 0.30 source-to-sink = 0.90".
func Sum(v models.CodeVerdict) string {
	var sum strings.Builder
	for i, term := range v.Terms {
		if i > 0 {
			sum.WriteString(" " + sign(term.Value) + " ")
		}
		sum.WriteString(score.Text(math.Abs(term.Value)) + " " + term.Name)
	}
	switch whole := total(v.Terms); {
	case whole > 1:
		fmt.Fprintf(&sum, " = %s, capped at 1.00", score.Text(whole))
	case whole < 0:
		fmt.Fprintf(&sum, " = −%s, raised to 0.00", score.Text(-whole))
	case len(v.Terms) > 1:
		sum.WriteString(" = " + score.Text(whole))
	}
	return sum.String()
}

func sign(value float64) string {
	if value < 0 {
		return "−"
	}
	return "+"
}

// reject keeps a finding from being reported, whatever its score.
func reject(v *models.CodeVerdict, reason models.Reason, why string) {
	v.Reported, v.Speculative, v.Reason, v.Why = false, false, reason, why
}

// Rejected reports whether a gate, and not its score, kept a finding from being reported.
func Rejected(v models.CodeVerdict) bool {
	return v.Reason != models.ReasonScore && v.Reason != models.ReasonBelowThreshold
}
