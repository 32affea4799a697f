package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

type scanRow struct {
	ID                            int64
	Project, Environment, BaseURL string
	Trigger                       models.ScanTrigger
	Actor                         string
	RequestedAt                   time.Time
	StartedAt, FinishedAt         *time.Time
	Tries                         int
	Coverage                      document[models.ScanCoverage]
	Findings                      document[[]int64]
	Failure                       string
}

func (r scanRow) model() models.Scan {
	return models.Scan{
		ID: r.ID, Project: r.Project, Environment: r.Environment, BaseURL: r.BaseURL, Trigger: r.Trigger, Actor: r.Actor,
		RequestedAt: r.RequestedAt, StartedAt: r.StartedAt, FinishedAt: r.FinishedAt, Tries: r.Tries,
		Coverage: r.Coverage.value, Findings: append([]int64{}, r.Findings.value...), Failure: r.Failure,
	}
}

// AddScan asks for a scan. If one is waiting to start, it returns that one.
func (s *Store) AddScan(ctx context.Context, project string, trigger models.ScanTrigger, actor string) (models.Scan, error) {
	var row scanRow
	err := s.db.WithContext(ctx).Raw(`INSERT INTO scans (project, environment, base_url, trigger, actor, requested_at) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, base_url) WHERE started_at IS NULL DO UPDATE SET project = scans.project RETURNING *`,
		project, s.site.Name(), s.site.BaseURL, trigger, plain(actor), s.Now()).Scan(&row).Error
	if err != nil {
		return models.Scan{}, fmt.Errorf("asking for a scan of %s: %w", project, err)
	}
	return row.model(), nil
}

// AddScanIfDue asks for a scheduled scan, unless a scan of any kind has been asked for within the interval.
func (s *Store) AddScanIfDue(ctx context.Context, project string, interval time.Duration) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO scans (project, trigger, actor, requested_at) SELECT ?, ?, '', ?
		WHERE COALESCE((SELECT requested_at <= ? FROM scans WHERE project = ? AND base_url = '' ORDER BY id DESC LIMIT 1), true)
		ON CONFLICT DO NOTHING`, project, models.ScanOnSchedule, s.Now(), s.Now().Add(-interval), project).Error
	if err != nil {
		return fmt.Errorf("scheduling a scan of %s: %w", project, err)
	}
	return nil
}

// ProjectsToScan lists the projects that have an unfinished scan, the longest waiting first.
func (s *Store) ProjectsToScan(ctx context.Context) (slugs []string, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT project FROM scans WHERE finished_at IS NULL GROUP BY project ORDER BY min(id)").Scan(&slugs).Error
	if err != nil {
		return nil, fmt.Errorf("listing the waiting scans: %w", err)
	}
	return slugs, nil
}

// StartScan counts a try of a project's oldest unfinished scan, if it has one.
func (s *Store) StartScan(ctx context.Context, project string) (scan models.Scan, started bool, err error) {
	var row scanRow
	result := s.db.WithContext(ctx).Raw(`UPDATE scans SET started_at = ?, tries = tries + 1
		WHERE id = (SELECT min(id) FROM scans WHERE finished_at IS NULL AND project = ?) RETURNING *`, s.Now(), project).Scan(&row)
	if result.Error != nil {
		return models.Scan{}, false, fmt.Errorf("starting a scan: %w", result.Error)
	}
	return row.model(), result.RowsAffected > 0, nil
}

// SaveScan stores what has come of a scan so far, unless another worker has taken it over.
func (s *Store) SaveScan(ctx context.Context, scan models.Scan) error {
	err := s.db.WithContext(ctx).Exec("UPDATE scans SET coverage = ?, findings = ?, failure = ?, finished_at = ? WHERE id = ? AND tries = ?",
		document[models.ScanCoverage]{scan.Coverage}, document[[]int64]{scan.Findings}, plain(scan.Failure), scan.FinishedAt, scan.ID, scan.Tries).Error
	if err != nil {
		return fmt.Errorf("saving scan %d: %w", scan.ID, err)
	}
	return nil
}

// Scans returns a project's latest scans, newest first.
func (s *Store) Scans(ctx context.Context, project string) ([]models.Scan, error) {
	var rows []scanRow
	if err := s.db.WithContext(ctx).Raw("SELECT * FROM scans WHERE project = ? ORDER BY id DESC LIMIT 20", project).Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("listing the scans of %s: %w", project, err)
	}
	return modelsOf(rows), nil
}
