package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"referee/models"
)

// action is a step that gave the page input or loaded one, with how things stood before it.
type action struct {
	step models.Step
	// done is false if the input may never have arrived.
	done bool
	from mark
	tab  *tab
	// navigations and tabs are the counts before it, and work its number in the traffic.
	navigations, tabs, work int
	// watched is set for a click whose effects are noted. layer is the empty layer that took it, if one did.
	watched bool
	layer   []models.Signal
	// polls are the requests that the page made by itself just before.
	polls []*request
}

// fields is what had become of the fields that steps filled, once the last of those steps had settled.
type fields struct {
	checked bool
	lost    []models.Signal
}

func setsOff(step models.Step) bool { return step.Action.Spec().Effect <= models.EffectLoad }

func isPlainClick(step models.Step) bool {
	return step.Action == models.ActionClick && len(step.Modifiers) == 0 && (step.Button == "" || step.Button == "left")
}

func entersValue(step models.Step) bool {
	return step.Action == models.ActionFill || step.Action == models.ActionType || step.Action == models.ActionSelect
}

// doWatchedStep does a step, and notes what is needed to tell later what it brought about.
func (a *attempt) doWatchedStep(ctx context.Context, steps []models.Step, i int) error {
	step, earlier := steps[i], a.action
	earlierDocument := locked(a.watch, func() *mark { return a.watch.journal.firstDocument })
	if !setsOff(step) {
		// What another tab, another visitor or a new view shows is no effect of the last action.
		if step.Action.Spec().Effect != models.EffectNone && step.Action != models.ActionWait && step.Action != models.ActionWaitFor {
			defer func() { a.action.watched = false }()
		}
		return a.doStep(ctx, steps, i)
	}
	isLast := !slices.ContainsFunc(steps[i+1:], setsOff)
	if err := a.beginAction(ctx, step, isLast); err != nil {
		return err
	}
	err := a.doStep(ctx, steps, i)
	stopped, _ := stopOf(err)
	switch {
	case errors.Is(err, errSkipped), stopped != nil && stopped.cause == models.CauseMissing:
		// It never found its element, so the action before it is still the last.
		a.action = earlier
		a.watch.inspect(func() { a.watch.journal.firstDocument = cmp.Or(earlierDocument, a.watch.journal.firstDocument) })
		return err
	case stopped != nil && stopped.cause == models.CauseUnusable && a.action.watched:
		a.action.layer = a.emptyLayerOver(ctx, step)
		if a.action.layer != nil && isLast && a.job.looksFor(models.SignalDeadControl) {
			return nil
		}
		return err
	case err != nil:
		return err
	}
	a.action.done = true
	if entersValue(step) && (a.job.Witness || a.job.looksFor(models.SignalLostInput)) {
		return a.checkFields(ctx)
	}
	return nil
}

func (a *attempt) beginAction(ctx context.Context, step models.Step, isLast bool) error {
	judged := isLast && a.job.looksFor(models.SignalDeadControl)
	watched, frames := isPlainClick(step) && (judged || a.job.Witness), a.watch.framesInUse()
	quietFrom := locked(a.watch, a.watch.journal.mark)
	if watched && (judged || isLast && a.job.Check.Rule.Oracle == models.OracleAgent) {
		if err := a.learnAmbientChanges(ctx, frames); err != nil {
			return err
		}
	}
	for _, in := range frames {
		if watched {
			a.post(in, false, effectScript)
		}
		if watched && len(frames) > 1 {
			a.post(in, true, `referee.run("armEffects")`)
		}
		if a.job.Witness && !step.Action.Navigates() {
			a.post(in, true, `referee.run("noteTroubleBefore")`)
		}
	}
	a.watch.inspect(func() {
		w := a.watch
		w.journal.firstDocument = nil
		a.action = action{
			step: step, from: w.journal.mark(), tab: w.current, watched: watched, polls: w.journal.requests[quietFrom.requests:],
			navigations: w.current.navigations, tabs: len(w.tabs), work: w.traffic.step + 1,
		}
	})
	return nil
}

// learnAmbientChanges watches a page with a clock or a poll for one round, so that its ticks are not taken for effects.
func (a *attempt) learnAmbientChanges(ctx context.Context, frames []frame) error {
	// A session has many clicks to make, and a slow tick seldom falls on one.
	const longestRoundInSessionMS = 1100
	if a.calm.LoopPeriodMS < 0 || a.job.Drive != nil && a.calm.LoopPeriodMS > longestRoundInSessionMS {
		return nil
	}
	for _, in := range frames {
		a.post(in, true, `referee.run("learnAmbientChanges")`)
	}
	return pause(ctx, time.Duration(a.calm.LoopPeriodMS*1.2+200)*time.Millisecond)
}

func (a *attempt) checkFields(ctx context.Context) error {
	a.fields.lost = nil
	for _, in := range a.watch.framesInUse() {
		found, err := runIn[struct {
			Count int     `json:"count"`
			Lost  []sight `json:"lost"`
		}](ctx, a, in, "the page", "checkFields", arguments{})
		if err != nil && !errors.Is(err, errStale) {
			return err
		}
		a.fields.checked = a.fields.checked || found.Count > 0
		a.fields.lost = append(a.fields.lost, a.signalsOf(models.SignalLostInput, in, found.Lost...)...)
	}
	return nil
}
