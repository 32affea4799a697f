package walk

import (
	"context"
	"regexp"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
	"referee/referee/scan/internal/caution"
	"referee/referee/scan/internal/entries"
)

// A person who reports a dead button knows that it should have done something. A walk does not, so it reports less.

// mayBeIdle are the buttons that often, and rightly, have nothing to do.
var mayBeIdle = regexp.MustCompile(`^ ?$| (?:prev|previous|next|first|last|back|forward|top|up|down|left|right|more|less|fewer|increase|decrease|` +
	`increment|decrement|plus|minus|undo|redo|zoom|refresh|reload|apply|update|save|all|none|today|hide|collapse|expand|dismiss|pause|copy|home) `)

func has(seen replay.Recording, kind models.SignalKind) bool {
	return slices.ContainsFunc(seen.Attempt.Signals, func(signal models.Signal) bool { return signal.Kind == kind })
}

// weighDoubts takes the signals out of a trial that may be the walk's own doing.
func (d *doing) weighDoubts(ctx context.Context, trial *Trial, step models.Step, control inventory.Control, prior inventory.Page) (err error) {
	counts := map[models.SignalKind]bool{
		models.SignalWideElement: !d.sentLong,
		// Looking up a made-up name rightly finds nothing.
		models.SignalMissingResource: !d.task.sends,
		models.SignalDeadControl:     false,
		models.SignalLostInput:       false,
	}
	if has(trial.Seen, models.SignalDeadControl) && !has(trial.Seen, models.SignalJSError) {
		trial.Kept = len(d.made)
		counts[models.SignalDeadControl], err = d.isDead(ctx, control)
	}
	if has(trial.Seen, models.SignalLostInput) && step.Action == models.ActionFill {
		counts[models.SignalLostInput], err = d.isLost(ctx, step, control, prior)
	}
	trial.Seen.Attempt.Signals = slices.DeleteFunc(slices.Clone(trial.Seen.Attempt.Signals), func(signal models.Signal) bool {
		kept, isWeighed := counts[signal.Kind]
		return isWeighed && !kept
	})
	return err
}

// isDead gives a button that did nothing a reason to act, where the page has one to offer.
func (d *doing) isDead(ctx context.Context, button inventory.Control) (bool, error) {
	page := d.seen.Inventory
	isForm := len(fieldsOf(page, button.Form)) > 0
	switch {
	case button.Type != inventory.Button, d.task.awkward != nil:
		return false, nil
	case isForm && !d.task.sends:
		if primary, _ := senderOf(page, button.Form); primary.Locator != button.Locator {
			d.agenda.add(&task{place: d.task.place, control: formControl(page, button.Form), sends: true, button: button.Locator, acts: true, rank: rankFirst})
		}
		return false, nil
	case isForm && len(d.made) > 1 && !page.Forms[button.Form-1].Searches:
		// It has something new to save or to apply.
		return button.Submits || !mayBeIdle.MatchString(caution.Words(button.Name)) || len(page.InForm(button.Form)) == len(fieldsOf(page, button.Form))+1, nil
	case isForm, mayBeIdle.MatchString(caution.Words(button.Name)):
		// A search may have run as its text was typed.
		return false, nil
	}
	// It may be the chosen one of a row of buttons, with no mark to say so.
	other := slices.IndexFunc(page.Controls, func(c inventory.Control) bool {
		return c.Type == inventory.Button && c.Group == button.Group && c.Locator != button.Locator && !d.keepsOff(c, page)
	})
	if other < 0 {
		return true, nil
	}
	for _, control := range []inventory.Control{page.Controls[other], button} {
		if !d.has(control.Locator) {
			return true, nil
		}
		if done, err := d.do(ctx, models.Step{Action: models.ActionClick, Selector: control.Locator}); err != nil || !done {
			return false, err
		}
	}
	return has(d.seen, models.SignalDeadControl), nil
}

// isLost is true if the text has replaced that of another field, or if the field takes neither letters nor digits.
func (d *doing) isLost(ctx context.Context, step models.Step, field inventory.Control, prior inventory.Page) (bool, error) {
	if d.task.awkward != nil || entries.IsNumber(field) || !slices.Contains([]string{"text", "textarea", "email", "tel"}, field.Input) {
		return false, nil
	}
	for _, now := range d.seen.Inventory.Controls {
		was, _ := prior.Find(now.Locator)
		if now.Locator != field.Locator && now.Type == inventory.Field && now.Value == step.Value && was.Value != "" && was.Value != now.Value {
			return true, nil
		}
	}
	isUnchanged := func() bool {
		now, isThere := d.seen.Inventory.Find(field.Locator)
		return isThere && now.Value == field.Value && now.Value != step.Value
	}
	if !isUnchanged() {
		return false, nil
	}
	other := step
	other.Value = entries.OtherSort(step.Value)
	if done, err := d.do(ctx, other); err != nil || !done {
		return false, err
	}
	if isUnchanged() {
		return true, nil
	}
	d.made[len(d.made)-1], d.typed[other.Value] = other, true
	return false, nil
}
