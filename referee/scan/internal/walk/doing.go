package walk

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
)

// longText is more than a layout can be blamed for not holding.
const longText = 200

// doing is a task under way.
type doing struct {
	*trip
	task *task
	// before is the page on which it began, after that many steps of the history.
	before replay.Recording
	began  int
	made   move
	// changed is set once a step has written to the site, or to the browser's storage.
	changed bool
}

func (d *doing) run(ctx context.Context) error {
	done, err := d.use(ctx)
	switch {
	case err != nil, !done:
		d.lost++
		return err
	case len(d.seen.Attempt.RefusedWrites) > 0:
		return d.leaveForActing()
	case d.seen.Inventory.SignIn && !d.before.Inventory.SignIn && d.settings.Landing != "":
		err := d.requireSession(ctx)
		if errors.Is(err, errStartOver) {
			d.avoided[d.task.control.Kind] = true
			d.agenda.dropKind(d.task.control.Kind)
		}
		return err
	case d.address() != "":
		d.planNext()
	}
	return nil
}

func (d *doing) use(ctx context.Context) (done bool, err error) {
	control := d.task.control
	switch {
	case d.task.sends:
		if err := d.fill(ctx); err != nil {
			return false, err
		}
		return d.send(ctx)
	case d.task.option != "":
		return d.step(ctx, models.Step{Action: models.ActionSelect, Selector: control.Locator, Value: d.task.option}, control)
	case control.Type == inventory.Checkbox && control.Checked:
		return d.step(ctx, models.Step{Action: models.ActionUncheck, Selector: control.Locator}, control)
	case control.Type == inventory.Checkbox, control.Type == inventory.Radio:
		return d.step(ctx, models.Step{Action: models.ActionCheck, Selector: control.Locator}, control)
	default:
		return d.step(ctx, models.Step{Action: models.ActionClick, Selector: control.Locator}, control)
	}
}

// leaveForActing is for a link that has tried to write. The page may be in any state after that refusal.
func (d *doing) leaveForActing() error {
	if d.task.acts = true; d.settings.Act {
		d.agenda.waiting = append(d.agenda.waiting, d.task)
	} else {
		d.avoided[d.task.control.Kind] = true
	}
	return errStartOver
}

// step does one step of the task, and has the scan examine what it led to.
func (d *doing) step(ctx context.Context, step models.Step, control inventory.Control) (done bool, err error) {
	prior := d.seen
	if done, err = d.do(ctx, step); err != nil || !done {
		return false, err
	}
	d.made = append(d.made, step)
	wrote := slices.ContainsFunc(d.seen.Attempt.Requests, func(r models.Request) bool { return r.Method != http.MethodGet && !r.ThirdParty })
	d.changed, d.wrote = d.changed || wrote || prior.Inventory.Stored != d.seen.Inventory.Stored, d.wrote || wrote
	if step.Action == models.ActionFill {
		now, _ := d.seen.Inventory.Find(step.Selector)
		d.typed[step.Value], d.typed[now.Value] = true, true
		d.sentLong = d.sentLong || len(step.Value) > longText
	}

	trial := d.trialOf(step, control, prior)
	if err := d.weighDoubts(ctx, &trial, step, control, prior.Inventory); err != nil {
		return false, err
	}
	d.scan.Examine(trial)
	return true, nil
}

func (d *doing) trialOf(step models.Step, control inventory.Control, prior replay.Recording) Trial {
	trial := Trial{
		Seen: d.seen, Page: d.task.address, Depth: d.depthNow(), Deed: deedOf(step, control, d.task.awkward),
		Kept: 1, Wrote: d.wrote, MadeUp: d.task.sends, Order: orderOf(control.Name, control),
	}
	if step.Action == models.ActionSelect {
		trial.Order = orderOf(step.Value, control)
	}
	// A select in a form may wait for the form's button.
	if d.task.sends && step.Action != models.ActionClick && step.Action != models.ActionPress {
		trial.Order = Order{}
	} else if chooser, isThere := prior.Inventory.Find(d.task.chooser); isThere {
		trial.Order, trial.Kept = orderOf(d.task.option, chooser), len(d.made)
	}

	trial.Way = slices.Concat(slices.Concat(d.task.way...), d.made)
	var ways [][]move
	if !d.settings.ClicksOnly && !d.unloadable[d.task.address] {
		ways = append(ways, []move{loading(d.task.address)}, slices.Concat([]move{loading(d.task.address)}, d.task.openers()))
	}
	for _, way := range append(ways, d.task.way, []move{d.history[:d.began]}) {
		steps := []models.Step(slices.Concat(slices.Concat(way...), d.made))
		if !slices.ContainsFunc(trial.Ways, func(other []models.Step) bool { return len(other) == len(steps) && other[0].URL == steps[0].URL }) {
			trial.Ways = append(trial.Ways, steps)
		}
	}
	return trial
}

func (d *doing) depthNow() int {
	if d.task.control.Type == inventory.Link && d.address() != d.task.address {
		return d.task.depth + 1
	}
	return d.task.depth
}

// planNext makes tasks of the state that this one has led to.
func (d *doing) planNext() {
	task, page := d.task, d.seen.Inventory
	at := place{address: d.address(), depth: d.depthNow(), way: append(slices.Clone(task.way), d.made)}
	switch {
	case at.address == task.address:
		at.opened = task.opened + 1
	case !d.changed && !task.sends:
		d.entrances[at.address] = append(d.entrances[at.address], d.made)
	}
	// What awkward values bring up is mostly a complaint, and the way to it could not be trusted.
	if task.awkward != nil || d.seen.Attempt.Status >= http.StatusBadRequest {
		return
	}
	d.plan(at, page)
	if !d.acting || len(at.way) > longestWay {
		return
	}
	hasMoved := at.address != task.address || page.Shape != d.before.Inventory.Shape
	if (task.leadsOn || d.changed || task.sends) && hasMoved && d.planOnward(at, page) {
		return
	}
	if !task.leadsOn && task.control.Type != inventory.Link && (d.changed || at.address == task.address) {
		d.planFromChange(at, d.before.Inventory, page, d.changed)
	}
}
