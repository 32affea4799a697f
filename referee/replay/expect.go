package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/playwright/matcher"
)

// briefly is how long an expect step is tried before the page has settled. Settling waits for timers of up to a second,
// and so may outwait what the step is about.
const briefly = 1100 * time.Millisecond

// matcherOf is nil for an observation that is no expect.
func matcherOf(observation models.Observation, project models.Project) (*matcher.Matcher, error) {
	if observation.As != models.AsExpect {
		return nil, nil
	}
	read, err := matcher.Parse(observation.Matcher, observation.Selector == "")
	if err != nil {
		return nil, blocked(models.CauseUnusable, "%v", err)
	}
	if read.Name == "toHaveURL" && !read.Expected[0].Regexp {
		if address, err := project.Resolve(read.Expected[0].Text); err == nil {
			if address.Host != "" && address.Path == "" {
				address.Path = "/"
			}
			read.Expected[0].Text = address.String()
		}
	}
	return &read, nil
}

// tryExpect looks once, and returns the obstacle if the step does not hold.
func (a *attempt) tryExpect(ctx context.Context, step models.Step) error {
	how, err := howToRead("", step.Expectation(), a.job.Project)
	if err != nil {
		return err
	}
	found, _, err := runOn[observedItems](ctx, a, step.Selector, "observe", how)
	if err != nil {
		return err
	}
	outcome := found.Items[0].Text
	if outcome == models.AsExpected {
		return nil
	}
	unmet := blocked(models.CauseUnusable, "%s did not hold within %s: it %s", step, seconds(step.Timeout()), outcome)
	if unmet.selector, unmet.passing = step.Selector, true; outcome == models.NoMatch {
		unmet.cause = models.CauseMissing
	}
	return unmet
}

func (a *attempt) expect(ctx context.Context, step models.Step) error {
	if a.expectsMet > 0 {
		a.expectsMet--
		return nil
	}
	waited := false
	err := a.persist(ctx, step, func(again bool) error {
		waited = again
		return a.tryExpect(ctx, step)
	})
	if err != nil {
		return err
	}
	if !waited {
		return nil
	}
	return a.settleAfterAction(ctx)
}

// meetExpectsEarly tries the expect steps that follow an action at once, as Playwright does, and counts those that hold.
func (a *attempt) meetExpectsEarly(ctx context.Context, following []models.Step) {
	a.expectsMet = 0
	for deadline := time.Now().Add(briefly); a.expectsMet < len(following) && following[a.expectsMet].Action == models.ActionExpect; {
		err := a.tryExpect(ctx, following[a.expectsMet])
		stopped, known := stopOf(err)
		switch {
		case err == nil:
			a.expectsMet++
		case !errors.Is(err, errStale) && (!known || !stopped.passing), time.Now().After(deadline):
			return
		case pause(ctx, 25*time.Millisecond) != nil:
			return
		}
	}
}

// metMeanwhile reports whether an expect that fails now held for a moment after the last step.
func (a *attempt) metMeanwhile(name string) bool {
	a.browser.Flush()
	read, err := matcherOf(a.job.Check.Observe[name], a.job.Project)
	if err != nil || !read.MayShowBriefly {
		return false
	}
	return locked(a.watch, func() bool {
		return a.watch.glimpses.appeared[name] || slices.ContainsFunc(a.watch.glimpses.gone, func(notice goneNotice) bool {
			return notice.name == name && slices.Equal(notice.found.texts(), []string{models.AsExpected})
		})
	})
}

// patienceFor is how long the expects that fail in a look are tried again.
func (a *attempt) patienceFor(seen look) (longest time.Duration) {
	if seen.holds() {
		return 0
	}
	for _, name := range a.job.Check.FailedExpects(seen.state.Observed) {
		longest = max(longest, a.job.Check.Observe[name].Timeout())
	}
	return longest
}
