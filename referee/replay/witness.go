package replay

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"referee/models"
)

// witness gathers the site's own trouble that bears on a finding: what the last action brought about, what stopped the
// attempt, the fields that the steps filled, and what lies in the observed elements. What cannot be seen is left out.
func (a *attempt) witness(ctx context.Context, result models.Attempt) (seen models.Witnessed) {
	isClaim := result.Result == models.ResultReproduced && a.job.Check.Rule.Oracle == models.OracleAgent
	isBlocked := result.Result == models.ResultBlocked
	// Looking at a page that never settles could take as long again.
	if !a.job.Witness || !isClaim && !isBlocked || result.Cause == models.CauseUnsettled || result.Cause == models.CauseElsewhere || len(a.steps) == 0 {
		return seen
	}
	acted, page := a.action.done && !a.action.step.Action.Navigates(), a.watch.page()
	var signals []models.Signal
	if acted {
		signals = a.broughtAbout()
	}
	if acted && page.status >= http.StatusBadRequest && locked(a.watch, func() bool { return a.watch.journal.firstDocument != nil }) {
		seen.Status = page.status
	}
	dead, _ := a.deadControl(ctx)
	signals = slices.Concat(signals, dead, a.fields.lost, a.sightsThatBear(ctx, acted))
	seen.Signals = a.secrets.FromSignals(slices.DeleteFunc(signals, func(signal models.Signal) bool {
		return signal.ThirdParty || ignores(a.job.Project.IgnoreErrors, signal)
	}))
	return seen
}

// broughtAbout lists the errors and failed requests that were new with the last action. Those of a page that it led to are
// that page's own, on every load.
func (a *attempt) broughtAbout() (signals []models.Signal) {
	from := a.action.from
	var until mark
	a.watch.inspect(func() {
		journal := &a.watch.journal
		until = *cmp.Or(journal.firstDocument, new(journal.mark()))
		end := min(until.signals, len(journal.signals))
		for _, heard := range journal.signals[min(from.signals, end):end] {
			signals = append(signals, heard.Signal)
		}
	})
	refused, known := a.refused(), map[models.Signal]bool{}
	a.watch.inspect(func() {
		for i, r := range a.watch.journal.requests[:until.requests] {
			signal, failed := failureOf(r.TimedRequest)
			if failed && i >= from.requests && !known[signal] && !slices.Contains(refused, models.Endpoint(r.URL)) && len(signals) < maxSignals {
				signals = append(signals, signal)
			}
			known[signal] = true
		}
	})
	return signals
}

// sightsThatBear lists the garbled texts and broken images that lie in the observed elements, or came with the last action.
func (a *attempt) sightsThatBear(ctx context.Context, acted bool) (signals []models.Signal) {
	for _, in := range a.watch.framesInUse() {
		found, _ := runIn[struct {
			Garbled []sight  `json:"garbled"`
			Images  []string `json:"images"`
		}](ctx, a, in, "the page", "witness", arguments{Texts: a.enteredTexts(), Failed: a.failedImages(), Acted: acted})
		if len(found.Images) > 0 {
			a.faultsIn = append(a.faultsIn, in)
		}
		signals = slices.Concat(signals, a.signalsOf(models.SignalGarbledText, in, found.Garbled...), a.imageSignals(found.Images))
	}
	return signals
}
