package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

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
	// Moved is set once the routes are right, and only the stored numbers are behind. Due is false while those can wait.
	Moved, Due bool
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

// RulesToRescore lists the projects and rules whose requests are due, the longest waiting first.
func (s *Store) RulesToRescore(ctx context.Context) (requests []Rescoring, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT project, rule FROM rescorings WHERE NOT moved OR held_until <= ? GROUP BY project, rule ORDER BY min(id)", s.databaseTime(0)).Scan(&requests).Error
	if err != nil {
		return nil, fmt.Errorf("listing rescorings: %w", err)
	}
	return requests, nil
}

// Rescorings returns the unfinished requests for a rule, or with no rule those for the whole project. The widest comes first.
func (s *Store) Rescorings(ctx context.Context, project, rule string) ([]Rescoring, error) {
	var requests []Rescoring
	err := s.db.WithContext(ctx).Raw(`SELECT *, NOT moved OR held_until <= ? AS due FROM rescorings WHERE project = ? AND rule = ?
		ORDER BY checks_changed DESC, moved`, s.databaseTime(0), project, plain(rule)).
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

// PutOffRescorings replaces a rule's requests with one that only rewrites the stored numbers, some time from now.
// One that was put off before keeps its time.
func (s *Store) PutOffRescorings(ctx context.Context, requests []Rescoring, by time.Duration) error {
	return s.InTx(ctx, func(tx *Store) error {
		err := tx.db.Exec("INSERT INTO rescorings (project, rule, moved, held_until) SELECT @project, @rule, true, least(@due, min(held_until)) "+
			"FROM rescorings WHERE project = @project AND rule = @rule AND moved",
			sql.Named("project", requests[0].Project), sql.Named("rule", requests[0].Rule), sql.Named("due", s.databaseTime(by))).Error
		if err != nil {
			return fmt.Errorf("putting off a rescoring: %w", err)
		}
		return tx.FinishRescorings(ctx, requests)
	})
}

// HasRescorings reports whether the stored scores of a project's waiting findings may be behind.
func (s *Store) HasRescorings(ctx context.Context, project string) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM rescorings WHERE project = ?)", plain(project)), "rescorings")
}

// aboutRescoring selects, from "findings f", those that a request is about.
func (s *Store) aboutRescoring(ctx context.Context, request Rescoring) *gorm.DB {
	db := s.db.WithContext(ctx).Table("findings f").Where("f.project = ?", request.Project)
	if request.Rule != "" {
		db = db.Where("f.rule = ?", request.Rule)
	}
	if !request.ChecksChanged {
		return db.Where(toRescore)
	}
	return db.Where("("+toRescore+` OR f.state IN ('filed', 'fixed', 'dismissed')
		OR f.state = 'rejected' AND f.reason = 'not_reproduced' AND (f.ever_reproduced OR f.judged_at > ?))`, s.Now().Add(-rejectedLately))
}

// AnyToRescore is FindingsToRescore in no order, which is quick however many there are.
func (s *Store) AnyToRescore(ctx context.Context, request Rescoring, limit int) (ids []int64, err error) {
	if err := s.aboutRescoring(ctx, request).Limit(limit).Pluck("f.id", &ids).Error; err != nil {
		return nil, fmt.Errorf("listing the findings to rescore: %w", err)
	}
	return ids, nil
}

// FindingsThatMove returns up to limit waiting findings of a rule that may take another route at a precision.
func (s *Store) FindingsThatMove(ctx context.Context, request Rescoring, precision float64, limit int) (ids []int64, err error) {
	const waiting = "SELECT id FROM findings WHERE project = @project AND rule = @rule AND state IN ('queued', 'suspect')"
	err = s.db.WithContext(ctx).Raw("("+waiting+" AND precision_from > 0 AND precision_from > @precision ORDER BY precision_from DESC LIMIT @limit) UNION ("+
		waiting+" AND precision_to <= 1 AND precision_to <= @precision ORDER BY precision_to LIMIT @limit) LIMIT @limit",
		sql.Named("project", request.Project), sql.Named("rule", request.Rule), sql.Named("precision", precision), sql.Named("limit", limit)).Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("listing the findings that change their route: %w", err)
	}
	return ids, nil
}

// Kind is a number of findings that are alike in all that routes them, and one of them.
type Kind struct {
	ID    int64
	Count int
}

// KindsToRescore groups the findings that a request is about. Paths count as alike if the same of the surfaces match them.
func (s *Store) KindsToRescore(ctx context.Context, request Rescoring, surfaces []models.Surface) (kinds []Kind, err error) {
	alike := s.aboutRescoring(ctx, request).Joins("LEFT JOIN runs r ON r.finding_id = f.id AND r.finished_at IS NULL").
		Select(`f.id, state, reason, rule, marks, grade, base_url <> '' AS elsewhere, r.id IS NULL AS idle,
			CASE oracle WHEN 'review' THEN score END AS review, ? AS surfaces`, matchesOf(surfaces))
	err = s.db.WithContext(ctx).Raw("SELECT max(id) AS id, count(*) FROM (?) f GROUP BY state, reason, rule, marks, grade, elsewhere, idle, review, surfaces", alike).
		Scan(&kinds).Error
	if err != nil {
		return nil, fmt.Errorf("grouping the findings to rescore: %w", err)
	}
	return kinds, nil
}

// FindingsToRescore returns the IDs of up to limit findings that a request is about, the queue and the newest first.
func (s *Store) FindingsToRescore(ctx context.Context, request Rescoring, limit int) ([]int64, error) {
	db := s.aboutRescoring(ctx, request)
	if request.ChecksChanged {
		db = db.Order("f.state NOT IN ('queued', 'suspect')")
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
