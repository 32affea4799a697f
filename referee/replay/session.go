package replay

import (
	"context"
	"errors"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
)

// Driver gives a survey its steps as it goes.
type Driver struct {
	Drive func(context.Context, *Session) error
	// ReadOnly refuses the writes that input sets off.
	ReadOnly bool
}

// Session is a survey that is given its steps as it goes, in one browser context. It lasts no longer than any attempt.
type Session struct {
	attempt *attempt
	// refusedWrites counts those that earlier steps were told of.
	refusedWrites int
}

// Do does some steps, or none, and returns the page with what has happened since the first of them. A step that is
// blocked leaves the session usable. An error ends it, and is to be returned from the job's Drive.
func (s *Session) Do(ctx context.Context, steps ...models.Step) (Recording, error) {
	a, first := s.attempt, len(s.attempt.steps)
	a.beginAnew(steps)
	step, err := s.doSteps(ctx, first)
	if stopped, known := stopOf(err); err != nil && (!known || stopped.result != models.ResultBlocked || ctx.Err() != nil) {
		return Recording{}, err
	}
	last, unseen := a.lookOnceSettled(ctx)
	if _, known := stopOf(unseen); unseen != nil && (!known || ctx.Err() != nil) {
		return Recording{}, unseen
	}
	if err == nil {
		err = unseen
	}
	result := a.resultOf(last, step, err)
	if result.Result == models.ResultError {
		return Recording{}, failed(result.Cause, "%s", result.Message)
	}
	all := result.RefusedWrites
	result.RefusedWrites, s.refusedWrites = all[min(s.refusedWrites, len(all)):], len(all)
	return Recording{Attempt: result, Links: a.links, Inventory: a.inventory}, nil
}

// doSteps returns the number, among the new steps, of the one that was stopped.
func (s *Session) doSteps(ctx context.Context, first int) (stoppedAt int, err error) {
	a := s.attempt
	for i, step := range a.job.Check.Bundle.Steps[first:] {
		// Opening a page may write, as it does in any survey.
		end := func() {}
		if step.Action.Navigates() {
			end = a.visitor.proxy.AllowWrites()
		}
		err := a.recordStep(ctx, first+i)
		if end(); err != nil {
			return i + 1, err
		}
	}
	return 0, nil
}

// beginAnew forgets what earlier steps brought about, and takes in the next ones in place of any that were never done.
func (a *attempt) beginAnew(steps []models.Step) {
	a.written.Bundle.Steps = slices.Concat(a.written.Bundle.Steps[:len(a.steps)], steps)
	a.job.Check = a.written
	a.action, a.fields, a.brokenImages, a.faultsIn = action{}, fields{}, nil, nil
	a.links, a.inventory = nil, inventory.Page{}
	a.watch.update(func() { a.watch.journal, a.watch.current.strayed = journal{}, "" })
}

// lookOnceSettled looks again for as long as one document takes the place of another.
func (a *attempt) lookOnceSettled(ctx context.Context) (look, error) {
	for {
		last, err := a.lookAtPage(ctx)
		if !errors.Is(err, errStale) {
			return last, err
		}
		if err := pause(ctx, lookInterval); err != nil {
			return last, err
		}
	}
}
