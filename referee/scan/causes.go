package scan

import (
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/scan/internal/entries"
	"referee/referee/scan/internal/walk"
)

func causeOf(rule, subject string) models.Fingerprint {
	return models.Fingerprint(rule + " " + subject)
}

// isNewCause reports whether any of the causes is new. None of them is afterwards.
func (c *crawl) isNewCause(causes ...models.Fingerprint) (isNew bool) {
	for _, cause := range causes {
		isNew, c.causes[cause] = isNew || !c.causes[cause], true
	}
	return isNew
}

// causesOf has one for each signal that a failed rule reads. A rule that reads none has one for each kind of page.
func (c *crawl) causesOf(r rule, page models.PageState) (causes []models.Fingerprint) {
	if len(page.Signals) == 0 {
		return []models.Fingerprint{causeOf(r.Rule.ID, patternOf(c.frontier.addressOf(page.URL)))}
	}
	plain := func(text string) string { return entries.Word.ReplaceAllString(text, "word") }
	subject := gate.Subject{Project: c.project, Check: models.Check{Rule: models.Rule{ID: r.Rule.ID, Oracle: models.OracleUniversal}}}
	for _, signal := range page.Signals {
		signal.Text, signal.URL, signal.Subject = plain(signal.Text), plain(signal.URL), plain(signal.Subject)
		alone := models.Attempt{Result: models.ResultReproduced, URL: plain(page.URL), Signals: []models.Signal{signal}}
		causes = append(causes, subject.Bug(models.Run{Attempts: []models.Attempt{alone}})...)
	}
	return causes
}

// holdRules makes a suspect of each failure that a step has newly brought about. Where a request fails, a script
// throws and a text is garbled in one step, only the first of those is the cause.
func (c *crawl) holdRules(trial walk.Trial, isNewPage bool) {
	explained := false
	for _, r := range slices.Concat(c.rules.onAnyPage, c.rules.afterInput) {
		page, applies := c.rules.stateFor(r, trial.Seen.Attempt)
		if !applies {
			continue
		}
		if isNewPage && !r.isAboutInput() {
			c.covered.Applied[r.Rule.ID]++
		}
		if fails, _ := r.fails(page); !fails {
			continue
		}
		causes := slices.DeleteFunc(c.causesOf(r, page), func(cause models.Fingerprint) bool { return c.causes[cause] })
		mayFollow := len(page.Signals) > 0 && !r.reads(string(models.SignalBrokenImage)) && !r.reads(string(models.SignalWideElement))
		if !c.isNewCause(causes...) || mayFollow && explained {
			continue
		}
		explained = explained || mayFollow
		c.suspects = append(c.suspects, suspect{
			rule: r, page: trial.Page, title: titleAfter(r, page, trial), observed: page.Observed, causes: causes, ways: trial.Ways, kept: trial.Kept, wrote: trial.Wrote,
		})
	}
}

func titleAfter(r rule, page models.PageState, trial walk.Trial) string {
	if r.isAboutInput() {
		return fmt.Sprintf("On %.120s, %s", trial.Page, entries.Word.ReplaceAllString(page.Signals[0].Text, "a word"))
	}
	return titleOf(r.Rule, fmt.Sprintf("%.120s after %s", trial.Page, trial.Deed))
}
