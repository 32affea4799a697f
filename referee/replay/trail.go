package replay

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"referee/models"
)

// A trail is stored with every attempt, so it keeps this much.
const (
	maxVia      = 10
	maxFailures = 20
	maxWrites   = 20
)

// beginTrail starts the list of the pages that a step passes through.
func (w *watcher) beginTrail() { w.update(func() { w.via = nil }) }

func (w *watcher) passThrough(t *tab, address string) {
	if t == w.current && len(w.via) < maxVia {
		w.via = append(w.via, address)
	}
}

func (a *attempt) beginStepTrail(step models.Step, last bool) {
	var from string
	// Where a login lands has no bearing on steps that begin with a page of their own.
	if a.visitor.browsing || step.Action.Spec().Effect == models.EffectInput {
		from = a.pageInTrail(a.watch.page().url)
	}
	a.trail.Steps = append(a.trail.Steps, models.StepTrail{From: from})
	if last {
		a.trail.LastStepAt = time.Now().UTC()
	}
	a.watch.beginTrail()
}

func (a *attempt) endStepTrail(i int) {
	page, step := a.watch.page(), &a.trail.Steps[i]
	step.To, step.Status = a.pageInTrail(page.url), page.status
	for _, address := range locked(a.watch, func() []string { return a.watch.via }) {
		step.Via = append(step.Via, a.pageInTrail(address))
	}
	written, done := a.written.Bundle.Steps[i], a.job.Check.Bundle.Steps[i]
	a.noteElements(written.Selector, done.Selector)
	a.noteElements(written.To, done.To)
}

// noteElements keeps what a selector has just found, under its text in the bundle.
func (a *attempt) noteElements(written, used string) {
	found := a.found[used]
	if found == "" || strings.HasSuffix(a.trail.Elements[written], found) {
		return
	}
	if a.trail.Elements == nil {
		a.trail.Elements = map[string]string{}
	}
	a.trail.Elements[written] = strings.TrimSpace(a.trail.Elements[written] + " " + found)
}

// pageInTrail leaves out the query, which tells no page from another, and our own pages.
func (a *attempt) pageInTrail(address string) string {
	if models.Origin(address) == "" || strings.HasSuffix(address, seedPath) {
		return ""
	}
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	if hasFragment {
		address += "#" + fragment
	}
	return a.asWritten(clip(address))
}

// asWritten undoes what this attempt has made up, so that its trail can be held against another's.
func (a *attempt) asWritten(text string) string {
	return a.fresh.Placeholders()(a.unique.restore(text))
}

func (a *attempt) finishTrail(last look) models.Trail {
	trail := a.trail
	for name, observation := range a.job.Check.Observe {
		a.noteElements(a.written.Observe[name].Selector, observation.Selector)
	}
	trail.Elements, trail.Failures = a.trail.Elements, a.failures()
	trail.Status, trail.Title = a.watch.page().status, a.asWritten(clip(last.state.Title))
	for _, landmark := range last.landmarks {
		trail.Landmarks = append(trail.Landmarks, a.asWritten(landmark))
	}
	// The step may have ended on a page that sent the attempt on while it was watched.
	if end := len(trail.Steps) - 1; end >= 0 {
		trail.Steps[end].To, trail.Steps[end].Status = a.pageInTrail(a.watch.page().url), trail.Status
	}
	a.watch.inspect(func() {
		for _, r := range a.watch.journal.requests {
			if r.writes && r.Step > 0 && a.job.Project.IsFirstParty(r.URL) {
				trail.Writes = append(trail.Writes, models.Write{Step: r.Step, Method: r.Method, URL: a.pageInTrail(r.URL), Status: r.Status})
			}
		}
	})
	trail.Writes = trail.Writes[max(0, len(trail.Writes)-maxWrites):]
	return trail
}

// failures lists the first-party requests that the site failed to serve, documents first.
func (a *attempt) failures() []models.Failure {
	var failures []models.Failure
	a.watch.inspect(func() {
		for _, r := range a.watch.journal.requests {
			failing := r.Status >= http.StatusInternalServerError || r.gotNoAnswer() || (r.overdue && r.Status == 0)
			if !failing || r.isIcon() || !a.job.Project.IsFirstParty(asHTTP(r.URL)) || matchesURL(a.job.Project.IgnoreErrors, r.URL) {
				continue
			}
			failure := models.Failure{Method: r.Method, URL: a.asWritten(asHTTP(r.URL)), Status: r.Status, Document: r.Type == "Document"}
			switch {
			case slices.Contains(failures, failure):
			case failure.Document:
				failures = slices.Insert(failures, 0, failure)
			default:
				failures = append(failures, failure)
			}
		}
	})
	return failures[:min(len(failures), maxFailures)]
}

// asHTTP gives a WebSocket's address the scheme of its handshake.
func asHTTP(address string) string {
	if rest, is := strings.CutPrefix(address, "ws"); is {
		return "http" + rest
	}
	return address
}
