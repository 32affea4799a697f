package replay

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// doStep does one step of a list, and lets the page settle. It returns errSkipped for an optional step with no match.
func (a *attempt) doStep(ctx context.Context, steps []models.Step, i int) error {
	step := steps[i]
	a.navigationLimit = max(models.Step{Action: models.ActionGoto}.Timeout(), step.Timeout())
	if step.Action.Navigates() {
		a.navigationLimit = step.Timeout()
	}
	if err := a.clearWayFor(ctx, step); err != nil {
		return err
	}
	beforeSelect := i+1 < len(steps) && (steps[i+1].Action == models.ActionSelect || steps[i+1].Action == models.ActionFill)
	if step.Action.Spec().Effect == models.EffectNone {
		return a.act(ctx, step, beforeSelect)
	}
	began := time.Now()
	a.beginWork(step)
	a.maySkip = step.Optional && step.Selector != ""
	err := a.act(ctx, step, beforeSelect)
	a.maySkip = false
	// Input may be answered by the end of its document or its tab.
	if err != nil && !errors.Is(err, errStale) {
		return err
	}
	if !a.clearing {
		a.meetExpectsEarly(ctx, steps[i+1:])
	}
	if err := a.settleAfterAction(ctx); err != nil {
		return err
	}
	a.stepTook = time.Since(began)
	return a.requireLoaded()
}

func (a *attempt) act(ctx context.Context, step models.Step, beforeSelect bool) error {
	//exhaustive:enforce
	switch step.Action {
	case models.ActionGoto:
		return a.visit(ctx, step.URL)
	case models.ActionReload:
		return a.navigate(ctx, proto.PageReload{})
	case models.ActionBack:
		return a.goThroughHistory(ctx, -1)
	case models.ActionForward:
		return a.goThroughHistory(ctx, +1)
	case models.ActionClick, models.ActionDblclick:
		return a.click(ctx, step, beforeSelect)
	case models.ActionHover:
		return a.hover(ctx, step)
	case models.ActionCheck, models.ActionUncheck:
		return a.check(ctx, step)
	case models.ActionDrag:
		return a.drag(ctx, step)
	case models.ActionSelect:
		return a.choose(ctx, step)
	case models.ActionFill:
		return a.fill(ctx, step)
	case models.ActionType:
		return a.typeKeys(ctx, step)
	case models.ActionPress:
		return a.press(ctx, step)
	case models.ActionUpload:
		return a.upload(ctx, step)
	case models.ActionScroll:
		return a.scroll(ctx, step)
	case models.ActionWaitFor:
		return a.waitFor(ctx, step)
	case models.ActionResize:
		return a.resize(ctx, step)
	case models.ActionTab:
		return a.switchTab(ctx, step)
	case models.ActionRequest:
		return a.sendRequest(ctx, step)
	case models.ActionAccount:
		return a.becomeVisitor(ctx, step.Name)
	case models.ActionObserve:
		return a.observeEarly(ctx, step)
	case models.ActionExpect:
		return a.expect(ctx, step)
	case models.ActionWait:
		return pause(ctx, time.Duration(step.DurationMS)*time.Millisecond)
	case models.ActionDialog:
		a.watch.update(func() {
			a.watch.answer = &proto.PageHandleJavaScriptDialog{Accept: step.Accept, PromptText: step.Value}
		})
		return nil
	default:
		return blocked(models.CauseUnusable, "%q is no action", step.Action)
	}
}

// persistOn does a command on the step's element, once nothing is in the way.
func persistOn[Value any](ctx context.Context, a *attempt, step models.Step, command string, args arguments) (value Value, err error) {
	err = a.persist(ctx, step, func(bool) error {
		value, _, err = runOn[Value](ctx, a, step.Selector, command, args)
		return err
	})
	return value, err
}

func (a *attempt) scroll(ctx context.Context, step models.Step) error {
	args := arguments{Point: point{step.X, step.Y}}
	if step.Selector != "" {
		_, err := persistOn[struct{}](ctx, a, step, "scroll", args)
		return err
	}
	return a.persist(ctx, step, func(bool) error {
		_, err := runIn[struct{}](ctx, a, a.watch.tab().top(), "the page", "scroll", args)
		return err
	})
}

func (a *attempt) waitFor(ctx context.Context, step models.Step) error {
	args := arguments{HiddenToo: step.State == models.ElementAttached || step.State == models.ElementDetached}
	if !step.WaitsForAbsence() {
		_, err := persistOn[struct{}](ctx, a, step, "present", args)
		return err
	}
	return a.persist(ctx, step, func(bool) error {
		_, _, err := runOn[struct{}](ctx, a, step.Selector, "present", args)
		if stopped, known := stopOf(err); known && stopped.cause == models.CauseMissing {
			return nil
		}
		if err != nil {
			return err
		}
		lingering := blocked(models.CauseUnusable, "%s was not %s within %s", step.Selector, step.State, seconds(step.Timeout()))
		lingering.selector, lingering.passing = step.Selector, true
		return lingering
	})
}

func (a *attempt) resize(ctx context.Context, step models.Step) error {
	viewport := a.setup.Viewport
	viewport.Width, viewport.Height = step.Width, step.Height
	a.watch.update(func() { a.watch.setup.Viewport = viewport })
	return send(ctx, a, a.watch.tab(), screenOf(viewport))
}

func (a *attempt) switchTab(ctx context.Context, step models.Step) error {
	waiting, cancel := context.WithTimeout(ctx, step.Timeout())
	defer cancel()
	open := 0
	err := a.watch.await(waiting, func() bool {
		tabs := a.watch.tabsOf(a.visitor)
		if open = len(tabs); step.Index < open {
			a.watch.use(tabs[step.Index])
		}
		return step.Index < open
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return blocked(models.CauseNavigation, "there is no tab %d: the open tabs are 0 to %d", step.Index, open-1)
	}
	if err != nil {
		return err
	}
	a.lastClicked = nil
	return send(ctx, a, a.watch.tab(), proto.PageBringToFront{})
}

// withinNavigation bounds a wait by the time of a navigation.
func (a *attempt) withinNavigation(ctx context.Context, began time.Time) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, began.Add(a.navigationLimit),
		blocked(models.CauseNavigation, "the page did not load within %s", seconds(a.navigationLimit)))
}
