package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"referee/models"
)

func (a *attempt) observeEarly(ctx context.Context, step models.Step) error {
	return a.persist(ctx, step, func(bool) error {
		read, err := a.read(ctx, step.Name)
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
		read, err := a.read(ctx, name)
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
