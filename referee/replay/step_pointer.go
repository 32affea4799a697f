package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/keys"
)

// aiming returns the arguments for a try at reaching an element. On a page where nothing can move, the first try
// need not spend two frames on seeing that the element is still.
func (a *attempt) aiming(again, press bool) arguments {
	return arguments{Calm: !again && a.calm.still(), Again: again, Press: press}
}

// aim finds the point of the tab at which a pointer reaches the match of a selector.
func (a *attempt) aim(ctx context.Context, selector string, args arguments) (point, place, error) {
	inFrame, at, err := runOn[point](ctx, a, selector, "aim", args)
	if err != nil {
		return point{}, nil, err
	}
	inTab, err := a.throughFrames(ctx, selector, inFrame, at)
	return inTab, at, err
}

func (a *attempt) throughFrames(ctx context.Context, selector string, target point, at place) (_ point, err error) {
	for _, outer := range slices.Backward(at[:len(at)-1]) {
		if target, err = runIn[point](ctx, a, outer, selector, "pointThrough", arguments{Point: target}); err != nil {
			break
		}
	}
	return target, err
}

func (a *attempt) click(ctx context.Context, step models.Step, beforeSelect bool) error {
	return a.persist(ctx, step, func(again bool) error {
		args := a.aiming(again, true)
		args.KeepMenuShut, args.Position = beforeSelect, step.Position
		args.WatchEffects = a.action.watched && !a.clearing
		args.Toggle = step.Action == models.ActionCheck || step.Action == models.ActionUncheck
		target, at, err := a.aim(ctx, step.Selector, args)
		if err != nil {
			return err
		}
		return a.clickAt(ctx, step, target, at)
	})
}

// clickAt clicks where the page script has aimed. Once the press has gone out, it is never repeated unless the
// script kept it from the page.
func (a *attempt) clickAt(ctx context.Context, step models.Step, target point, at place) error {
	t := at.frame().tab
	var held keys.Chord
	mask := 0
	for _, name := range step.Modifiers {
		chord, err := keys.Parse(name)
		if err != nil {
			return blocked(models.CauseUnusable, "%v", err)
		}
		held, mask = append(held, chord...), mask|chord[0].Modifier
	}
	button := proto.InputMouseButton(cmp.Or(step.Button, "left"))
	commands := append(keysDown(held), mouse(proto.InputDispatchMouseEventTypeMouseMoved, target, "", 0, mask))
	clicks := 1
	if step.Action == models.ActionDblclick {
		clicks = 2
	}
	for count := 1; count <= clicks; count++ {
		commands = append(commands,
			mouse(proto.InputDispatchMouseEventTypeMousePressed, target, button, count, mask),
			mouse(proto.InputDispatchMouseEventTypeMouseReleased, target, button, count, mask))
	}
	// Sent together, press and release leave the page no time to replace the element between them.
	err := a.input(ctx, t, append(commands, keysUp(held)...))
	a.lastClicked = at
	if err == nil {
		_, err = runIn[struct{}](ctx, a, at.frame(), cmp.Or(step.Selector, "the option"), "endGuard", arguments{})
	}
	if errors.Is(err, errStale) {
		return nil
	}
	return err
}

// input sends events in order, and returns once the page has handled the last.
func (a *attempt) input(ctx context.Context, t *tab, events []proto.Request) error {
	t.session.Post(events[:len(events)-1]...)
	return send(ctx, a, t, events[len(events)-1])
}

func mouse(kind proto.InputDispatchMouseEventType, at point, button proto.InputMouseButton, clicks, modifiers int) proto.Request {
	event := proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: button, ClickCount: clicks, Modifiers: modifiers}
	if button != "" && kind != proto.InputDispatchMouseEventTypeMouseReleased {
		down := 1 << slices.Index([]proto.InputMouseButton{"left", "right", "middle"}, button)
		event.Buttons, event.Force = &down, 0.5
	}
	return event
}

func (a *attempt) hover(ctx context.Context, step models.Step) error {
	return a.persist(ctx, step, func(again bool) error {
		target, at, err := a.aim(ctx, step.Selector, a.aiming(again, false))
		if err != nil {
			return err
		}
		return send(ctx, a, at.frame().tab, mouse(proto.InputDispatchMouseEventTypeMouseMoved, target, "", 0, 0))
	})
}

// check clicks a box that is not in the wanted state. A page may put the box back later: that is for the rule to judge.
func (a *attempt) check(ctx context.Context, step models.Step) error {
	want := "true"
	if step.Action == models.ActionUncheck {
		want = "false"
	}
	if state, err := persistOn[string](ctx, a, step, "checkedState", arguments{}); err != nil || state == want {
		return err
	}
	if err := a.click(ctx, step, false); err != nil {
		return err
	}
	return a.persist(ctx, step, func(bool) error {
		// A box that has left the page, as a finished task may, has had its effect.
		state, err := runIn[string](ctx, a, a.lastClicked.frame(), step.Selector, "checkedState", arguments{})
		if _, gone := stopOf(err); gone || errors.Is(err, errStale) || state == want {
			return nil
		}
		if err != nil {
			return err
		}
		unchanged := blocked(models.CauseUnusable, "a click on %s did not %s it", step.Selector, step.Action)
		unchanged.selector, unchanged.passing = step.Selector, true
		return unchanged
	})
}
