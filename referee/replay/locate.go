package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/selector"
)

// place is a frame with the frames that lead to it, the top one first.
type place []frame

func (p place) frame() frame { return p[len(p)-1] }

// point is a position in a frame's viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type commandReply[Value any] struct {
	Value    Value `json:"value"`
	Obstacle *struct {
		Cause   models.Cause `json:"cause"`
		Message string       `json:"message"`
	} `json:"obstacle"`
	// Rest is the index of the first part of the selector that belongs to an iframe.
	Rest int `json:"rest"`
	// Found is the place of the selector's matches, and Name is what the page calls the only one.
	Found string `json:"found"`
	Name  string `json:"name"`
}

// causeInvalid is the page script's word for an element that no waiting will make usable.
const causeInvalid models.Cause = "invalid"

// runOn does a command on the match of a selector, following it through iframes, and says where the match is.
func runOn[Value any](ctx context.Context, a *attempt, text, command string, args arguments) (Value, place, error) {
	parts, err := a.partsOf(ctx, text)
	if err != nil {
		var none Value
		return none, nil, err
	}
	reply, at, err := follow[Value](ctx, a, text, command, parts, args)
	// The first name is the one that a person would have gone by, before the action changed it.
	a.found[text], a.names[text] = cmp.Or(reply.Found, a.found[text]), cmp.Or(a.names[text], reply.Name)
	return reply.Value, at, err
}

// partsOf has no parts for an expect of the page, which has no selector.
func (a *attempt) partsOf(ctx context.Context, text string) (selector.Selector, error) {
	if text == "" {
		return nil, nil
	}
	parts, err := selector.ParseWith(text, a.job.Project.TestID)
	if err != nil {
		return nil, blocked(models.CauseUnusable, "%v", err)
	}
	parts, inAnyFrame := parts.InAnyFrame()
	if !inAnyFrame {
		return parts, nil
	}
	ways, err := a.waysThroughFrames(ctx, text, nil, parts)
	switch {
	case err != nil:
		return nil, err
	case len(ways) > 1:
		several := blocked(models.CauseAmbiguous, "%s has matches in %d frames; name the frame", text, len(ways))
		several.selector, several.passing = text, true
		return nil, several
	case len(ways) == 1:
		return ways[0], nil
	default:
		return parts, nil
	}
}

// waysThroughFrames returns a whole selector for each frame, at or below the one that way leads into, in which rest matches.
func (a *attempt) waysThroughFrames(ctx context.Context, text string, way, rest selector.Selector) (ways []selector.Selector, err error) {
	matches, _, err := follow[int](ctx, a, text, "count", slices.Concat(way, rest), arguments{})
	if err != nil {
		return nil, err
	}
	if matches.Value > 0 {
		ways = append(ways, slices.Concat(way, rest))
	}
	frames, _, err := follow[int](ctx, a, text, "count", slices.Concat(way, selector.IntoFrame(0)[:1]), arguments{})
	if err != nil {
		return nil, err
	}
	for i := range frames.Value {
		inner, err := a.waysThroughFrames(ctx, text, slices.Concat(way, selector.IntoFrame(i)), rest)
		// A frame that has no document has no match.
		if err != nil && !errors.Is(err, errStale) {
			return nil, err
		}
		ways = append(ways, inner...)
	}
	return ways, nil
}

func follow[Value any](ctx context.Context, a *attempt, text, command string, parts selector.Selector, args arguments) (commandReply[Value], place, error) {
	at := place{a.watch.tab().top()}
	for {
		reply, err := call[Value](ctx, a, at.frame(), text, command, parts, args)
		if err != nil || reply.Rest == 0 {
			return reply, at, err
		}
		inner, err := a.enteredFrame(ctx, at.frame())
		if err != nil {
			return reply, at, err
		}
		at, parts = append(slices.Clip(at), inner), parts[reply.Rest:]
	}
}

