package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// toRescore is spelled as in the index findings_to_rescore, which serves it.
const toRescore = "(f.state IN ('queued', 'suspect') OR f.state = 'rejected' AND f.reason = 'rule_off')"

// rejectedLately is how long a finding that never reproduced may have been rejected by a mistake in its rule.
const rejectedLately = 7 * 24 * time.Hour

// Rescoring is a request to bring the scores of waiting findings up to date.
type Rescoring struct {
	ID      int64
	Project string
	// Rule is empty for every rule.
	Rule string
	// ChecksChanged adds the findings that were rejected, filed, fixed or dismissed by a check that may now ask something else.
	ChecksChanged bool
}

// HoldSettings returns a project, and keeps a change of it from committing before this transaction does. The
// rescoring that follows the change then sees whatever was judged by the old settings.
func (s *Store) HoldSettings(ctx context.Context, slug string) (models.ProjectVersion, error) {
	if err := s.db.WithContext(ctx).Exec("SELECT FROM projects WHERE slug = ? FOR SHARE", slug).Error; err != nil {
		return models.ProjectVersion{}, fmt.Errorf("holding the settings of %s: %w", slug, err)
	}
	return s.Project(ctx, slug)
}

// RequestRescoring asks for a rule's waiting findings to be rescored, or with no rule for all of a project's.
// A decision needs no call: the database makes its request.
func (s *Store) RequestRescoring(ctx context.Context, project, rule string) error {
	return s.AddRescoring(ctx, Rescoring{Project: project, Rule: rule})
}

// AddRescoring stores a request.
func (s *Store) AddRescoring(ctx context.Context, request Rescoring) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO rescorings (project, rule, checks_changed) VALUES (?, ?, ?)",
		request.Project, plain(request.Rule), request.ChecksChanged).Error
	if err != nil {
		return fmt.Errorf("asking for a rescoring: %w", err)
	}
	return nil
}

// RulesToRescore lists the projects and rules that have requests, the longest waiting first.
func (s *Store) RulesToRescore(ctx context.Context) (requests []Rescoring, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT project, rule FROM rescorings GROUP BY project, rule ORDER BY min(id)").Scan(&requests).Error
	if err != nil {
		return nil, fmt.Errorf("listing rescorings: %w", err)
	}
	return requests, nil
}

// Rescorings returns the unfinished requests for a rule, or with no rule those for the whole project. The widest comes first.
func (s *Store) Rescorings(ctx context.Context, project, rule string) ([]Rescoring, error) {
	var requests []Rescoring
	err := s.db.WithContext(ctx).Raw("SELECT * FROM rescorings WHERE project = ? AND rule = ? ORDER BY checks_changed DESC", project, plain(rule)).
		Scan(&requests).Error
	if err != nil {
		return nil, fmt.Errorf("listing rescorings: %w", err)
	}
	return requests, nil
}

// FinishRescorings removes requests that have been carried out.
func (s *Store) FinishRescorings(ctx context.Context, requests []Rescoring) error {
	ids := make([]int64, len(requests))
	for i, request := range requests {
		ids[i] = request.ID
	}
	err := s.db.WithContext(ctx).Exec("DELETE FROM rescorings WHERE id IN (SELECT value::bigint FROM json_array_elements_text(?))",
		document[[]int64]{ids}).Error
	if err != nil {
		return fmt.Errorf("finishing a rescoring: %w", err)
	}
	return nil
}

// FindingsToRescore returns the IDs of up to limit findings that a request is about, the queue and the newest first.
func (s *Store) FindingsToRescore(ctx context.Context, request Rescoring, limit int) ([]int64, error) {
	db := s.db.WithContext(ctx).Table("findings f").Where("f.project = ?", request.Project)
	if request.ChecksChanged {
		db = db.Where("("+toRescore+` OR f.state IN ('filed', 'fixed', 'dismissed')
			OR f.state = 'rejected' AND f.reason = 'not_reproduced' AND (f.ever_reproduced OR f.judged_at > ?))`, s.Now().Add(-rejectedLately)).
			Order("f.state NOT IN ('queued', 'suspect')")
	} else {
		db = db.Where(toRescore)
	}
	if request.Rule != "" {
		db = db.Where("f.rule = ?", request.Rule)
	}
	var ids []int64
	if err := db.Order("f.state, f.id DESC").Limit(limit).Pluck("f.id", &ids).Error; err != nil {
		return nil, fmt.Errorf("listing the findings to rescore: %w", err)
	}
	return ids, nil
}

// LockFreeFindings is LockFinding for several. It leaves out those that are locked already, so it cannot deadlock.
func (s *Store) LockFreeFindings(ctx context.Context, ids []int64) ([]models.Finding, error) {
	var free []int64
	var rows []wholeFinding
	err := s.db.WithContext(ctx).Raw("SELECT id FROM findings WHERE id IN ? FOR NO KEY UPDATE SKIP LOCKED", ids).Scan(&free).Error
	if err == nil {
		err = s.wholeFindings(ctx).Where("f.id IN ?", free).Order("f.id").Scan(&rows).Error
	}
	if err != nil {
		return nil, fmt.Errorf("locking findings: %w", err)
	}
	return modelsOf(rows), nil
}
