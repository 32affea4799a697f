package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// At returns the store for one of a project's sites. Any other store is about the default one.
func (s *Store) At(site models.Site) *Store {
	other := *s
	other.site = site
	return &other
}

// SameBugInDefault returns the live finding of the default environment that is another finding's bug, or 0.
func (s *Store) SameBugInDefault(ctx context.Context, finding int64) (id int64, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT lead.id FROM fingerprints own JOIN fingerprints p USING (project, likeness, fingerprint)
		JOIN findings alike ON alike.id = p.finding_id JOIN findings lead ON lead.id = coalesce(alike.duplicate_of, alike.id)
		WHERE own.finding_id = ? AND own.likeness = ? AND lead.base_url = '' AND lead.state IN ? ORDER BY lead.id LIMIT 1`,
		finding, models.LikeBug, models.LiveStates()).Scan(&id).Error
	if err != nil {
		return 0, fmt.Errorf("looking for the bug of finding %d in the default environment: %w", finding, err)
	}
	return id, nil
}

// unsettled is true of the finding f while it waits for a replay or a person.
const unsettled = "(f.state IN ('pending', 'suspect', 'queued') OR EXISTS (SELECT FROM runs WHERE finding_id = f.id AND finished_at IS NULL))"

// QuietSites lists those, besides the default one, that have unsettled findings and no report or deploy since a time.
func (s *Store) QuietSites(ctx context.Context, project string, since time.Time) (sites []models.Site, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT max(f.environment) AS environment, f.base_url FROM findings f JOIN submissions s ON s.finding_id = f.id
		WHERE f.project = ? AND f.base_url <> '' GROUP BY f.base_url HAVING max(s.at) < ? AND bool_or(`+unsettled+`)
			AND NOT EXISTS (SELECT FROM deploys d WHERE d.project = ? AND d.base_url = f.base_url AND d.at >= ?)`,
		project, since, project, since).Scan(&sites).Error
	if err != nil {
		return nil, fmt.Errorf("looking for quiet previews: %w", err)
	}
	return sites, nil
}

// UnsettledFindings lists those of a site that is not the default one.
func (s *Store) UnsettledFindings(ctx context.Context, project string) (ids []int64, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT id FROM findings f WHERE project = ? AND base_url = ? AND base_url <> '' AND "+unsettled+" ORDER BY id",
		project, s.site.BaseURL).Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("listing the findings of %s: %w", s.site.BaseURL, err)
	}
	return ids, nil
}
