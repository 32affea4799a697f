// Package filing takes a filed finding's ticket to the project's tracker, once whatever fails, and brings back what
// people do with the issue there.
package filing

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/artifacts"
	"referee/referee/internal/lease"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/internal/tracker"
	"referee/referee/internal/tracker/adapters"
	"referee/referee/internal/triage"
)

const (
	syncInterval = time.Second
	// One process syncs projectsAtOnce projects, and ticketsAtOnce tickets of each before it looks at the others.
	projectsAtOnce = 3
	ticketsAtOnce  = 50
	pollEvery      = 2 * time.Minute
	// searchLag is how far a tracker's search is taken to trail its writes at worst.
	searchLag    = 15 * time.Minute
	longestPause = 5 * time.Minute
	// lockedOutPause lasts until a person ends it.
	lockedOutPause = 100 * 365 * 24 * time.Hour
)

// Service keeps tickets and their issues in step.
type Service struct {
	Store     *store.Store
	Findings  lifecycle.Writer
	Triage    *triage.Service
	Projects  *projects.Service
	Artifacts *artifacts.Service
	Leases    lease.Keeper
	PublicURL string
	Log       *slog.Logger
}

// Start sends tickets and reads resolutions until stop is called. The due times are in our own tables and not in the
// job queue, since each write to a tracker is announced there first.
func (s *Service) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var syncs errgroup.Group
	syncs.SetLimit(projectsAtOnce)
	stopLooking := tick.Repeat(ctx, s.Log, syncInterval, tick.ToItsEnd(func(looking context.Context) error {
		slugs, err := s.Store.ProjectsDueForJira(looking, s.Store.Now().Add(-pollEvery))
		for _, slug := range slugs {
			syncs.TryGo(func() error {
				if err := s.Sync(ctx, slug); err != nil && ctx.Err() == nil {
					s.Log.WarnContext(ctx, "the work for a tracker failed, and will be tried again", "project", slug, "error", err)
				}
				return nil
			})
		}
		return err
	}))
	return func() {
		cancel()
		stopLooking()
		_ = syncs.Wait()
	}
}

// projectSync is one stretch of work on a project's tracker. Only one is under way at a time, so writes to an issue are serial.
type projectSync struct {
	*Service
	tracker tracker.Tracker
	contact models.JiraContact
	// client is nil until something needs it.
	client tracker.Client
}

// Sync does what is due for a project's tracker, unless another process is at it.
func (s *Service) Sync(ctx context.Context, slug string) error {
	_, err := s.Leases.Try(ctx, "tracker\n"+slug, func(ctx context.Context) error {
		p, err := s.beginSync(ctx, slug)
		if err != nil {
			return err
		}
		if p.tracker == nil || p.contact.PausedUntil.After(s.Store.Now()) {
			return nil
		}
		return p.end(ctx, p.work(ctx))
	})
	return err
}

func (s *Service) beginSync(ctx context.Context, slug string) (*projectSync, error) {
	project, err := s.Store.Project(ctx, slug)
	if err != nil {
		return nil, err
	}
	contact, err := s.Store.JiraContact(ctx, slug)
	if err != nil {
		return nil, err
	}
	if contact.Version != project.Version {
		// The new settings may be the cure.
		contact.Version, contact.Problem, contact.Failures, contact.PausedUntil = project.Version, "", 0, time.Time{}
		contact.PolledAt = cmp.Or(contact.PolledAt.UTC(), s.Store.Now())
		err = s.Store.WakeWaitingTickets(ctx, slug)
	}
	return &projectSync{Service: s, tracker: adapters.For(project.Project), contact: contact}, err
}

// trackerOf returns a project's tracker with its secrets.
func (s *Service) trackerOf(ctx context.Context, slug string) (tracker.Tracker, error) {
	project, err := s.Projects.WithSecrets(ctx, slug)
	if err != nil {
		return nil, err
	}
	found := adapters.For(project.Project)
	if found == nil {
		return nil, models.Errorf(models.ErrConflict, "project %s has no tracker: a lead can add one in its settings", slug)
	}
	return found, nil
}

func (p *projectSync) connect(ctx context.Context) error {
	if p.client != nil {
		return nil
	}
	withSecrets, err := p.trackerOf(ctx, p.contact.Project)
	if models.KindOf(err) == models.ErrConflict {
		return &tracker.Error{SiteWide: true, Message: err.Error()}
	}
	if err != nil {
		return err
	}
	p.client, err = withSecrets.Connect(ctx)
	return err
}

// work stops at a failure that would strike the other tickets too.
func (p *projectSync) work(ctx context.Context) error {
	due, err := p.Store.DueFilings(ctx, p.contact.Project, ticketsAtOnce)
	if err != nil {
		return err
	}
	for _, id := range due {
		if err := p.syncTicket(ctx, id); err != nil {
			return err
		}
	}
	if p.Store.Now().Sub(p.contact.PolledAt) < pollEvery {
		return nil
	}
	return p.poll(ctx)
}

// poll has the issues read again that the search shows to have changed. The search only hints: it may be stale.
func (p *projectSync) poll(ctx context.Context) error {
	began := p.Store.Now()
	needed, err := p.Store.HasIssues(ctx, p.contact.Project)
	if err != nil {
		return err
	}
	if needed {
		if err := p.connect(ctx); err != nil {
			return err
		}
		// What is older than the sweep has been read directly.
		changed, err := p.client.ChangedSince(ctx, min(began.Sub(p.contact.PolledAt), sweepEvery)+searchLag)
		if err != nil {
			return err
		}
		for _, issue := range changed {
			if err := p.Store.WakeIssueUnlike(ctx, p.contact.Project, issue.ID, issue.Status, issue.Resolution); err != nil {
				return err
			}
		}
	}
	p.contact.PolledAt = began
	return nil
}

// end pauses the project after a failure of the tracker's, and returns any other error.
func (p *projectSync) end(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch failed, ok := tracker.ErrorOf(cause); {
	case ok:
		pause := max(failed.RetryAfter, tick.Backoff(p.contact.Failures, longestPause))
		if failed.LockedOut {
			pause = lockedOutPause
		}
		lifecycle.CountFailure(ctx, p.Store, p.Log, p.contact.Project, models.MetricJiraFailures, "")
		if p.contact.Problem != failed.Message {
			p.Log.WarnContext(ctx, "tickets are waiting for "+p.tracker.Name(), "project", p.contact.Project, "why", failed.Message)
		}
		p.contact.Problem, p.contact.Failures, p.contact.PausedUntil = failed.Message, p.contact.Failures+1, p.Store.Now().Add(pause)
		cause = nil
	case cause == nil && p.client != nil:
		p.contact.Problem, p.contact.Failures = "", 0
	}
	return errors.Join(cause, p.Store.SaveJiraContact(ctx, p.contact))
}
