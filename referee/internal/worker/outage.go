package worker

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/arrival"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/judge"
	"referee/referee/score"
)

// Previews that have been taken down stay so, and are asked less often.
const probeInterval, previewProbeInterval = 2 * time.Second, 10 * time.Second

// replayIfReachable makes the attempts of a run, and says what is wrong if the whole site is down. During an outage,
// or while an account that it needs is paused, it opens no browser.
func (s *Service) replayIfReachable(ctx context.Context, project models.ProjectVersion, c judge.Case, options judge.Options) (run models.Run, down string, err error) {
	logins := projects.LoginsOf(s.Store, project)
	paused, err := logins.Obstacle(ctx, c.Check)
	if err != nil {
		return models.Run{}, "", err
	}
	if paused != "" {
		return failedRun(models.CausePaused, paused), "", nil
	}
	site := c.Project.At(c.Check.Site())
	outage, err := s.Store.At(c.Check.Site()).Outage(ctx, project.Slug)
	if err != nil {
		return models.Run{}, "", err
	}
	// The error that makes the outage may be the very bug that a finding is about.
	if outage.Message != "" && !arrival.IsAboutBaseURL(site, c.Check) {
		return failedRun(models.CauseSiteDown, outage.Message), outage.Message, nil
	}
	options.Logins = logins
	if run, err = s.Replayer.Replay(ctx, c, options); err != nil {
		return run, "", err
	}
	// A login or a reset hook is the first to fail on a site that is down, so any error is worth a probe.
	if s.Probe == nil || score.Outcome(run) != models.OutcomeError {
		return run, "", nil
	}
	if failure := s.Probe(ctx, site); failure != nil {
		return failedRun(models.CauseSiteDown, failure.Error()), failure.Error(), nil
	}
	return run, "", nil
}

// endOutages probes the default sites that are down, or else the others, and has the findings of those that are back judged.
func (s *Service) endOutages(defaults bool) tick.Task {
	return tick.ToItsEnd(func(ctx context.Context) error {
		down, err := s.Store.SitesInOutage(ctx, defaults)
		if err != nil {
			return err
		}
		var probes errgroup.Group
		for _, outage := range down {
			probes.Go(func() error { return s.endOutageIfBack(ctx, outage) })
		}
		return probes.Wait()
	})
}

func (s *Service) endOutageIfBack(ctx context.Context, outage models.SiteOutage) error {
	// The probe may have to pass a gate or a proxy.
	project, err := s.Projects.WithSecrets(ctx, outage.Project)
	if err != nil {
		return err
	}
	// An environment that has been removed is not asked. Its findings then say that they cannot be replayed.
	site, known := project.Project.SiteAt(outage.BaseURL)
	if isDown := known && s.Probe(ctx, project.Project.At(site)) != nil; isDown {
		return nil
	}
	return s.Store.InTx(ctx, func(tx *store.Store) error {
		runs, err := tx.At(outage.Site).EndOutage(ctx, outage.Project)
		if err != nil {
			return err
		}
		return lifecycle.EnqueueTries(ctx, tx, outage.Project, time.Time{}, runs...)
	})
}
