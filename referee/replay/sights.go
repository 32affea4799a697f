package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"referee/models"
)

// sight is something wrong that the page script has seen.
type sight struct {
	Text    string `json:"text"`
	Subject string `json:"subject"`
	// Frame is the address of its document.
	Frame string `json:"frame"`
}

func (a *attempt) signalsOf(kind models.SignalKind, in frame, sights ...sight) (signals []models.Signal) {
	for _, seen := range sights {
		signal := models.Signal{Kind: kind, Text: clip(seen.Text), Subject: clip(seen.Subject)}
		if a.job.IsThirdParty(seen.Frame) {
			signal.URL, signal.ThirdParty = clip(seen.Frame), true
		}
		signals, a.faultsIn = append(signals, signal), append(a.faultsIn, in)
	}
	return signals
}

// sightsIn does a command in some frames. One that goes away meanwhile has nothing to show, unless it is the page itself.
func (a *attempt) sightsIn(ctx context.Context, frames []frame, kind models.SignalKind, command string) (signals []models.Signal, err error) {
	for _, in := range frames {
		sights, err := runIn[[]sight](ctx, a, in, "the page", command, arguments{Texts: a.enteredTexts()})
		if err != nil && (in == in.tab.top() || !errors.Is(err, errStale)) {
			return nil, err
		}
		signals = append(signals, a.signalsOf(kind, in, sights...)...)
	}
	return signals, nil
}

// enteredTexts are those that the steps have given the page, and that it may rightly show.
func (a *attempt) enteredTexts() (texts []string) {
	for _, step := range a.job.Check.Bundle.Steps {
		if step.Action != models.ActionSelect {
			texts = append(texts, step.Value, step.URL, step.Body)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// lookForTrouble gathers the signals that the rule reads, and that only a look at the page can give.
func (a *attempt) lookForTrouble(ctx context.Context, readings map[string]reading) (signals []models.Signal, err error) {
	for _, kind := range models.SignalKinds() {
		if !a.job.looksFor(kind) {
			continue
		}
		var found []models.Signal
		switch kind {
		case models.SignalGarbledText:
			found, err = a.sightsIn(ctx, a.watch.framesInUse(), kind, "garbledTexts")
		case models.SignalWideElement:
			found, err = a.sightsIn(ctx, []frame{a.watch.tab().top()}, kind, "wideElements")
		case models.SignalDeadControl:
			found, err = a.deadControl(ctx)
		case models.SignalLostInput:
			found = a.fields.lost
		case models.SignalOverlap:
			found, err = a.overlaps(ctx, readings)
		default:
		}
		if _, isObstacle := stopOf(err); err != nil && (!isObstacle || !a.job.Survey) {
			return nil, err
		}
		signals = append(signals, found...)
	}
	return signals, nil
}

// requireDeeds blocks a rule that is about something which no step has done.
func (a *attempt) requireDeeds() error {
	after := a.job.Check.Rule.After
	switch {
	case a.job.Survey:
		return nil
	case after != "" && !locked(a.watch, func() bool { return a.watch.glimpses.actedOn }):
		return blocked(models.CauseOutOfScope, "the rule %s applies only after a step has acted on %s, and none did", a.job.Check.Rule.ID, after)
	case a.job.looksFor(models.SignalDeadControl) && !a.action.watched:
		return blocked(models.CauseOutOfScope, "the steps do not end in a plain click, so there is no control to judge; end them with the click that does nothing")
	case a.job.looksFor(models.SignalLostInput) && !a.fields.checked:
		return blocked(models.CauseOutOfScope, "no step filled a field or chose in a select that stayed on the page, so there is no input to judge")
	default:
		return nil
	}
}

// overlaps holds the boxes that were observed against each other.
func (a *attempt) overlaps(ctx context.Context, readings map[string]reading) (signals []models.Signal, err error) {
	// Boxes that touch may share a pixel by rounding.
	const slack = 1
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(readings)), func(name string) bool { return readings[name].value.Kind != models.KindBox })
	for i, first := range names {
		for _, second := range names[i+1:] {
			one, other, in := readings[first].value.Box, readings[second].value.Box, readings[first].in
			width := min(one.X+one.Width, other.X+other.Width) - max(one.X, other.X)
			height := min(one.Y+one.Height, other.Y+other.Height) - max(one.Y, other.Y)
			if width <= slack || height <= slack {
				continue
			}
			if in != readings[second].in {
				return nil, blocked(models.CauseUnreadable, "%s and %s lie in different frames, so it is not known whether one holds the other", first, second)
			}
			sights, err := runIn[[]sight](ctx, a, in, "the page", "unlessNested", arguments{Texts: []string{first, second}})
			if err != nil {
				return nil, err
			}
			for _, seen := range sights {
				seen.Text += fmt.Sprintf(" by %.0f × %.0f px", width, height)
				signals = append(signals, a.signalsOf(models.SignalOverlap, in, seen)...)
			}
		}
	}
	return signals, nil
}
