package referee

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/jira"
)

const (
	jiraPulse = time.Second
	// jiraRounds is the number of projects that one process serves at once, and roundLength the tickets of one turn.
	jiraRounds  = 3
	roundLength = 50
	pollEvery   = 2 * time.Minute
	// searchLag is how far Jira's search is taken to trail its writes at worst.
	searchLag    = 15 * time.Minute
	longestPause = 5 * time.Minute
	// lockedOutPause lasts until a person ends it.
	lockedOutPause = 100 * 365 * 24 * time.Hour
)

// keepJiraCurrent sends tickets and reads resolutions until stop is called. The due times are in our own tables and
// not in the job queue, which would take an hour to notice a worker that died between two writes.
func (s *Service) keepJiraCurrent(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var rounds errgroup.Group
	rounds.SetLimit(jiraRounds)
	stopPulse := s.repeat(ctx, jiraPulse, func(pulse context.Context) error {
		slugs, err := s.store.ProjectsDueForJira(pulse, s.store.Now().Add(-pollEvery))
		for _, slug := range slugs {
			rounds.TryGo(func() error {
				if err := s.jiraRound(ctx, slug); err != nil && ctx.Err() == nil {
					s.log.WarnContext(ctx, "the work for Jira failed, and will be tried again", "project", slug, "error", err)
				}
				return nil
			})
		}
		return err
	})
	return func() {
		cancel()
		stopPulse()
		_ = rounds.Wait()
	}
}

// round is one turn of work on a project's Jira. Only one is under way at a time, so writes to an issue are serial.
type round struct {
	*Service
	settings models.Jira
	contact  models.JiraContact
	// jira is nil until something needs it.
	jira *jira.Client
}

func (s *Service) jiraRound(ctx context.Context, slug string) error {
	return s.store.AloneWithJira(ctx, slug, func() error {
		r, err := s.beginRound(ctx, slug)
		if err != nil || r.settings.URL == "" || r.contact.PausedUntil.After(s.store.Now()) {
			return err
		}
		err = r.visitDue(ctx)
		if err == nil && s.store.Now().Sub(r.contact.PolledAt) >= pollEvery {
			err = r.poll(ctx)
		}
		return r.end(ctx, err)
	})
}

func (s *Service) beginRound(ctx context.Context, slug string) (*round, error) {
	project, err := s.store.Project(ctx, slug)
	if err != nil {
		return nil, err
	}
	contact, err := s.store.JiraContact(ctx, slug)
	if err == nil && contact.Version != project.Version {
		// The new settings may be the cure.
		contact.Version, contact.Problem, contact.Failures, contact.PausedUntil = project.Version, "", 0, time.Time{}
		if contact.PolledAt.IsZero() {
			contact.PolledAt = s.store.Now()
		}
		err = s.store.WakeWaitingTickets(ctx, slug)
	}
	return &round{Service: s, settings: project.Project.Jira, contact: contact}, err
}

// jiraSettings returns a project's Jira with its secrets.
func (s *Service) jiraSettings(ctx context.Context, slug string) (models.Jira, error) {
	version, sealed, err := s.store.SealedProject(ctx, slug)
	if err != nil {
		return models.Jira{}, err
	}
	if version.Project.Jira.URL == "" {
		return models.Jira{}, models.Errorf(models.ErrConflict, "project %s has no Jira: a lead can add one in its settings", slug)
	}
	project, err := s.key.open(version, sealed)
	return project.Jira, err
}

func (r *round) connect(ctx context.Context) error {
	if r.jira != nil {
		return nil
	}
	settings, err := r.jiraSettings(ctx, r.contact.Project)
	if models.KindOf(err) == models.ErrConflict {
		return &jira.Failure{SiteWide: true, Message: err.Error()}
	}
	if err == nil {
		r.jira, err = jira.Connect(ctx, settings)
	}
	return err
}

// visitDue stops at a failure that would strike the other tickets too.
func (r *round) visitDue(ctx context.Context) error {
	due, err := r.store.DueFilings(ctx, r.contact.Project, roundLength)
	for i := 0; err == nil && i < len(due); i++ {
		err = r.visit(ctx, due[i])
	}
	return err
}

// poll has the issues read again that the search shows to have changed. The search only hints: it may be stale.
func (r *round) poll(ctx context.Context) error {
	began := r.store.Now()
	needed, err := r.store.HasIssues(ctx, r.contact.Project)
	if err != nil {
		return err
	}
	if needed {
		if err := r.connect(ctx); err != nil {
			return err
		}
		// What is older than the sweep has been read directly.
		changed, err := r.jira.Updated(ctx, min(began.Sub(r.contact.PolledAt), sweepEvery)+searchLag)
		if err != nil {
			return err
		}
		for _, issue := range changed {
			if err := r.store.WakeIssueUnlike(ctx, r.contact.Project, issue.ID, issue.Status, issue.Resolution); err != nil {
				return err
			}
		}
	}
	r.contact.PolledAt = began
	return nil
}

// end pauses the project after a failure of Jira's, and returns any other error.
func (r *round) end(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failed, ok := errors.AsType[*jira.Failure](cause)
	switch {
	case ok:
		pause := max(failed.RetryAfter, backoff(r.contact.Failures, longestPause))
		if failed.LockedOut {
			pause = lockedOutPause
		}
		r.countFailure(ctx, r.contact.Project, models.MetricJiraFailures, "")
		if r.contact.Problem != failed.Message {
			r.log.WarnContext(ctx, "tickets are waiting for Jira", "project", r.contact.Project, "why", failed.Message)
		}
		r.contact.Problem, r.contact.Failures, r.contact.PausedUntil = failed.Message, r.contact.Failures+1, r.store.Now().Add(pause)
		cause = nil
	case cause == nil && r.jira != nil:
		r.contact.Problem, r.contact.Failures = "", 0
	}
	return errors.Join(cause, r.store.SaveJiraContact(ctx, r.contact))
}

// backoff doubles from two seconds, and adds up to a quarter so that processes do not return in step.
func backoff(failures int, longest time.Duration) time.Duration {
	pause := min(2*time.Second<<min(failures, 20), longest)
	return pause + rand.N(pause/4)
}
