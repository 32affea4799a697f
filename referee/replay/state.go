package replay

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"

	"referee/models"
)

// pageState is the page as a rule sees it: without the errors that the project ignores.
func (a *attempt) pageState(values models.Values, title string, brokenImages []string) models.PageState {
	page, ignored := a.watch.page(), a.job.Project.IgnoreErrors
	state := models.PageState{Observed: values, URL: page.url, Title: clip(title), Status: page.status, Signals: a.imageSignals(slices.Concat(a.brokenImages, brokenImages))}
	state.StepMS = float64(a.stepTook.Milliseconds())
	var failed []models.Signal
	for _, r := range a.timedRequests() {
		if (r.Status == 0 || r.Status >= http.StatusBadRequest) && matchesURL(ignored, r.URL) {
			continue
		}
		state.Requests = append(state.Requests, r.Request)
		if signal, is := failureOf(r); is && len(failed) < 2*maxSignals && !slices.Contains(failed, signal) {
			failed = append(failed, signal)
		}
	}
	state.Signals = append(slices.DeleteFunc(state.Signals, func(signal models.Signal) bool { return ignores(ignored, signal) }), failed...)
	a.watch.inspect(func() {
		journal := &a.watch.journal
		for _, heard := range journal.signals[min(a.earlierSignals, len(journal.signals)):] {
			state.Signals = append(state.Signals, heard.Signal)
		}
		state.Dialogs, state.Notices, state.Downloads = slices.Clone(journal.dialogs), slices.Clone(journal.notices), journal.finishedDownloads()
	})
	return state
}

// failureOf says if a request got no answer, or if the page needs what it did not find. A missing image has a rule of its own.
func failureOf(r models.TimedRequest) (_ models.Signal, failed bool) {
	signal := models.Signal{URL: r.URL, ThirdParty: r.ThirdParty}
	isNeeded := slices.Contains([]string{"Script", "Stylesheet", "Font", "Fetch", "XHR"}, r.Type)
	switch {
	case isFailure(r.Failure):
		signal.Kind, signal.Text = models.SignalFailedRequest, fmt.Sprintf("%s %s %s", r.Method, r.URL, r.Failure)
	case isNeeded && slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, r.Status):
		signal.Kind, signal.Text = models.SignalMissingResource, fmt.Sprintf("%d %s %s", r.Status, r.Method, r.URL)
	}
	return signal, signal.Kind != ""
}

// ignores holds the patterns against a signal's text, and against the script or request that it came from.
func ignores(patterns []string, signal models.Signal) bool {
	return matchesURL(patterns, signal.URL) || slices.ContainsFunc(patterns, func(pattern string) bool { return models.Match(pattern, signal.Text) })
}

// rule asks the job's rule about a page with its secrets masked, since what a condition says may hold them in any form.
// A mask must not make a bug, though: of the page as it is, only whether it passes is asked.
func (a *attempt) rule(state models.PageState) Ruling {
	masked := a.secrets.FromState(state)
	ruling := a.ruleOn(masked)
	if ruling.Result == models.ResultReproduced && !reflect.DeepEqual(masked, state) && a.ruleOn(state).Result == models.ResultHeld {
		return Ruling{Result: models.ResultBlocked, Cause: models.CauseUnreadable, Message: "the condition turns on a secret, and secrets are masked before it sees them"}
	}
	return ruling
}

// ruleOn gives the rule this attempt's fresh values as variables.
func (a *attempt) ruleOn(state models.PageState) Ruling {
	state.Observed = maps.Collect(maps.All(state.Observed))
	maps.Copy(state.Observed, a.fresh)
	ruling := a.job.Rule(state)
	if ruling.Result == models.ResultHeld || a.unique.made == nil {
		return ruling
	}
	// The condition may spell out the text that the finder typed.
	state.Observed, state.URL, state.Title = state.Observed.Rewritten(a.unique.restore), a.unique.restore(state.URL), a.unique.restore(state.Title)
	return a.job.Rule(state)
}
