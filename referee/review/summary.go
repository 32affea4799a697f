package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

// Section is the reported findings of one band, the highest score first.
type Section struct {
	Band     models.Band
	Verdicts []models.CodeVerdict
}

// Heading names the band, and what is asked for the findings in it.
func (s Section) Heading() string {
	if s.Band == models.BandSuppressed {
		return "Speculative: below 0.50"
	}
	return string(s.Band) + ": " + s.Band.Action()
}

// ByBand groups the reported findings, the highest band first.
func ByBand(verdicts []models.CodeVerdict) []Section {
	var sections []Section
	for _, v := range slices.SortedStableFunc(slices.Values(verdicts), func(a, b models.CodeVerdict) int { return cmp.Compare(b.Score, a.Score) }) {
		if !v.Reported {
			continue
		}
		if len(sections) == 0 || sections[len(sections)-1].Band != v.Band {
			sections = append(sections, Section{Band: v.Band})
		}
		last := &sections[len(sections)-1]
		last.Verdicts = append(last.Verdicts, v)
	}
	return sections
}

// Summary counts what was reported, suppressed and rejected, so that nothing goes unmentioned.
func Summary(verdicts []models.CodeVerdict) string {
	counts := map[models.Reason]int{}
	for _, v := range verdicts {
		counts[v.Reason]++
	}
	var reasons []string
	rejected := 0
	for _, reason := range []models.Reason{
		models.ReasonNotFound, models.ReasonNotInDiff, models.ReasonSuppressedAtSource, models.ReasonNoFailure, models.ReasonMemory,
	} {
		if rejected += counts[reason]; counts[reason] > 0 {
			reasons = append(reasons, fmt.Sprintf("%d %s", counts[reason], reason))
		}
	}
	summary := fmt.Sprintf("%d reported, %d suppressed below the threshold, %d rejected", counts[models.ReasonScore], counts[models.ReasonBelowThreshold], rejected)
	if rejected > 0 {
		summary += " (" + strings.Join(reasons, ", ") + ")"
	}
	return summary
}

// AsItStands is the verdict of a finding on the server, which is not reported again once a person has dismissed it.
func AsItStands(finding models.Finding) models.CodeVerdict {
	v := *finding.Code
	v.Sources, v.URL = finding.Sources, finding.URL
	if finding.State == models.StateDismissed {
		reject(&v, models.ReasonMemory, finding.Decision.By+" has dismissed it, and the code has not changed since.")
	}
	return v
}
