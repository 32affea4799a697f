package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"referee/models"
)

// findingColumns is a row of the findings table.
type findingColumns struct {
	ID                         int64
	Project                    string
	Environment                string
	BaseURL                    string
	Compared                   models.BaselineResult
	State                      models.State
	DuplicateOf                *int64
	KeptApart                  bool
	EverReproduced             bool
	Regressed                  bool
	CreatedAt                  time.Time
	JudgedAt                   *time.Time
	FixedAt                    *time.Time
	Sightings                  document[[]models.Sighting]
	Bug                        document[*models.Bug]
	Recheck                    document[*models.Recheck]
	BoundCheck                 document[models.Check]
	Verdict                    document[models.Verdict]
	Title                      string
	Source                     string
	Rule                       string
	Oracle                     models.Oracle
	Route                      models.Route
	Reason                     models.Reason
	Outcome                    models.Outcome
	Grade                      models.Grade
	Critical                   bool
	SpotCheck                  bool
	SpotTurn                   int
	K, N                       int
	Marks                      models.Marks
	Score                      float64
	RulePrecision              float64
	PrecisionFrom, PrecisionTo float64
	Seen                       string
	Path                       string
	Screenshot                 string
}

func columnsOf(f models.Finding) findingColumns {
	row := findingColumns{
		ID: f.ID, Project: f.Project, State: f.State, DuplicateOf: f.DuplicateOf, EverReproduced: f.EverReproduced, Regressed: f.Regressed,
		Environment: f.Check.Site().Name(), BaseURL: f.Check.Site().BaseURL, Compared: f.Compared(),
		CreatedAt: f.CreatedAt, BoundCheck: document[models.Check]{f.Check}, Verdict: document[models.Verdict]{f.Verdict},
		Title: brief(f.Title), Source: brief(f.Check.Bundle.Source), Rule: plain(f.Rule), Oracle: f.Check.Rule.Oracle,
		Route: f.Route, Reason: f.Reason, Outcome: f.Outcome, Grade: f.Grade, Critical: f.Critical,
		SpotCheck: f.SpotCheck, SpotTurn: f.SpotTurn, KeptApart: f.KeptApart,
		K: f.K, N: f.N, Marks: f.Marks(), Score: f.Score.Value, RulePrecision: f.Score.Precision, Seen: brief(f.Seen),
		Sightings: document[[]models.Sighting]{f.Sightings}, Recheck: document[*models.Recheck]{f.Recheck}, Bug: document[*models.Bug]{f.Bug},
	}
	row.PrecisionFrom, row.PrecisionTo = f.SteadyPrecisions()
	if !f.FixedAt.IsZero() {
		row.FixedAt = &f.FixedAt
	}
	if !f.JudgedAt.IsZero() {
		row.JudgedAt = &f.JudgedAt
	}
	if f.Code != nil {
		row.Path = brief(f.Code.Place())
	}
	if shown := f.Shown(); shown >= 0 {
		row.Path = brief(models.PathOf(f.Attempts[shown].URL))
		row.Seen = brief(cmp.Or(f.Seen, f.Attempts[shown].Message))
		row.Screenshot = f.Attempts[shown].Evidence.Screenshot
	}
	return row
}

// SaveFinding is the one way in which a finding is created or changed: it derives the state, writes the row, adds the
// event to the history and tells the watchers. A new finding gets its ID. Call it in a transaction, and for a finding
// that exists, after LockFinding.
func (s *Store) SaveFinding(ctx context.Context, finding *models.Finding, event models.Event) (err error) {
	finding.State = finding.Standing()
	if err := s.markSpotCheck(ctx, finding); err != nil {
		return err
	}
	table := s.db.WithContext(ctx).Table("findings")
	if finding.ID == 0 {
		finding.CreatedAt = s.Now()
		row := columnsOf(*finding)
		err = table.Create(&row).Error
		finding.ID = row.ID
	} else {
		row := columnsOf(*finding)
		err = table.Select("*").Omit("id").Updates(&row).Error
	}
	if err != nil {
		return fmt.Errorf("storing a finding: %w", err)
	}
	// A score that only drifts with its rule's precision is not worth a line, and comes with no event.
	if event.Kind != "" {
		if err := s.addEvent(ctx, *finding, event); err != nil {
			return err
		}
	}
	return s.announce(ctx, Interest{Project: finding.Project, Finding: finding.ID})
}

// LockFinding reads a finding, and keeps others from changing it until the transaction ends.
func (s *Store) LockFinding(ctx context.Context, id int64) (models.Finding, error) {
	if _, err := s.transaction(); err != nil {
		return models.Finding{}, fmt.Errorf("locking finding %d: %w", id, err)
	}
	// Two statements, so that the read sees the decision and the ticket of whoever held the lock before.
	if err := s.db.WithContext(ctx).Exec("SELECT FROM findings WHERE id = ? FOR NO KEY UPDATE", id).Error; err != nil {
		return models.Finding{}, fmt.Errorf("locking finding %d: %w", id, err)
	}
	return s.Finding(ctx, id)
}
