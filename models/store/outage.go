package store

import (
	"context"
	"fmt"

	"referee/models"
)

// BeginOutage notes that a project's site is down. It locks the outage, even one that has begun already, so that
// EndOutage sees every run that this transaction sets aside.
func (s *Store) BeginOutage(ctx context.Context, project, message string) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO outages (project, environment, base_url, since, message) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (project, base_url) DO UPDATE SET message = excluded.message`, project, s.site.Name(), s.site.BaseURL, s.Now(), brief(message)).Error
	if err != nil {
		return fmt.Errorf("noting an outage of %s: %w", project, err)
	}
	return nil
}

// Outage returns a project's outage. It is zero while the site is up.
func (s *Store) Outage(ctx context.Context, project string) (models.Outage, error) {
	var outage models.Outage
	err := s.db.WithContext(ctx).Raw("SELECT since, message FROM outages WHERE project = ? AND base_url = ?", plain(project), s.site.BaseURL).Scan(&outage).Error
	if err != nil {
		return models.Outage{}, fmt.Errorf("looking for an outage: %w", err)
	}
	outage.Since = outage.Since.UTC()
	return outage, nil
}

// ProjectsInOutage returns the projects whose default sites are down.
func (s *Store) ProjectsInOutage(ctx context.Context) ([]models.ProjectVersion, error) {
	return scanProjects(s.currentProjects(ctx).Where("slug IN (SELECT project FROM outages WHERE base_url = '')"))
}

// SitesInOutage returns the sites that are down: the default ones of all projects, or else the others.
func (s *Store) SitesInOutage(ctx context.Context, defaults bool) (sites []models.SiteOutage, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT project, environment, base_url FROM outages WHERE (base_url = '') = ?", defaults).Scan(&sites).Error
	if err != nil {
		return nil, fmt.Errorf("listing the outages: %w", err)
	}
	return sites, nil
}

// EndOutage notes that a site is back, and returns the runs that wait to be tried again, oldest first. Only the first
// caller gets them.
func (s *Store) EndOutage(ctx context.Context, project string) ([]models.FindingRun, error) {
	ended := s.db.WithContext(ctx).Exec("DELETE FROM outages WHERE project = ? AND base_url = ?", project, s.site.BaseURL)
	if ended.Error != nil {
		return nil, fmt.Errorf("ending the outage of %s: %w", project, ended.Error)
	}
	if ended.RowsAffected == 0 {
		return nil, nil
	}
	if err := s.announce(ctx, Interest{Project: project}); err != nil {
		return nil, err
	}
	return s.waitingRuns(ctx, project, "f.base_url = ?", s.site.BaseURL)
}
