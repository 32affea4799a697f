package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

const selectContradicted = "EXISTS (SELECT FROM contradictions c WHERE c.finding_id = f.id AND c.settlement = '') AS contradicted"

type contradictionRow struct {
	FindingID, OtherID       int64
	Observation, OtherSource string
	Claim, OtherClaim        document[models.Value]
	Replayed, OtherReplayed  bool
	Settlement               string
	OpenedAt                 time.Time
}

func (r contradictionRow) model() models.Contradiction {
	return models.Contradiction{
		Finding: r.FindingID, Other: r.OtherID, Observation: r.Observation, OtherSource: r.OtherSource,
		Claim: r.Claim.value, OtherClaim: r.OtherClaim.value, Replayed: r.Replayed, OtherReplayed: r.OtherReplayed,
		Settlement: r.Settlement, OpenedAt: r.OpenedAt.UTC(),
	}
}

// AddContradiction opens a locked finding's side of a contradiction about one of its observations.
func (s *Store) AddContradiction(ctx context.Context, finding *models.Finding, other int64, observation string) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO contradictions (finding_id, other_id, observation, claim, opened_at) VALUES (?, ?, ?, ?, ?)",
		finding.ID, other, plain(observation), document[models.Value]{finding.Check.Bundle.Observed[observation]}, s.Now()).Error
	if err != nil {
		return fmt.Errorf("opening a contradiction of finding %d: %w", finding.ID, err)
	}
	finding.Contradicted = true
	return nil
}

// Contradictions returns a finding's side of each of its contradictions, newest first.
func (s *Store) Contradictions(ctx context.Context, finding int64) ([]models.Contradiction, error) {
	var rows []contradictionRow
	err := s.db.WithContext(ctx).Raw(`SELECT c.*, o.claim AS other_claim, o.replayed AS other_replayed, f.source AS other_source
		FROM contradictions c JOIN contradictions o ON (o.finding_id, o.other_id) = (c.other_id, c.finding_id)
		JOIN findings f ON f.id = c.other_id WHERE c.finding_id = ? ORDER BY c.other_id DESC`, finding).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading the contradictions of finding %d: %w", finding, err)
	}
	return modelsOf(rows), nil
}

// SaveContradiction stores whether this side has been replayed, and the settlement of both.
func (s *Store) SaveContradiction(ctx context.Context, c models.Contradiction) error {
	err := s.db.WithContext(ctx).Exec(`UPDATE contradictions SET settlement = ?, replayed = replayed OR (finding_id = ? AND ?)
		WHERE (finding_id, other_id) IN ((?, ?), (?, ?))`,
		plain(c.Settlement), c.Finding, c.Replayed, c.Finding, c.Other, c.Other, c.Finding).Error
	if err != nil {
		return fmt.Errorf("storing a contradiction of finding %d: %w", c.Finding, err)
	}
	return nil
}
