package store

import (
	"context"
	"fmt"

	"referee/models"
)

const (
	selectRecord = `count(*) FILTER (WHERE choice = 'approve') AS confirmed,
		count(*) FILTER (WHERE choice = 'false_positive') AS false_positive,
		count(*) FILTER (WHERE choice = 'wont_fix') AS wont_fix`
	fromStanding = " FROM decisions WHERE project = ? AND undone_at IS NULL"
)

// LockRecord reads a rule's record, and holds back decisions on the rule until the transaction ends.
// Lock the finding first.
func (s *Store) LockRecord(ctx context.Context, project, rule string) (models.Record, error) {
	if err := s.lockName(ctx, "rule", project, rule); err != nil {
		return models.Record{}, err
	}
	return s.Record(ctx, project, rule)
}

// Record counts the standing decisions that count for a rule.
func (s *Store) Record(ctx context.Context, project, rule string) (models.Record, error) {
	var record models.Record
	err := s.db.WithContext(ctx).Raw("SELECT "+selectRecord+fromStanding+" AND counts_for_rule AND rule = ?", plain(project), plain(rule)).
		Scan(&record).Error
	if err != nil {
		return models.Record{}, fmt.Errorf("reading the record of a rule: %w", err)
	}
	return record, nil
}

// Records returns the records of a project's rules by their IDs. A rule with no decision is left out.
func (s *Store) Records(ctx context.Context, project string) (map[string]models.Record, error) {
	var rows []struct {
		Rule string
		models.Record
	}
	err := s.db.WithContext(ctx).Raw("SELECT rule, "+selectRecord+fromStanding+" AND counts_for_rule GROUP BY rule", plain(project)).
		Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading the records of rules: %w", err)
	}
	records := make(map[string]models.Record, len(rows))
	for _, row := range rows {
		records[row.Rule] = row.Record
	}
	return records, nil
}

// SourceRecords returns the record of each source that has one, by name.
func (s *Store) SourceRecords(ctx context.Context, project string) ([]models.SourceRecord, error) {
	var records []models.SourceRecord
	err := s.db.WithContext(ctx).Raw("SELECT source, "+selectRecord+fromStanding+" GROUP BY source ORDER BY source", plain(project)).
		Scan(&records).Error
	if err != nil {
		return nil, fmt.Errorf("reading the records of sources: %w", err)
	}
	return records, nil
}

// AgentRules returns the IDs of the agent:SOURCE rules that a project's findings were judged by, in order.
func (s *Store) AgentRules(ctx context.Context, project string) ([]string, error) {
	var ids []string
	err := s.db.WithContext(ctx).Raw("SELECT DISTINCT rule FROM findings WHERE project = ? AND oracle = 'agent' ORDER BY rule", plain(project)).
		Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("listing the rules of agents: %w", err)
	}
	return ids, nil
}
