package store

import (
	"context"
	"fmt"

	"referee/models"
)

const (
	fromStanding = " FROM decisions WHERE project = ? AND undone_at IS NULL"
	ofRecord     = "rule = ? AND md5(condition) = md5(?)"
)

// LockRecord reads a rule's record, and holds back decisions on the rule until the transaction ends.
// Lock the finding first.
func (s *Store) LockRecord(ctx context.Context, project string, rule models.Rule) (models.Record, error) {
	if err := s.lockName(ctx, "rule", project, rule.ID); err != nil {
		return models.Record{}, err
	}
	return s.Record(ctx, project, rule)
}

// Record returns the tally of the standing decisions that count for a rule with this condition.
func (s *Store) Record(ctx context.Context, project string, rule models.Rule) (models.Record, error) {
	var record models.Record
	err := s.db.WithContext(ctx).Raw("SELECT confirmed, false_positive, wont_fix FROM rule_records WHERE project = ? AND "+ofRecord,
		plain(project), plain(rule.ID), plain(rule.RecordedCondition())).Scan(&record).Error
	if err != nil {
		return models.Record{}, fmt.Errorf("reading the record of a rule: %w", err)
	}
	return record, nil
}

// Records returns, by rule ID, the record of each condition that has decisions, the last decided first.
func (s *Store) Records(ctx context.Context, project string) (map[string][]models.ConditionRecord, error) {
	var rows []struct {
		Rule string
		models.ConditionRecord
	}
	err := s.db.WithContext(ctx).Raw(`SELECT * FROM rule_records WHERE project = ? AND confirmed + false_positive + wont_fix > 0
		ORDER BY last_decided_at DESC`, plain(project)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading the records of rules: %w", err)
	}
	records := map[string][]models.ConditionRecord{}
	for _, row := range rows {
		row.LastDecidedAt = row.LastDecidedAt.UTC()
		records[row.Rule] = append(records[row.Rule], row.ConditionRecord)
	}
	return records, nil
}

// AgentRules returns the IDs of the agent:SOURCE rules that a project's findings were judged by, in order.
func (s *Store) AgentRules(ctx context.Context, project string) ([]string, error) {
	var ids []string
	// DISTINCT would read every finding. This hops through the index from one rule to the next.
	err := s.db.WithContext(ctx).Raw(`WITH RECURSIVE seen (rule) AS (
			SELECT ''::text
			UNION ALL
			SELECT (SELECT min(rule) FROM findings WHERE project = ? AND oracle = 'agent' AND rule > seen.rule) FROM seen WHERE rule IS NOT NULL
		) SELECT rule FROM seen WHERE rule <> '' ORDER BY rule`, plain(project)).Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("listing the rules of agents: %w", err)
	}
	return ids, nil
}

// RulesInUse returns the IDs of the rules that a project has had findings of.
func (s *Store) RulesInUse(ctx context.Context, project string) ([]string, error) {
	var ids []string
	if err := s.db.WithContext(ctx).Raw("SELECT DISTINCT rule FROM finding_counts WHERE project = ? ORDER BY rule", plain(project)).Scan(&ids).Error; err != nil {
		return nil, fmt.Errorf("listing the rules in use: %w", err)
	}
	return ids, nil
}
