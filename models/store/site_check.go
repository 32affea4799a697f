package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

type siteCheckRow struct {
	Project, Account string
	RequestedAt      time.Time
	Version          int
	Attempt          document[*models.Attempt]
	HasScreenshot    bool
}

func (r siteCheckRow) model() models.SiteCheck {
	return models.SiteCheck{
		Project: r.Project, Account: r.Account, RequestedAt: r.RequestedAt.UTC(), Version: r.Version, Attempt: r.Attempt.value, HasScreenshot: r.HasScreenshot,
	}
}

// BeginSiteCheck drops the result of the last one.
func (s *Store) BeginSiteCheck(ctx context.Context, project, account string) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO site_checks (project, account, requested_at) VALUES (?, ?, ?)
		ON CONFLICT (project, account) DO UPDATE SET requested_at = excluded.requested_at, attempt = NULL, screenshot = NULL`, project, plain(account), s.Now()).Error
	if err != nil {
		return fmt.Errorf("asking for a look at the site of %s: %w", project, err)
	}
	return nil
}

// FinishSiteCheck stores what was seen.
func (s *Store) FinishSiteCheck(ctx context.Context, check models.SiteCheck, screenshot []byte) error {
	err := s.db.WithContext(ctx).Exec("UPDATE site_checks SET version = ?, attempt = ?, screenshot = ? WHERE project = ? AND account = ?",
		check.Version, document[*models.Attempt]{check.Attempt}, append([]byte{}, screenshot...), check.Project, plain(check.Account)).Error
	if err != nil {
		return fmt.Errorf("storing a look at the site of %s: %w", check.Project, err)
	}
	return nil
}

// SiteChecks returns a project's latest for each account, without the screenshots.
func (s *Store) SiteChecks(ctx context.Context, project string) ([]models.SiteCheck, error) {
	var rows []siteCheckRow
	err := s.db.WithContext(ctx).Raw(`SELECT project, account, requested_at, version, attempt, length(screenshot) > 0 IS TRUE AS has_screenshot
		FROM site_checks WHERE project = ?`, plain(project)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading the looks at the site of %s: %w", project, err)
	}
	return modelsOf(rows), nil
}

// SiteScreenshot returns the JPEG of a site check.
func (s *Store) SiteScreenshot(ctx context.Context, project, account string) ([]byte, error) {
	var row struct{ Screenshot []byte }
	err := s.db.WithContext(ctx).Raw("SELECT screenshot FROM site_checks WHERE project = ? AND account = ?", plain(project), plain(account)).Scan(&row).Error
	if err != nil {
		return nil, fmt.Errorf("reading the screenshot of a site: %w", err)
	}
	if len(row.Screenshot) == 0 {
		return nil, models.Errorf(models.ErrNotFound, "there is no screenshot of this site")
	}
	return row.Screenshot, nil
}
