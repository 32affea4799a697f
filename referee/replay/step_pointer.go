package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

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
		args.KeepMenuShut = beforeSelect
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

func (a *attempt) drag(ctx context.Context, step models.Step) error {
	var from, to point
	var source place
	// Both ends must be there before the button goes down.
	_, err := persistOn[struct{}](ctx, a, models.Step{Selector: step.To, TimeoutMS: step.TimeoutMS}, "present", arguments{})
	if err == nil {
		err = a.persist(ctx, step, func(again bool) (err error) {
			from, source, err = a.aim(ctx, step.Selector, a.aiming(again, false))
			return err
		})
	}
	if err != nil {
		return err
	}
	t := source.frame().tab
	// The target is aimed at with the button down but not yet moved, before the dragged thing can cover it.
	err = a.input(ctx, t, []proto.Request{
		proto.InputSetInterceptDrags{Enabled: true},
		mouse(proto.InputDispatchMouseEventTypeMouseMoved, from, "", 0, 0),
		mouse(proto.InputDispatchMouseEventTypeMousePressed, from, "left", 1, 0),
	})
	if err == nil {
		err = a.persist(ctx, step, func(again bool) (err error) {
			to, _, err = a.aim(ctx, step.To, a.aiming(again, false))
			return err
		})
	}
	if err != nil {
		return err
	}
	defer t.session.Post(proto.InputSetInterceptDrags{})
	return a.carry(ctx, step, source.frame(), from, to)
}

// carry moves a pressed pointer in strides, as libraries that sort by dragging need, and lets go.
func (a *attempt) carry(ctx context.Context, step models.Step, in frame, from, to point) error {
	const strides = 8
	for stride := 1.0; stride <= strides+1; stride++ {
		share := min(stride/strides, 1)
		at := point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
		if err := send(ctx, a, in.tab, mouse(proto.InputDispatchMouseEventTypeMouseMoved, at, "left", 0, 0)); err != nil {
			return err
		}
		native, err := runIn[bool](ctx, a, in, step.Selector, "takeDragStart", arguments{})
		if err != nil {
			return err
		}
		if native {
			return a.drop(ctx, step, in.tab, to)
		}
	}
	return send(ctx, a, in.tab, mouse(proto.InputDispatchMouseEventTypeMouseReleased, to, "left", 1, 0))
}

// drop ends a drag that the browser has taken over.
func (a *attempt) drop(ctx context.Context, step models.Step, t *tab, at point) error {
	waiting, cancel := context.WithTimeoutCause(ctx, step.Timeout(), blocked(models.CauseUnusable, "%s cannot be dragged", step.Selector))
	defer cancel()
	var data *proto.InputDragData
	if err := a.watch.await(waiting, func() bool { data, a.watch.drag = a.watch.drag, nil; return data != nil }); err != nil {
		return err
	}
	for _, kind := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "dragOver", "drop"} {
		if err := send(ctx, a, t, proto.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: data}); err != nil {
			return err
		}
		// A person's drag rests on its target for a moment, and pages arrange themselves in that time.
		if err := pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}
