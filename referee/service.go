// Package referee is the front of the server's use cases and of its background work. The work itself is done in the
// packages below internal/, which docs/architecture.md walks through. Callers have already checked that the actor may
// do what it asks.
package referee

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/alerts"
	"referee/referee/internal/artifacts"
	"referee/referee/internal/filing"
	"referee/referee/internal/lease"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/triage"
	"referee/referee/internal/worker"
	"referee/referee/judge"
	"referee/referee/notify"
	"referee/referee/scan"
)

// Replayer makes the attempts of one run. A judge.Judge is one. One that is also a scan.Browser makes the scans.
type Replayer interface {
	Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error)
}

// Diagnoser finds the shortest steps of a finding, and what it depends on. A judge.Judge is one.
type Diagnoser interface {
	Diagnose(ctx context.Context, c judge.Case, run models.Run, budget judge.Budget) (models.Diagnosis, error)
}

// EvidenceStore keeps files by keys that are paths with slashes.
type EvidenceStore interface {
	Put(ctx context.Context, key string, content []byte) error
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// Remove deletes everything below a prefix.
	Remove(ctx context.Context, prefix string) error
}

// Config is what a Service works with.
type Config struct {
	Store    *store.Store
	Evidence EvidenceStore
	// Key encrypts the secrets of projects. Every process on one database needs the same one.
	Key Key
	// EvidenceLife is how long evidence is kept once no open bug rests on it. Zero is for ever.
	EvidenceLife time.Duration
	// TokenBacklog is how many findings of one token may wait for their first verdict. Zero is no limit.
	TokenBacklog int
	// Workers is the number of each project's findings that this process replays at once. With none it needs no Replayer.
	Workers  int
	Replayer Replayer
	// Drain is how long the replays under way may go on once the work is told to end.
	Drain time.Duration
	// Diagnoser makes the further replays for a ticket. Without one, this process makes none.
	Diagnoser Diagnoser
	// Probe returns an error if a project's whole site is down. Without it, an outage is a failed replay like any other.
	Probe func(context.Context, models.Project) error
	// PublicURL is where people reach the dashboard. Tickets link to it.
	PublicURL string
	// Mail takes the alerts that go by e-mail. Without it, they wait.
	Mail notify.MailServer
	// Logger hears of trouble in the background. The default is slog's.
	Logger *slog.Logger
}

// Service carries out the use cases. It is safe for concurrent use, also beside other processes.
type Service struct {
	store     *store.Store
	publicURL string
	projects  *projects.Service
	artifacts *artifacts.Service
	alerts    *alerts.Service
	triage    *triage.Service
	filing    *filing.Service
	worker    *worker.Service
}

// New makes a service. Nothing is replayed until Work is called.
func New(config Config) (*Service, error) {
	switch {
	case config.Store == nil || config.Evidence == nil || config.Key == Key{}:
		return nil, errors.New("a service needs a store, a place for evidence and a key")
	case config.Workers < 0:
		return nil, errors.New("the number of workers cannot be negative")
	case config.Workers > 0 && config.Replayer == nil:
		return nil, errors.New("a service with workers needs a replayer")
	}
	db, log := config.Store, cmp.Or(config.Logger, slog.Default())
	// A process without workers cannot know what the others can do.
	findings := lifecycle.Writer{Store: db, Diagnose: config.Workers == 0 || config.Diagnoser != nil}
	leases := lease.Keeper{Store: db, Log: log}
	browser, _ := config.Replayer.(scan.Browser)

	s := &Service{store: db, publicURL: strings.TrimRight(config.PublicURL, "/")}
	s.projects = &projects.Service{Store: db, Key: config.Key.key}
	s.artifacts = &artifacts.Service{Files: config.Evidence, Findings: findings, Life: config.EvidenceLife, Log: log}
	s.alerts = &alerts.Service{Store: db, Key: config.Key.key, Sender: notify.Sender{Mail: config.Mail}, PublicURL: s.publicURL, Log: log}
	s.triage = &triage.Service{Store: db, Findings: findings, Projects: s.projects, Artifacts: s.artifacts, Leases: leases, Log: log, TokenBacklog: config.TokenBacklog}
	s.filing = &filing.Service{
		Store: db, Findings: findings, Triage: s.triage, Projects: s.projects, Artifacts: s.artifacts, Leases: leases, PublicURL: s.publicURL, Log: log,
	}
	s.worker = &worker.Service{
		Store: db, Triage: s.triage, Findings: findings, Projects: s.projects, Artifacts: s.artifacts, Leases: leases, Log: log,
		Workers: config.Workers, Replayer: config.Replayer, Diagnoser: config.Diagnoser, Browser: browser, Probe: config.Probe, Drain: config.Drain,
	}
	return s, nil
}

// PublicURL is where people reach the dashboard, with no slash at its end.
func (s *Service) PublicURL() string { return s.publicURL }

// FindingURL is the address of a finding's page.
func (s *Service) FindingURL(id int64) string { return s.publicURL + models.FindingPath(id) }
