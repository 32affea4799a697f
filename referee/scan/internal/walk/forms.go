package walk

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/scan/internal/caution"
	"referee/referee/scan/internal/entries"
)

// mostFields bounds the filling of a form that grows as it is filled.
const mostFields = 25

var asksConsent = regexp.MustCompile(` (?:agree|accept|consent|terms) `)

// fieldsOf lists the controls of a form that hold a value.
func fieldsOf(page inventory.Page, form int) []inventory.Control {
	return slices.DeleteFunc(page.InForm(form), func(c inventory.Control) bool { return c.Type == inventory.Button })
}

// isSent reports whether a form is filled and sent as a whole. The controls of any other act as soon as they change.
func isSent(page inventory.Page, form int) bool {
	controls := page.InForm(form)
	has := func(test func(inventory.Control) bool) bool { return slices.ContainsFunc(controls, test) }
	return has(func(c inventory.Control) bool { return c.Type == inventory.Field }) ||
		has(func(c inventory.Control) bool { return c.Submits }) && len(fieldsOf(page, form)) > 0
}

// formControl is the first field, by which the form is found again. Its kind is that of the whole form.
func formControl(page inventory.Page, form int) inventory.Control {
	fields := fieldsOf(page, form)
	first := fields[0]
	for _, control := range fields[1:] {
		first.Kind += " " + control.Name
	}
	sender, _ := senderOf(page, form)
	first.Kind += " " + sender.Kind
	return first
}

// senderOf returns the button that Enter would press, or else the last one that does no harm.
func senderOf(page inventory.Page, form int) (sender inventory.Control, found bool) {
	controls := page.InForm(form)
	submits := slices.ContainsFunc(controls, func(c inventory.Control) bool { return c.Submits })
	for _, control := range controls {
		if control.Type == inventory.Button && control.Submits == submits && !caution.Control(control) && (!found || !submits || goesBack.MatchString(caution.Words(sender.Name))) {
			sender, found = control, true
		}
	}
	return sender, found
}

func onlyReads(form inventory.Form) bool { return form.Searches || form.Action != "" && !form.Posts }

func (w *Walk) maySend(page inventory.Page, number int) bool {
	form, controls := page.Forms[number-1], page.InForm(number)
	_, hasSender := senderOf(page, number)
	has := func(test func(inventory.Control) bool) bool { return slices.ContainsFunc(controls, test) }
	switch {
	case form.Action != "" && (w.scan.Address(form.Action) == "" || caution.Form(form)):
		return false
	case !hasSender && has(func(c inventory.Control) bool { return c.Submits || c.Type == inventory.Button && !form.Searches }):
		// Enter would press a button that the walk keeps off.
		return false
	default:
		// It might change the account's password, or someone else's.
		return !w.settings.SignedIn || !has(func(c inventory.Control) bool { return c.Input == "password" })
	}
}

// edits reports whether a form came with a text of the site's own, and may write.
func (w *Walk) edits(page inventory.Page, number int) bool {
	return !onlyReads(page.Forms[number-1]) && slices.ContainsFunc(page.InForm(number), func(c inventory.Control) bool {
		return c.Type == inventory.Field && c.Value != "" && !w.typed[c.Value] && !entries.IsNumber(c) && c.Input != "range"
	})
}

// isTheSites reports whether entering something in a field would overwrite the site's data.
func (w *Walk) isTheSites(field inventory.Control, page inventory.Page) bool {
	return field.Value != "" && !w.typed[field.Value] && w.edits(page, field.Form)
}

// fill goes through the task's form as it is after each step, since one field may bring up the next.
func (d *doing) fill(ctx context.Context) error {
	d.maker.NextForm()
	seen := map[string]bool{}
	for len(seen) < mostFields {
		page := d.seen.Inventory
		first, _ := page.Find(d.task.control.Locator)
		fields := fieldsOf(page, first.Form)
		next := slices.IndexFunc(fields, func(c inventory.Control) bool { return !seen[c.Locator] })
		if next < 0 {
			return nil
		}
		seen[fields[next].Locator] = true
		if step, needed := d.entryFor(fields[next], page); needed {
			if _, err := d.step(ctx, step, fields[next]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *doing) entryFor(field inventory.Control, page inventory.Page) (step models.Step, needed bool) {
	task, isChosen := d.task, d.task.chooser == field.Locator
	mayChange := !d.edits(page, field.Form) && !caution.Control(field)
	switch field.Type {
	case inventory.Field:
		step = models.Step{Action: models.ActionFill, Selector: field.Locator, Value: d.maker.Plain(field)}
		if task.awkward != nil && task.awkward.Fits(field) && (task.only == "" || task.only == field.Locator) {
			step.Value = task.awkward.For(field)
		}
		return step, !d.isTheSites(field, page) && step.Value+field.Value != ""
	case inventory.Select:
		step = models.Step{Action: models.ActionSelect, Selector: field.Locator, Value: task.option}
		if options := otherOptions(field); !isChosen && len(options) > 0 {
			step.Value = options[0]
		}
		return step, isChosen || mayChange && field.Value == "" && step.Value != ""
	case inventory.Radio:
		isAnswered := slices.ContainsFunc(page.InForm(field.Form), func(c inventory.Control) bool { return c.Checked && c.Value == field.Value })
		return models.Step{Action: models.ActionCheck, Selector: field.Locator}, isChosen || mayChange && !isAnswered
	default:
		isNeeded := field.Required || asksConsent.MatchString(caution.Words(field.Name))
		return models.Step{Action: models.ActionCheck, Selector: field.Locator}, isChosen || mayChange && isNeeded && !field.Checked
	}
}

// send presses the form's button, or Enter where it has none. A choice may have sent the form already.
func (d *doing) send(ctx context.Context) (bool, error) {
	page := d.seen.Inventory
	first, isThere := page.Find(d.task.control.Locator)
	if !isThere || !d.maySend(page, first.Form) {
		return len(d.made) > 0, nil
	}
	button, hasButton := senderOf(page, first.Form)
	if d.task.button != "" {
		button, hasButton = page.Find(d.task.button)
	}
	if hasButton {
		return d.step(ctx, models.Step{Action: models.ActionClick, Selector: button.Locator}, button)
	}
	for _, field := range slices.Backward(fieldsOf(page, first.Form)) {
		if field.Type == inventory.Field && field.Input != "textarea" {
			return d.step(ctx, models.Step{Action: models.ActionPress, Selector: field.Locator, Key: "Enter"}, field)
		}
	}
	return len(d.made) > 0, nil
}

// deedOf says what a step did, for a finding's title.
func deedOf(step models.Step, control inventory.Control, awkward *entries.Awkward) string {
	name := "“" + strings.TrimSpace(control.Name) + "”"
	if control.Name == "" {
		name = "a control with no name"
	}
	with := ""
	if awkward != nil {
		with = " with " + awkward.Name
	}
	switch step.Action {
	case models.ActionFill:
		return "filling " + name + with
	case models.ActionPress:
		return "sending " + name + with
	case models.ActionSelect:
		return "choosing “" + step.Value + "”"
	default:
		return "pressing " + name + with
	}
}
