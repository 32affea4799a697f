package replay

import (
	"context"
	"errors"
	"slices"

	"referee/models"
)

// clickEffects is a frame's answer about the last click.
type clickEffects struct {
	// Clicked is set in the frame that took the click, and Control if that was on a button or a link.
	Clicked bool   `json:"clicked"`
	Control *sight `json:"control"`
	// Current is set if the control was already the chosen one of its kind, or looks switched off, and so has nothing to do.
	Current bool `json:"current"`
	Effect  bool `json:"effect"`
	// Requested is set if a handler of the click itself sent a request.
	Requested bool `json:"requested"`
}

// deadControl returns a signal if nothing has followed the last click. Whatever is not known counts as an effect.
func (a *attempt) deadControl(ctx context.Context) ([]models.Signal, error) {
	if a.action.layer != nil || !a.action.watched || !a.action.done {
		return a.action.layer, nil
	}
	var click clickEffects
	var clickedIn frame
	effect, requested := false, false
	for _, in := range a.watch.framesInUse() {
		seen, err := runIn[clickEffects](ctx, a, in, "the page", "clickEffects", arguments{})
		if err != nil && !errors.Is(err, errStale) {
			return nil, err
		}
		if seen.Clicked {
			click, clickedIn = seen, in
		}
		effect, requested = effect || seen.Effect || err != nil, requested || seen.Requested
	}
	a.browser.Flush()
	switch {
	case click.Clicked && click.Control == nil:
		return nil, blocked(models.CauseOutOfScope, "%s is no button and no link, so nothing says that a click on it should do something", a.action.step.Selector)
	case !click.Clicked, click.Current, effect, a.browserSawEffect(requested):
		return nil, nil
	}
	_, _ = runIn[struct{}](ctx, a, clickedIn, "the page", "blameClicked", arguments{}) // It only outlines the control.
	return a.signalsOf(models.SignalDeadControl, clickedIn, *click.Control), nil
}

// browserSawEffect looks at what no page script can see. A poll is what the page was doing anyway, unless the click asked too.
func (a *attempt) browserSawEffect(clickRequested bool) bool {
	return locked(a.watch, func() bool {
		w, before := a.watch, a.action
		isEffect := func(r *request) bool {
			isPoll := r.series != nil && (r.series.poll || slices.ContainsFunc(before.polls, func(poll *request) bool { return poll.series == r.series }))
			return !r.ThirdParty && r.Type != "Ping" && r.Type != "CSPViolationReport" && !r.isIcon() && (clickRequested || !isPoll)
		}
		switch {
		case w.current != before.tab, w.current.navigations != before.navigations, len(w.tabs) != before.tabs:
			return true
		case len(w.journal.dialogs) > before.from.dialogs, w.traffic.socketWrittenIn >= before.work, w.downloadIn >= before.work:
			return true
		default:
			return w.journal.dropped > 0 || slices.ContainsFunc(w.journal.requests[before.from.requests:], isEffect)
		}
	})
}

// emptyLayerOver returns a signal if a layer with no content of its own lies over the control of a click.
func (a *attempt) emptyLayerOver(ctx context.Context, step models.Step) []models.Signal {
	sights, at, err := runOn[[]sight](ctx, a, step.Selector, "emptyLayerOver", arguments{})
	if err != nil {
		return nil // The step has its answer already.
	}
	return a.signalsOf(models.SignalDeadControl, at.frame(), sights...)
}
