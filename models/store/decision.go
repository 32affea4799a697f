package store

import (
	"context"
	"fmt"

	"referee/models"
)

// AddDecision makes a decision the standing one of a locked finding.
func (s *Store) AddDecision(ctx context.Context, finding *models.Finding, decision models.Decision) error {
	decision.Note, decision.By, decision.At = plain(decision.Note), plain(decision.By), s.Now()
	err := s.db.WithContext(ctx).Exec(`INSERT INTO decisions
		(finding_id, project, rule, source, choice, cause, note, counts_for_rule, decided_by, user_id, origin, decided_at, condition, selectors, source_rule)
		SELECT id, project, rule, source, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM findings WHERE id = ?`,
		decision.Choice, decision.Cause, decision.Note, decision.CountsForRule, decision.By, decision.UserID, decision.Origin, decision.At,
		plain(finding.Check.Rule.RecordedCondition()), selectorsKey(finding.Check.Bundle.Observe), plain(finding.Check.SourceRule()), finding.ID).Error
	if err != nil {
		return fmt.Errorf("storing the decision on finding %d: %w", finding.ID, err)
	}
	finding.Decision = &decision
	return s.rememberDecision(ctx, *finding)
}

// UndoDecision withdraws the standing decision of a locked finding. Its row is kept, and counts no more.
func (s *Store) UndoDecision(ctx context.Context, finding *models.Finding) error {
	err := s.db.WithContext(ctx).Exec("UPDATE decisions SET undone_at = ? WHERE finding_id = ? AND undone_at IS NULL", s.Now(), finding.ID).Error
	if err != nil {
		return fmt.Errorf("undoing the decision on finding %d: %w", finding.ID, err)
	}
	finding.Decision = nil
	return s.rememberDecision(ctx, *finding)
}

// CountDecisionForRule puts the standing decision of a locked finding on its rule's record.
func (s *Store) CountDecisionForRule(ctx context.Context, finding *models.Finding) error {
	return s.SetDecisionVote(ctx, finding, true)
}

// SetDecisionVote says whether the standing decision of a locked finding is on its rule's record.
func (s *Store) SetDecisionVote(ctx context.Context, finding *models.Finding, counts bool) error {
	err := s.db.WithContext(ctx).Exec("UPDATE decisions SET counts_for_rule = ? WHERE finding_id = ? AND undone_at IS NULL", counts, finding.ID).Error
	if err != nil {
		return fmt.Errorf("counting the decision on finding %d: %w", finding.ID, err)
	}
	finding.Decision.CountsForRule = counts
	return nil
}
