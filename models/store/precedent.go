package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

const selectPrecedents = `SELECT d.id, d.finding_id, f.title, f.path, d.choice, d.note, d.decided_by AS by, d.decided_at AS at,
	d.undone_at IS NOT NULL AS undone FROM decisions d JOIN findings f ON f.id = d.finding_id WHERE d.project = ?`

// SimilarDecisions returns standing decisions on other findings of a finding's rule. Of the rule's latest 200, those
// about the same page come first, and then the newest.
func (s *Store) SimilarDecisions(ctx context.Context, finding models.Finding, limit int) ([]models.Precedent, error) {
	return s.precedents(ctx, `SELECT * FROM (`+selectPrecedents+` AND d.rule = ? AND d.undone_at IS NULL AND d.finding_id <> ?
		ORDER BY d.id DESC LIMIT 200) latest ORDER BY path = ? DESC, id DESC LIMIT ?`,
		finding.Project, plain(finding.Rule), finding.ID, columnsOf(finding).Path, limit)
}

// CountedDecisions returns the newest of the decisions that were on the record of a finding's rule at a time.
func (s *Store) CountedDecisions(ctx context.Context, finding models.Finding, at time.Time, limit int) ([]models.Precedent, error) {
	return s.precedents(ctx, selectPrecedents+` AND d.counts_for_rule
		AND (d.rule = ? AND d.condition = ? OR d.source_rule = ? AND d.source_rule <> '')
		AND d.decided_at <= ? AND (d.undone_at IS NULL OR d.undone_at > ?) ORDER BY d.id DESC LIMIT ?`,
		finding.Project, plain(finding.Rule), plain(finding.Check.Rule.RecordedCondition()), plain(finding.Rule), at, at, limit)
}

func (s *Store) precedents(ctx context.Context, query string, arguments ...any) ([]models.Precedent, error) {
	var precedents []models.Precedent
	if err := s.db.WithContext(ctx).Raw(query, arguments...).Scan(&precedents).Error; err != nil {
		return nil, fmt.Errorf("reading the decisions on a rule: %w", err)
	}
	return precedents, nil
}