// withNearMatches adds to a step that found nothing what it may have meant.
func (a *attempt) withNearMatches(ctx context.Context, err error) error {
	stopped, known := stopOf(err)
	if !known || stopped.cause != models.CauseMissing || stopped.selector == "" {
		return err
	}
	// The step has its answer whatever becomes of this.
	parts, _ := a.partsOf(ctx, stopped.selector)
	near, at, _ := follow[[]string](ctx, a, stopped.selector, "nearMatches", parts, arguments{Attribute: cmp.Or(a.job.Project.TestID, models.DefaultTestID)})
	switch {
	case len(near.Value) == 0:
	case len(at) > 1:
		stopped.message += "; near matches in that frame: " + strings.Join(near.Value, ", ")
	default:
		stopped.message += "; near matches: " + strings.Join(near.Value, ", ")
	}
	return err
}

// runIn does a command that needs no selector. Its obstacles are told of `subject`.
func runIn[Value any](ctx context.Context, a *attempt, in frame, subject, command string, args arguments) (Value, error) {
	reply, err := call[Value](ctx, a, in, subject, command, nil, args)
	return reply.Value, err
}

func call[Value any](
	ctx context.Context, a *attempt, in frame, subject, command string, parts selector.Selector, args arguments,
) (commandReply[Value], error) {
	reply, err := evaluate[commandReply[Value]](ctx, a, in, true, fmt.Sprintf("referee.run(%q, %s, %s)", command, mustJSON(parts), mustJSON(args)))
	if err != nil || reply.Obstacle == nil {
		return reply, err
	}
	cause, message := reply.Obstacle.Cause, subject+" "+reply.Obstacle.Message
	if cause == models.CauseMissing {
		message = "no element matches " + subject + reply.Obstacle.Message
	}
	obstacle := &stop{result: models.ResultBlocked, cause: cause, message: clip(message), selector: subject, passing: cause != causeInvalid}
	if cause == causeInvalid {
		obstacle.cause = models.CauseUnusable
	}
	return reply, obstacle
}

func (a *attempt) enteredFrame(ctx context.Context, outer frame) (frame, error) {
	iframe, err := evaluateAs[struct{}](ctx, a, outer, true, proto.RuntimeEvaluate{Expression: "referee.entered()"})
	if err != nil {
		return frame{}, err
	}
	described, err := ask[struct {
		Node struct {
			FrameID proto.PageFrameID `json:"frameId"`
		} `json:"node"`
	}](ctx, a, outer.tab, proto.DOMDescribeNode{ObjectID: iframe.Result.ObjectID})
	return frame{outer.tab, described.Node.FrameID}, err
}

// persist tries an action until nothing is in its way, or its step's time is up.
func (a *attempt) persist(ctx context.Context, step models.Step, try func(again bool) error) error {
	began := time.Now()
	deadline := began.Add(step.Timeout())
	for wait := time.Duration(0); ; wait = min(wait+20*time.Millisecond, 100*time.Millisecond) {
		err := try(wait > 0)
		obstacle, stopped := stopOf(err)
		stale := errors.Is(err, errStale)
		maySkip := a.maySkip
		a.maySkip = maySkip && stale
		switch {
		case maySkip && stopped && obstacle.cause == models.CauseMissing:
			return errSkipped
		case !stale && (!stopped || !obstacle.passing):
			return err
		case stopped && time.Now().Before(deadline) && a.waitsInVain(ctx, step, obstacle, began):
			// One more try, since the element may have come just before the page was asked.
			deadline = began
		case time.Now().Before(deadline):
		case stale && a.watch.page().url == "about:blank":
			return blocked(models.CauseNavigation, "no page is open: begin with a goto step")
		case stale:
			return blocked(models.CauseUnsettled, "the page or frame of %s kept being replaced, or never loaded", step)
		default:
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
		// An overlay may have come since the step began. A drag has the button down, and can click nothing.
		if step.Action != models.ActionDrag && step.Action != "" {
			if err := a.clearWayFor(ctx, step); err != nil {
				return err
			}
		}
	}
}
