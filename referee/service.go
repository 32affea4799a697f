// Package referee holds the server's use cases, a file each, and the workers that carry them on in the background.
// Callers have already checked that the actor may do what it asks.
package referee

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
	"referee/referee/notify"
)

// Replayer makes the attempts of one run. A judge.Judge is one.
type Replayer interface {
	Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error)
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
	// EvidenceLife is how long rejected and suspect findings keep their evidence. Zero is for ever.
	EvidenceLife time.Duration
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
	evidence  EvidenceStore
	key       Key
	workers   int
	replayer  Replayer
	diagnoser Diagnoser
	probe     func(context.Context, models.Project) error
	publicURL string
	sender    notify.Sender
	log       *slog.Logger

	evidenceLife, drain time.Duration
}

// New makes a service. Nothing is replayed until Work is called.
func New(config Config) (*Service, error) {
	switch {
	case config.Store == nil || config.Evidence == nil || config.Key.aead == nil:
		return nil, errors.New("a service needs a store, a place for evidence and a key")
	case config.Workers < 0:
		return nil, errors.New("the number of workers cannot be negative")
	case config.Workers > 0 && config.Replayer == nil:
		return nil, errors.New("a service with workers needs a replayer")
	}
	return &Service{
		store: config.Store, evidence: config.Evidence, key: config.Key, workers: config.Workers, replayer: config.Replayer,
		evidenceLife: config.EvidenceLife, drain: config.Drain,
		diagnoser: config.Diagnoser,
		probe:     config.Probe,
		sender:    notify.Sender{Mail: config.Mail},
		publicURL: strings.TrimRight(config.PublicURL, "/"), log: cmp.Or(config.Logger, slog.Default()),
	}, nil
}

// PublicURL is where people reach the dashboard, with no slash at its end.
func (s *Service) PublicURL() string { return s.publicURL }

// FindingURL is the address of a finding's page.
func (s *Service) FindingURL(id int64) string {
	return s.publicURL + "/findings/" + strconv.FormatInt(id, 10)
}

// withFinding does work in a transaction that has the finding to itself, and returns the finding as work left it.
// Work ends with tx.SaveFinding if it changed anything. If it files the finding, the ticket gets a diagnosis.
func (s *Service) withFinding(ctx context.Context, id int64, work func(tx *store.Store, finding *models.Finding) error) (models.Finding, error) {
	var finding models.Finding
	err := s.store.InTx(ctx, func(tx *store.Store) (err error) {
		if finding, err = tx.LockFinding(ctx, id); err != nil {
			return err
		}
		filed := finding.Ticket != nil
		if err := work(tx, &finding); err != nil || filed || finding.Ticket == nil {
			return err
		}
		return s.requestDiagnosis(ctx, tx, finding)
	})
	if err != nil {
		return models.Finding{}, err
	}
	return finding, nil
}

// refuseMerged stops what must be done to the finding that this one has joined.
func refuseMerged(finding models.Finding) error {
	if finding.DuplicateOf == nil {
		return nil
	}
	return models.Errorf(models.ErrConflict, "finding %d has been merged into finding %d: use that one", finding.ID, *finding.DuplicateOf)
}
