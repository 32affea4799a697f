package store

import (
	"context"
	"fmt"

	"referee/models"
)

// maxAlike bounds the findings that one fingerprint brings up, and with them the work of a gate.
const maxAlike = 20

// AddFingerprints gives a finding fingerprints of a likeness, beside those that it has.
func (s *Store) AddFingerprints(ctx context.Context, finding models.Finding, like models.Likeness, prints ...models.Fingerprint) error {
	if len(prints) == 0 {
		return nil
	}
	err := s.db.WithContext(ctx).Exec(`INSERT INTO fingerprints (finding_id, likeness, fingerprint, project)
		SELECT ?, ?, json_array_elements_text(?), ? ON CONFLICT DO NOTHING`,
		finding.ID, like, document[[]models.Fingerprint]{prints}, finding.Project).Error
	if err != nil {
		return fmt.Errorf("storing the fingerprints of finding %d: %w", finding.ID, err)
	}
	return nil
}

// SetFingerprints replaces a finding's fingerprints of a likeness.
func (s *Store) SetFingerprints(ctx context.Context, finding models.Finding, like models.Likeness, prints ...models.Fingerprint) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM fingerprints WHERE finding_id = ? AND likeness = ?", finding.ID, like).Error; err != nil {
		return fmt.Errorf("replacing the fingerprints of finding %d: %w", finding.ID, err)
	}
	return s.AddFingerprints(ctx, finding, like, prints...)
}

// Alike returns the newest findings of a project that have one of the fingerprints.
func (s *Store) Alike(ctx context.Context, project string, like models.Likeness, prints ...models.Fingerprint) ([]models.Finding, error) {
	return s.findingsAmong(ctx, `SELECT DISTINCT finding_id FROM fingerprints WHERE project = ? AND likeness = ? AND fingerprint IN ?
		ORDER BY finding_id DESC LIMIT ?`, project, like, prints, maxAlike)
}

// LiveLeads returns the site's live findings that are the bug of one of the fingerprints, or were joined by one that is.
func (s *Store) LiveLeads(ctx context.Context, project string, prints ...models.Fingerprint) ([]models.Finding, error) {
	return s.findingsAmong(ctx, `SELECT DISTINCT lead.id FROM fingerprints p JOIN findings alike ON alike.id = p.finding_id
		JOIN findings lead ON lead.id = coalesce(alike.duplicate_of, alike.id)
		WHERE p.project = ? AND p.likeness = ? AND p.fingerprint IN ? AND lead.state IN ? AND lead.base_url = ? ORDER BY lead.id LIMIT ?`,
		project, models.LikeBug, prints, models.LiveStates(), s.site.BaseURL, maxAlike)
}

// Duplicates returns the other findings that have a finding's bug, its code or one further fingerprint. It leaves out
// those that are merged, split off or rejected. Those of its own site come first where there are too many.
func (s *Store) Duplicates(ctx context.Context, finding models.Finding, further models.Fingerprint) ([]models.Finding, error) {
	return s.findingsAmong(ctx, `SELECT f.id FROM fingerprints p JOIN findings f ON f.id = p.finding_id
		WHERE p.project = ? AND p.fingerprint = ANY (ARRAY(SELECT fingerprint FROM fingerprints WHERE finding_id = ? AND likeness IN ?) || ?::text)
			AND f.id <> ? AND f.state NOT IN ('merged', 'rejected') AND NOT f.kept_apart
		GROUP BY f.id ORDER BY f.base_url = ? DESC, f.id DESC LIMIT ?`,
		finding.Project, finding.ID, []models.Likeness{models.LikeBug, models.LikeCode}, further, finding.ID, finding.Check.Site().BaseURL, maxAlike)
}

// BlockedDrafts returns the blocked suspects that have a finding's source, title and rule.
func (s *Store) BlockedDrafts(ctx context.Context, finding models.Finding) ([]models.Finding, error) {
	row := columnsOf(finding)
	return s.findingsAmong(ctx, `SELECT id FROM findings WHERE project = ? AND state = 'suspect' AND reason = 'blocked'
		AND (source, title, rule, base_url) = (?, ?, ?, ?) AND id < ? ORDER BY id DESC LIMIT ?`,
		row.Project, row.Source, row.Title, row.Rule, row.BaseURL, row.ID, maxAlike)
}

// findingsAmong reads the findings whose IDs a query gives, newest first.
func (s *Store) findingsAmong(ctx context.Context, query string, args ...any) ([]models.Finding, error) {
	var ids []int64
	var rows []wholeFinding
	err := s.db.WithContext(ctx).Raw(query, args...).Scan(&ids).Error
	if err == nil && len(ids) > 0 {
		err = s.wholeFindings(ctx).Where("f.id IN ?", ids).Order("f.id DESC").Scan(&rows).Error
	}
	if err != nil {
		return nil, fmt.Errorf("looking for related findings: %w", err)
	}
	return modelsOf(rows), nil
}
