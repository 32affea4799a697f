package replay

import (
	"context"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

const (
	// A press is held for shortestHold, since a page may only compare times, and for longer while its timers run.
	shortestHold = 300 * time.Millisecond
	longestHold  = 1100 * time.Millisecond
	// liftDistance is the first part of the way in pixels. It is beyond the usual thresholds that tell a drag from a click.
	liftDistance = 20
	liftMoves    = 4
	carryMoves   = 10
	// longestRest is how long the pointer waits for the page to arrange itself, after the lift and over the target.
	longestRest = 400 * time.Millisecond
)

// dragging is a pointer with its button down.
type dragging struct {
	a    *attempt
	step models.Step
	in   frame
	at   point
	// native is what the browser carries once it has taken the drag over. Mouse events no longer steer it then.
	native *proto.InputDragData
}

func (a *attempt) drag(ctx context.Context, step models.Step) error {
	d := &dragging{a: a, step: step}
	toward, target, err := d.findEnds(ctx)
	if err != nil {
		return err
	}
	defer d.in.tab.session.Post(proto.InputSetInterceptDrags{})
	if err := d.lift(ctx, toward); err != nil {
		return err
	}
	// The target is measured only now, since a page makes room when a drag begins.
	to, err := runIn[point](ctx, a, target.frame(), step.To, "dropPoint", arguments{})
	if err != nil {
		return err
	}
	if to, err = a.throughFrames(ctx, step.To, to, target); err != nil {
		return err
	}
	if err := d.carry(ctx, to, carryMoves); err != nil {
		return err
	}
	return d.drop(ctx)
}

// findEnds sees that both ends can be reached before the button goes down, and leaves the pointer's end in view.
func (d *dragging) findEnds(ctx context.Context) (toward point, target place, err error) {
	a, step := d.a, d.step
	err = a.persist(ctx, step, func(again bool) (err error) {
		if _, _, err = runOn[struct{}](ctx, a, step.Selector, "pointable", arguments{}); err != nil {
			return err
		}
		if toward, _, err = a.aim(ctx, step.To, a.aiming(again, false)); err != nil {
			return err
		}
		var source place
		if d.at, source, err = a.aim(ctx, step.Selector, a.aiming(again, false)); err != nil {
			return err
		}
		d.in = source.frame()
		_, target, err = runOn[struct{}](ctx, a, step.To, "keepDropTarget", arguments{})
		return err
	})
	return toward, target, err
}

// lift presses, waits, and moves a little way.
func (d *dragging) lift(ctx context.Context, toward point) error {
	if err := d.a.input(ctx, d.in.tab, []proto.Request{
		proto.InputSetInterceptDrags{Enabled: true},
		mouse(proto.InputDispatchMouseEventTypeMouseMoved, d.at, "", 0, 0),
		mouse(proto.InputDispatchMouseEventTypeMousePressed, d.at, "left", 1, 0),
	}); err != nil {
		return err
	}
	if err := pause(ctx, shortestHold); err != nil {
		return err
	}
	if err := d.a.awaitScripts(ctx, d.in, longestHold-shortestHold); err != nil {
		return err
	}
	if distance := math.Hypot(toward.X-d.at.X, toward.Y-d.at.Y); distance > liftDistance {
		toward = between(d.at, toward, liftDistance/distance)
	}
	if err := d.carry(ctx, toward, liftMoves); err != nil {
		return err
	}
	return d.a.awaitScripts(ctx, d.in, longestRest)
}

func between(from, to point, share float64) point {
	return point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
}

func (d *dragging) carry(ctx context.Context, to point, moves int) error {
	from := d.at
	for move := 1; move <= moves; move++ {
		if err := d.move(ctx, between(from, to, float64(move)/float64(moves))); err != nil {
			return err
		}
	}
	return nil
}

// move takes the pointer to a point, and lets the page draw a frame.
func (d *dragging) move(ctx context.Context, to point) error {
	d.at = to
	event := mouse(proto.InputDispatchMouseEventTypeMouseMoved, to, "left", 0, 0)
	if d.native != nil {
		event = d.nativeEvent(proto.InputDispatchDragEventTypeDragOver)
	}
	if err := send(ctx, d.a, d.in.tab, event); err != nil {
		return err
	}
	takenOver, err := runIn[bool](ctx, d.a, d.in, d.step.Selector, "takeDragStart", arguments{})
	if err != nil {
		return err
	}
	if !takenOver {
		return nil
	}
	waiting, cancel := context.WithTimeoutCause(ctx, d.step.Timeout(), blocked(models.CauseUnusable, "%s cannot be dragged", d.step.Selector))
	defer cancel()
	watch := d.a.watch
	if err := watch.await(waiting, func() bool { d.native, watch.drag = watch.drag, nil; return d.native != nil }); err != nil {
		return err
	}
	return send(ctx, d.a, d.in.tab, d.nativeEvent(proto.InputDispatchDragEventTypeDragEnter))
}

func (d *dragging) nativeEvent(kind proto.InputDispatchDragEventType) proto.Request {
	return proto.InputDispatchDragEvent{Type: kind, X: d.at.X, Y: d.at.Y, Data: d.native}
}

// drop rests on the target, as a person does, and lets go. Pages that look at the pointer only now and then need the rest.
func (d *dragging) drop(ctx context.Context) error {
	for range 2 {
		if err := d.a.awaitScripts(ctx, d.in, longestRest/2); err != nil {
			return err
		}
		if err := d.move(ctx, d.at); err != nil {
			return err
		}
	}
	if d.native != nil {
		return send(ctx, d.a, d.in.tab, d.nativeEvent(proto.InputDispatchDragEventTypeDrop))
	}
	return send(ctx, d.a, d.in.tab, mouse(proto.InputDispatchMouseEventTypeMouseReleased, d.at, "left", 1, 0))
}
