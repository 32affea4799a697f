package store

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"referee/models"
)

type projectVersionRow struct {
	Slug     string
	Version  int
	Settings document[models.Project]
	Sealed   []byte
	Author   string
	At       time.Time
	Archived bool `gorm:"->"`
}

func (r projectVersionRow) model() models.ProjectVersion {
	return models.ProjectVersion{Slug: r.Slug, Version: r.Version, Project: r.Settings.value, Author: r.Author, At: r.At.UTC(), Archived: r.Archived}
}

// LockProject keeps others from changing a project, or creating it, until the transaction ends.
func (s *Store) LockProject(ctx context.Context, slug string) error {
	return s.lockName(ctx, "project", slug)
}

// AddProjectVersion makes a version the current one. Sealed is the project with its secrets, encrypted.
func (s *Store) AddProjectVersion(ctx context.Context, version models.ProjectVersion, sealed []byte) error {
	db := s.db.WithContext(ctx)
	err := db.Exec(`INSERT INTO projects (slug, version, base_url) VALUES (?, ?, ?)
		ON CONFLICT (slug) DO UPDATE SET version = excluded.version, base_url = excluded.base_url`, version.Slug, version.Version, plain(version.Project.BaseURL)).Error
	if err == nil {
		err = db.Table("project_versions").Create(&projectVersionRow{
			Slug: version.Slug, Version: version.Version, Settings: document[models.Project]{version.Project},
			Sealed: sealed, Author: plain(version.Author), At: version.At,
		}).Error
	}
	if err != nil {
		return fmt.Errorf("storing project %s: %w", version.Slug, err)
	}
	return nil
}

// Project returns a project as it stands, with its secrets masked.
func (s *Store) Project(ctx context.Context, slug string) (models.ProjectVersion, error) {
	version, _, err := s.SealedProject(ctx, slug)
	return version, err
}

// SealedProject is Project with the encrypted form beside it, which is empty if the project has no secrets.
func (s *Store) SealedProject(ctx context.Context, slug string) (models.ProjectVersion, []byte, error) {
	var rows []projectVersionRow
	if err := s.currentProjects(ctx).Where("slug = ?", plain(slug)).Scan(&rows).Error; err != nil {
		return models.ProjectVersion{}, nil, fmt.Errorf("reading a project: %w", err)
	}
	if len(rows) == 0 {
		return models.ProjectVersion{}, nil, models.Errorf(models.ErrNotFound,
			"there is no project %.64q: check the name, or create it with `referee apply`", slug)
	}
	return rows[0].model(), rows[0].Sealed, nil
}

// Projects returns every project as it stands, by slug.
func (s *Store) Projects(ctx context.Context) ([]models.ProjectVersion, error) {
	return scanProjects(s.currentProjects(ctx).Order("slug"))
}

// ProjectsInUse is Projects without those that are archived.
func (s *Store) ProjectsInUse(ctx context.Context) ([]models.ProjectVersion, error) {
	return scanProjects(s.currentProjects(ctx).Where("NOT archived").Order("slug"))
}

// SetArchived archives a project, or restores it.
func (s *Store) SetArchived(ctx context.Context, slug string, archived bool) error {
	if _, err := s.Project(ctx, slug); err != nil {
		return err
	}
	if err := s.db.WithContext(ctx).Exec("UPDATE projects SET archived = ? WHERE slug = ?", archived, slug).Error; err != nil {
		return fmt.Errorf("archiving project %s: %w", slug, err)
	}
	return nil
}

func (s *Store) currentProjects(ctx context.Context) *gorm.DB {
	return s.db.WithContext(ctx).Table("project_versions").Select("*").Joins("JOIN projects USING (slug, version)")
}

func scanProjects(query *gorm.DB) ([]models.ProjectVersion, error) {
	var rows []projectVersionRow
	if err := query.Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("listing projects: %w", err)
	}
	return modelsOf(rows), nil
}

// SealedProjectVersion is SealedProject for any version of the project.
func (s *Store) SealedProjectVersion(ctx context.Context, slug string, version int) (models.ProjectVersion, []byte, error) {
	var rows []projectVersionRow
	err := s.db.WithContext(ctx).Table("project_versions").Where("slug = ? AND version = ?", plain(slug), version).Scan(&rows).Error
	if err != nil {
		return models.ProjectVersion{}, nil, fmt.Errorf("reading a version of a project: %w", err)
	}
	if len(rows) == 0 {
		return models.ProjectVersion{}, nil, models.Errorf(models.ErrNotFound, "the settings have no version %d", version)
	}
	return rows[0].model(), rows[0].Sealed, nil
}

// ProjectVersions returns every version of every project.
func (s *Store) ProjectVersions(ctx context.Context) ([]models.ProjectVersion, error) {
	return scanProjects(s.db.WithContext(ctx).Table("project_versions").Select("slug, version, settings, author, at"))
}

// RewriteProjectVersion stores the same settings with other parts of them masked.
func (s *Store) RewriteProjectVersion(ctx context.Context, version models.ProjectVersion, sealed []byte) error {
	err := s.db.WithContext(ctx).Exec("UPDATE project_versions SET settings = ?, sealed = ? WHERE slug = ? AND version = ?",
		document[models.Project]{version.Project}, sealed, version.Slug, version.Version).Error
	if err != nil {
		return fmt.Errorf("masking a version of project %s: %w", version.Slug, err)
	}
	return nil
}
