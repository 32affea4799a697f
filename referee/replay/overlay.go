package replay

import (
	"context"
	"errors"
	"slices"

	"referee/models"
)

// maxDismissals ends an attempt on a page whose overlay keeps coming back.
const maxDismissals = 20

// clearOverlays puts away each of the project's overlays that shows, unless one of the targets lies inside it. An empty
// target is the element that has the focus.
func (a *attempt) clearOverlays(ctx context.Context, targets ...string) error {
	if a.clearing {
		return nil
	}
	a.clearing = true
	defer func() { a.clearing = false }()
	for _, overlay := range a.job.Project.Overlays {
		shows, at, err := runOn[bool](ctx, a, overlay.When, "findOverlay", arguments{})
		if err != nil && !errors.Is(err, errStale) {
			return err
		}
		if !shows || slices.ContainsFunc(targets, func(target string) bool { return a.liesInOverlay(ctx, target, at) }) {
			continue
		}
		if err := a.putAway(ctx, overlay, at); err != nil {
			return err
		}
	}
	return nil
}

// liesInOverlay takes a target that cannot be found for one outside.
func (a *attempt) liesInOverlay(ctx context.Context, target string, overlay place) bool {
	if target == "" {
		inside, _ := runIn[bool](ctx, a, overlay.frame(), "the focus", "aimedAtOverlay", arguments{})
		return inside
	}
	inside, at, _ := runOn[bool](ctx, a, target, "aimedAtOverlay", arguments{})
	if len(at) > len(overlay) && at[len(overlay)-1] == overlay.frame() {
		inside, _ = runIn[bool](ctx, a, overlay.frame(), target, "enteredOverlay", arguments{})
	}
	return inside
}

func (a *attempt) putAway(ctx context.Context, overlay models.Overlay, at place) error {
	if a.dismissals++; a.dismissals > maxDismissals {
		return blocked(models.CauseUnusable, "the overlay %s came back %d times; check its click in the project's overlays", overlay.When, maxDismissals)
	}
	// The page may have another Accept. One inside the overlay comes first.
	button := models.Step{Action: models.ActionClick, Selector: overlay.Click}
	if inside := overlay.When + " >> " + overlay.Click; a.shows(ctx, inside) {
		button.Selector = inside
	}
	lastClicked, maySkip := a.lastClicked, a.maySkip
	a.maySkip = false
	defer func() { a.lastClicked, a.maySkip = lastClicked, maySkip }()
	err := a.dismiss(ctx, overlay, button, at)
	if stopped, known := stopOf(err); known && stopped.result == models.ResultBlocked {
		return blocked(models.CauseUnusable, "the overlay %s could not be put away: %v; check the project's overlays", overlay.When, err)
	}
	return err
}

func (a *attempt) dismiss(ctx context.Context, overlay models.Overlay, button models.Step, at place) error {
	if err := a.click(ctx, button, false); err != nil && !errors.Is(err, errStale) {
		return err
	}
	if err := a.settleAfterAction(ctx); err != nil {
		return err
	}
	// The click may have loaded the page anew.
	if _, err := runIn[struct{}](ctx, a, at.frame(), "the page", "leaveOverlay", arguments{}); err != nil && !errors.Is(err, errStale) {
		return err
	}
	return a.persist(ctx, button, func(bool) error {
		shows, _, err := runOn[bool](ctx, a, overlay.When, "findOverlay", arguments{})
		if err != nil || !shows {
			return err
		}
		lingering := blocked(models.CauseUnusable, "it still shows after the click on %s", overlay.Click)
		lingering.passing = true
		return lingering
	})
}

// clearWayFor puts overlays away before a step that gives the page input, or reads it.
func (a *attempt) clearWayFor(ctx context.Context, step models.Step) error {
	switch {
	case step.Action == models.ActionObserve:
		return a.clearOverlays(ctx, a.job.Check.Observe[step.Name].Selector)
	case step.Action == models.ActionSelect && step.Selector == "":
		// A click elsewhere would shut the list that the last step opened.
	case step.Selector != "", step.Action == models.ActionPress:
		return a.clearOverlays(ctx, step.Selector)
	}
	return nil
}
