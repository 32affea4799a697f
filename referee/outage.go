package referee

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
	"referee/referee/score"
)

const probePulse = 2 * time.Second

// replayUnlessDown makes the attempts of a run, and says what is wrong if the whole site is down. During an outage
// it opens no browser.
func (s *Service) replayUnlessDown(ctx context.Context, slug string, c judge.Case, options judge.Options) (run models.Run, down string, err error) {
	outage, err := s.store.Outage(ctx, slug)
	if err != nil {
		return run, "", err
	}
	if down = outage.Message; down == "" {
		run, err = s.replayer.Replay(ctx, c, options)
		// A login or a reset hook is the first to fail on a site that is down, so any error is worth a probe.
		if err != nil || s.probe == nil || score.Outcome(run) != models.OutcomeError {
			return run, "", err
		}
		failure := s.probe(ctx, c.Project)
		if failure == nil {
			return run, "", nil
		}
		down = failure.Error()
	}
	return models.Run{Attempts: []models.Attempt{{Result: models.ResultError, Cause: models.CauseSiteDown, Message: down}}}, down, nil
}

// retryLater has a run that failed on our side tried again: after a pause that grows, or when the site is back.
func retryLater(ctx context.Context, tx *store.Store, project string, run models.FindingRun, down string) error {
	if down != "" {
		return tx.BeginOutage(ctx, project, down)
	}
	return enqueueTry(ctx, tx, run, tx.Now().Add(min(firstRetry<<min(run.Failures-1, 10), longestRetry)))
}

// endOutages probes the sites that are down, and has the findings of those that are back judged.
func (s *Service) endOutages(ctx context.Context) error {
	if s.probe == nil {
		return nil
	}
	projects, err := s.store.ProjectsInOutage(ctx)
	if err != nil {
		return err
	}
	var probes errgroup.Group
	for _, project := range projects {
		probes.Go(func() error {
			if back := s.probe(ctx, project.Project) == nil; !back {
				return nil
			}
			return s.endOutage(ctx, project.Slug)
		})
	}
	return probes.Wait()
}

func (s *Service) endOutage(ctx context.Context, project string) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		runs, err := tx.EndOutage(ctx, project)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if err := enqueueTry(ctx, tx, run, time.Time{}); err != nil {
				return err
			}
		}
		return nil
	})
}
