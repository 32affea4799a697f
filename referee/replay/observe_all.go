package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"referee/models"
)

func (a *attempt) observeEarly(ctx context.Context, step models.Step) error {
	// The answer to a message may still be on its way.
	if a.calm.socketWritten {
		if err := pause(ctx, time.Until(a.stepEnded.Add(watchSocket))); err != nil {
			return err
		}
	}
	return a.persist(ctx, step, func(bool) error {
		read, err := a.readWhole(ctx, step.Name)
		if err == nil {
			a.early[step.Name] = read
		}
		return err
	})
}

// readRemaining returns every observation that can be read, and what is in the way of the first that cannot.
func (a *attempt) readRemaining(ctx context.Context) (readings map[string]reading, obstacle, err error) {
	readings = maps.Clone(a.early)
	for _, name := range slices.Sorted(maps.Keys(a.job.Check.Observe)) {
		if _, done := readings[name]; done {
			continue
		}
		read, err := a.readWhole(ctx, name)
		if stopped, known := stopOf(err); known && stopped.selector != "" {
			obstacle = cmp.Or(obstacle, err)
		} else if err != nil {
			return nil, nil, err
		} else {
			readings[name] = read
		}
	}
	return readings, obstacle, nil
}

// readWhole is read, with what the page has shown since the last step began where the observation asks for that.
func (a *attempt) readWhole(ctx context.Context, name string) (reading, error) {
	read, err := a.read(ctx, name)
	if err != nil {
		return reading{}, err
	}
	if a.job.Check.Observe[name].As == models.AsAppeared {
		read.value, err = a.everVisible(name, read)
	}
	if a.job.Check.Observe[name].As == models.AsExpect && read.value.Text != models.AsExpected && a.metMeanwhile(name) {
		read.value = models.Text(models.AsExpected)
	}
	return read, err
}

// unreadSelectors lists those of the observations that no step has read.
func (a *attempt) unreadSelectors() (selectors []string) {
	for name, observation := range a.job.Check.Observe {
		if _, done := a.early[name]; !done && observation.Selector != "" {
			selectors = append(selectors, observation.Selector)
		}
	}
	return selectors
}
