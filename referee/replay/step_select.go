package replay

import (
	"cmp"
	"context"
	"errors"
	"time"

	"referee/models"
)

// longestListSearch bounds the scrolling through a list that draws only the rows in view. It may have no end.
const longestListSearch = 30 * time.Second

// choice is the page script's answer to a select step: it is done, or there is a point to click.
type choice struct {
	Done bool `json:"done"`
	// Opening is set if the click only opens the listbox.
	Opening bool `json:"opening"`
	// Searching is set while the list is being scrolled in search of the option.
	Searching bool  `json:"searching"`
	Point     point `json:"point"`
}

func (a *attempt) choose(ctx context.Context, step models.Step) error {
	if step.Selector == "" && a.lastClicked == nil {
		return blocked(models.CauseUnusable, "select has no selector, and no control has been clicked on this page")
	}
	subject := cmp.Or(step.Selector, "the control last clicked")
	opened, err := a.chooseOnce(ctx, step, subject, step.Selector != "")
	if err != nil {
		return err
	}
	if !opened {
		return nil
	}
	if err := a.settleAfterAction(ctx); err != nil {
		return err
	}
	// An open listbox often hides its control, or gives the selector a second match.
	step.Selector = ""
	_, err = a.chooseOnce(ctx, step, subject, false)
	return err
}

func (a *attempt) chooseOnce(ctx context.Context, step models.Step, subject string, mayOpen bool) (opened bool, err error) {
	err = a.persist(ctx, step, func(again bool) error {
		args := a.aiming(again, true)
		args.Value, args.MayOpen = step.Value, mayOpen
		next, at, err := a.findChoice(ctx, step, subject, args)
		if err != nil {
			return err
		}
		if opened = next.Opening; next.Done {
			return nil
		}
		target, err := a.throughFrames(ctx, subject, next.Point, at)
		if err != nil {
			return err
		}
		return a.clickAt(ctx, step, target, at)
	})
	return opened, err
}

// findChoice asks the page script what to do next, for as long as it has rows left to look through.
func (a *attempt) findChoice(ctx context.Context, step models.Step, subject string, args arguments) (next choice, at place, err error) {
	for deadline := time.Now().Add(max(longestListSearch, step.Timeout())); time.Now().Before(deadline); {
		if at = a.lastClicked; step.Selector != "" {
			next, at, err = runOn[choice](ctx, a, step.Selector, "choose", args)
		} else if next, err = runIn[choice](ctx, a, at.frame(), subject, "choose", args); errors.Is(err, errStale) {
			err = blocked(models.CauseUnusable, "%s is no longer on the page", subject)
		}
		if err != nil {
			return choice{}, nil, err
		}
		if !next.Searching {
			return next, at, nil
		}
		args.Calm, args.Again = false, true
	}
	return choice{}, nil, blocked(models.CauseUnusable, "the list of %s is too long to look through for %q: fill its search field first", subject, step.Value)
}
