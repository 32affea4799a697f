package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// toRescore is spelled as in the index findings_to_rescore, which serves it.
const toRescore = "(f.state IN ('queued', 'suspect') OR f.state = 'rejected' AND f.reason = 'rule_off')"

// Rescoring is a request to bring the scores of waiting findings up to date.
type Rescoring struct {
	ID      int64
	Project string
	// Rule is empty for every rule.
	Rule string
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
	if err := s.db.WithContext(ctx).Exec("INSERT INTO rescorings (project, rule) VALUES (?, ?)", project, plain(rule)).Error; err != nil {
		return fmt.Errorf("asking for a rescoring: %w", err)
	}
	return nil
}

// TakeRescorings returns the requests for one rule of one project, if there are any, and keeps them from other takers
// for a term. Only FinishRescorings removes them.
func (s *Store) TakeRescorings(ctx context.Context, term time.Duration) ([]Rescoring, error) {
	var requests []Rescoring
	err := s.db.WithContext(ctx).Raw(`UPDATE rescorings SET held_until = now() + make_interval(secs => ?) WHERE id IN (
			SELECT id FROM rescorings WHERE held_until <= now()
				AND (project, rule) = (SELECT project, rule FROM rescorings WHERE held_until <= now() ORDER BY id LIMIT 1)
			FOR UPDATE SKIP LOCKED)
		RETURNING id, project, rule`, term.Seconds()).Scan(&requests).Error
	if err != nil {
		return nil, fmt.Errorf("taking a rescoring: %w", err)
	}
	return requests, nil
}

// Rescorings returns the unfinished requests for a rule, or with no rule those for the whole project.
func (s *Store) Rescorings(ctx context.Context, project, rule string) ([]Rescoring, error) {
	var requests []Rescoring
	err := s.db.WithContext(ctx).Raw("SELECT id, project, rule FROM rescorings WHERE project = ? AND rule = ?", project, plain(rule)).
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
	db := s.db.WithContext(ctx).Table("findings f").Where("f.project = ? AND "+toRescore, request.Project)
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
