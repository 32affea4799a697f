package store

import (
	"context"
	"fmt"

	"referee/models"
)

// BeginOutage notes that a project's site is down. It locks the outage, even one that has begun already, so that
// EndOutage sees every run that this transaction sets aside.
func (s *Store) BeginOutage(ctx context.Context, project, message string) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO outages (project, since, message) VALUES (?, ?, ?)
		ON CONFLICT (project) DO UPDATE SET message = excluded.message`, project, s.Now(), brief(message)).Error
	if err != nil {
		return fmt.Errorf("noting an outage of %s: %w", project, err)
	}
	return nil
}

// Outage returns a project's outage. It is zero while the site is up.
func (s *Store) Outage(ctx context.Context, project string) (models.Outage, error) {
	var outage models.Outage
	if err := s.db.WithContext(ctx).Raw("SELECT since, message FROM outages WHERE project = ?", plain(project)).Scan(&outage).Error; err != nil {
		return models.Outage{}, fmt.Errorf("looking for an outage: %w", err)
	}
	outage.Since = outage.Since.UTC()
	return outage, nil
}

// ProjectsInOutage returns the projects whose sites are down.
func (s *Store) ProjectsInOutage(ctx context.Context) ([]models.ProjectVersion, error) {
	return scanProjects(s.currentProjects(ctx).Where("slug IN (SELECT project FROM outages)"))
}

// EndOutage notes that a site is back, and returns the runs that wait to be tried again, oldest first. Only the first
// caller gets them.
func (s *Store) EndOutage(ctx context.Context, project string) ([]models.FindingRun, error) {
	ended := s.db.WithContext(ctx).Exec("DELETE FROM outages WHERE project = ?", project)
	if ended.Error != nil {
		return nil, fmt.Errorf("ending the outage of %s: %w", project, ended.Error)
	}
	if ended.RowsAffected == 0 {
		return nil, nil
	}
	if err := s.announce(ctx, Interest{Project: project}); err != nil {
		return nil, err
	}
	return s.WaitingRuns(ctx, project)
}
