package walk

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
	"referee/referee/scan/internal/caution"
)

const (
	// tasksPerTrip keeps a trip short, since other replays may be waiting for its account.
	tasksPerTrip = 40
	// patienceMS is how long a step waits for a control that was there a moment ago.
	patienceMS = 1000
)

// errStartOver ends a trip that a new browser context would serve better.
var errStartOver = errors.New("the trip has to start over")

// trip is a part of a walk, in one browser context.
type trip struct {
	*Walk
	session *replay.Session
	acting  bool
	seen    replay.Recording
	history []models.Step
	wrote   bool
}

// Trip does the tasks that are due in one session. Unless it is acting, it only follows links.
func (w *Walk) Trip(ctx context.Context, session *replay.Session, acting bool) (err error) {
	t := &trip{Walk: w, session: session, acting: acting}
	if w.settings.Landing != "" {
		if t.seen, err = session.Do(ctx); err != nil {
			return err
		}
		if t.seen.Inventory.SignIn {
			return ErrLoginLost
		}
	}
	for range tasksPerTrip {
		if !w.HasWork(acting) {
			return nil
		}
		if allowed, err := w.scan.Allow(ctx); !allowed {
			return err
		}
		err := t.try(ctx, w.agenda.take(acting, t.shows))
		if errors.Is(err, errStartOver) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trip) address() string { return t.scan.Address(t.seen.Attempt.URL) }

// has looks at the control anew, since a locator that counts may find another one in another state of the page.
func (t *trip) has(locator string) bool {
	control, found := t.seen.Inventory.Find(locator)
	return found && (control.Type == inventory.Field || !caution.Control(control))
}

// Replay does steps with a walk's care, and returns what the last one led to. It stops at one that it cannot do.
func Replay(ctx context.Context, session *replay.Session, steps []models.Step) (seen replay.Recording, done bool, err error) {
	t := &trip{session: session}
	if steps[0].Selector != "" {
		if t.seen, err = session.Do(ctx); err != nil {
			return seen, false, err
		}
	}
	for _, step := range steps {
		if step.Selector != "" && !t.has(step.Selector) {
			return seen, false, nil
		}
		if done, err = t.do(ctx, step); !done {
			return seen, false, err
		}
	}
	return t.seen, true, nil
}

func (t *trip) shows(next *task) bool {
	here := t.address()
	return (next.address == here || next.control.InFrame && here != "") && t.has(next.control.Locator)
}

func (t *trip) try(ctx context.Context, next *task) error {
	isFresh := len(t.history) == 0
	reached, err := t.reach(ctx, next)
	// Without an address to load, only a new login leaves a dialog or a dead end.
	if err == nil && !reached && !isFresh && t.settings.ClicksOnly {
		err = errStartOver
	}
	if errors.Is(err, errStartOver) && !next.retried {
		next.retried = true
		t.agenda.waiting = append(t.agenda.waiting, next)
		return err
	}
	if err != nil || !reached {
		t.lost++
		return err
	}
	return (&doing{trip: t, task: next, began: len(t.history), before: t.seen}).run(ctx)
}

// reach brings up a task's control: by its address if it can, and else the whole way that once led to it.
func (t *trip) reach(ctx context.Context, next *task) (bool, error) {
	near := []move{loading(next.address)}
	if t.settings.ClicksOnly || t.unloadable[next.address] {
		near = t.entrances[next.address]
	}
	ways := [][]move{slices.Concat(near, next.openers())}
	if len(next.way) > 1+next.opened || t.unloadable[next.address] {
		ways = append(ways, next.way, near)
	}
	for _, m := range slices.Concat(ways...) {
		if t.shows(next) {
			return true, nil
		}
		if err := t.repeat(ctx, m, next); err != nil {
			return false, err
		}
	}
	return t.shows(next), nil
}

// repeat makes an earlier move again. A step whose control has gone, as a cookie banner does, is left out.
func (t *trip) repeat(ctx context.Context, m move, next *task) error {
	for _, step := range m {
		if step.Selector != "" && !t.has(step.Selector) {
			continue
		}
		if _, err := t.do(ctx, step); err != nil {
			return err
		}
	}
	if m.loads() && (t.seen.Attempt.Status == http.StatusNotFound || t.seen.Inventory.SignIn && !t.shows(next)) {
		if err := t.requireSession(ctx); err != nil {
			return err
		}
		t.unloadable[m[0].URL] = true
	}
	return nil
}

// do reports whether the step could be done.
func (t *trip) do(ctx context.Context, step models.Step) (done bool, err error) {
	hasty := step
	if step.Selector != "" {
		hasty.TimeoutMS = patienceMS
	}
	if t.seen, err = t.session.Do(ctx, hasty); err != nil {
		return false, err
	}
	// The session has said no. A replay would say yes, so the step must get into no bundle.
	if slices.ContainsFunc(t.seen.Attempt.Dialogs, func(dialog models.Dialog) bool { return dialog.Type == "confirm" || dialog.Type == "prompt" }) {
		return false, nil
	}
	if t.seen.Attempt.Result == models.ResultHeld {
		t.history = append(t.history, step)
		return true, nil
	}
	// The tab may have been kept from leaving the site, and still show its page.
	t.seen, err = t.session.Do(ctx)
	return false, err
}

// requireSession tells a sign-in page that is one page among others from one that means that the session has ended.
func (t *trip) requireSession(ctx context.Context) error {
	if !t.seen.Inventory.SignIn || t.settings.Landing == "" {
		return nil
	}
	if t.settings.ClicksOnly || t.unloadable[t.settings.Landing] {
		return errStartOver
	}
	if _, err := t.do(ctx, loading(t.settings.Landing)[0]); err != nil {
		return err
	}
	if t.seen.Inventory.SignIn {
		return errStartOver
	}
	return nil
}
