package scan

import (
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/gate"
)

// mostNamed is how many of the further pages with the same evidence a bundle names.
const mostNamed = 10

// Finding is a bundle that a scan wrote, bound to the project, with the page that it is about.
type Finding struct {
	Page  string
	Check models.Check
	// elsewhere are the other pages with the same evidence.
	elsewhere []string
}

// findings keeps the first of the failures that have the same evidence.
type findings struct {
	all        []*Finding
	byEvidence map[models.Fingerprint]*Finding
}

func (f *findings) add(found Finding, evidence []models.Fingerprint) {
	for _, fingerprint := range evidence {
		if first := f.byEvidence[fingerprint]; first != nil {
			if found.Page != first.Page && !slices.Contains(first.elsewhere, found.Page) {
				first.elsewhere = append(first.elsewhere, found.Page)
			}
			return
		}
	}
	f.all = append(f.all, &found)
	for _, fingerprint := range evidence {
		f.byEvidence[fingerprint] = &found
	}
}

func (f *findings) list() []Finding {
	list := make([]Finding, len(f.all))
	for i, found := range f.all {
		list[i] = *found
		if count := len(found.elsewhere); count > 0 {
			description := "The scan saw the same on " + strings.Join(found.elsewhere[:min(count, mostNamed)], ", ")
			if count > mostNamed {
				description += fmt.Sprintf(" and %d more", count-mostNamed)
			}
			list[i].Check.Bundle.Description = description + "."
		}
	}
	return list
}

func (c *crawl) applyRules(v visit) {
	for _, r := range v.rules {
		page, applies := c.rules.stateFor(r, v.seen.Attempt)
		if !applies {
			continue
		}
		fails, err := r.fails(page)
		if err != nil {
			c.covered.AddGap(v.target.address, fmt.Sprintf("the rule %s has no answer: %v", r.Rule.ID, err))
			continue
		}
		// A sort is one more visit to a page that has been counted.
		if len(v.steps) == 1 || r.Rule.Oracle == models.OracleMetamorphic {
			c.covered.Applied[r.Rule.ID]++
		}
		if !fails {
			continue
		}
		c.isNewCause(c.causesOf(r, page)...)
		check := r.Check
		check.Bundle.Title, check.Bundle.Steps, check.Bundle.Observed = titleOf(r.Rule, v.inWords()), v.steps, page.Observed
		attempt := v.seen.Attempt
		attempt.Result, attempt.Observed, attempt.Signals = models.ResultReproduced, page.Observed, page.Signals
		evidence := gate.Subject{Project: c.project, Check: check}.Bug(models.Run{Attempts: []models.Attempt{attempt}})
		c.found.add(Finding{Page: v.page, Check: check}, evidence)
	}
}

func (v visit) inWords() string {
	where := fmt.Sprintf("%.120s", v.page)
	if len(v.steps) > 1 {
		where += fmt.Sprintf(" after choosing %q", v.steps[1].Value)
	}
	return where
}

func titleOf(failed models.Rule, where string) string {
	trouble := failed.BuiltIn().Trouble
	if trouble == "" {
		return fmt.Sprintf("Not so on %s: %s", where, failed.Title)
	}
	return trouble + " on " + where
}
