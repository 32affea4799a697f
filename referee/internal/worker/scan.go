package worker

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/internal/triage"
	"referee/referee/scan"
)

// A scan may outlast any job's time limit. So scans wait in a table of their own, and a project's are made under a lease.
const (
	scanInterval = time.Second
	// scanTries ends a scan that keeps taking its worker down with it.
	scanTries = 5
)

func (s *Service) scheduleScans(ctx context.Context) error {
	all, err := s.Store.ProjectsInUse(ctx)
	for _, version := range all {
		if hours := version.Project.Scan.EveryHours; hours > 0 {
			err = errors.Join(err, s.Store.AddScanIfDue(ctx, version.Slug, time.Duration(hours)*time.Hour))
		}
	}
	return err
}

// makeScans makes the next scan of each project that no other process is scanning.
func (s *Service) makeScans(ctx context.Context) error {
	slugs, err := s.Store.ProjectsToScan(ctx)
	for _, slug := range slugs {
		_, failure := s.Leases.Try(ctx, "scan\n"+slug, func(ctx context.Context) error { return s.makeNextScan(ctx, slug) })
		err = errors.Join(err, failure)
	}
	return err
}

func (s *Service) makeNextScan(ctx context.Context, slug string) error {
	next, started, err := s.Store.StartScan(ctx, slug)
	if err != nil {
		return err
	}
	if !started {
		return nil
	}
	done, err := s.makeScan(ctx, next)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case models.KindOf(err) != "":
		done.Failure = err.Error()
	case err != nil:
		// Whatever went wrong, the next try should not come at once and use up another of the few.
		tick.Sleep(ctx, tick.RetryPause(1))
		return err
	}
	done.FinishedAt = new(s.Store.Now())
	ctx, cancel := tick.Uninterrupted(ctx)
	defer cancel()
	return s.Store.SaveScan(ctx, done)
}

// makeScan crawls, and submits what was found even if the crawl broke off.
func (s *Service) makeScan(ctx context.Context, current models.Scan) (models.Scan, error) {
	if current.Tries > scanTries {
		return current, models.Errorf(models.ErrUnavailable, "the scan was cut short %d times; the server's log has the cause", scanTries)
	}
	project, err := s.Projects.WithSecrets(ctx, current.Project)
	if err != nil {
		return current, err
	}
	site, err := project.Project.FindSite(current.BaseURL)
	if err != nil {
		return current, err
	}
	browser := countingLogins(s.Browser, projects.LoginsOf(s.Store, project))
	report, failure := scan.Run(ctx, browser, project.Project.At(site), func(coverage models.ScanCoverage) {
		current.Coverage = coverage
		if err := s.Store.SaveScan(ctx, current); err != nil && ctx.Err() == nil {
			s.Log.WarnContext(ctx, "the progress of a scan could not be shown", "scan", current.ID, "error", err)
		}
	})
	current.Coverage = report.Coverage
	for _, found := range report.Findings {
		switch id, err := s.submitScanned(ctx, current, found.Check.Bundle); {
		case models.KindOf(err) == models.ErrInvalid:
			current.Coverage.AddGap(found.Page, "its finding was refused: "+err.Error())
		case err != nil:
			return current, err
		case !slices.Contains(current.Findings, id):
			current.Findings = append(current.Findings, id)
		}
	}
	return current, failure
}

// submitScanned takes a bundle once, however often its scan is started again.
func (s *Service) submitScanned(ctx context.Context, from models.Scan, found models.Bundle) (int64, error) {
	body, err := json.Marshal(found)
	if err != nil {
		return 0, fmt.Errorf("writing a bundle: %w", err)
	}
	finding, err := s.Triage.Submit(ctx, triage.Report{
		Project: from.Project, BaseURL: from.BaseURL, Body: body, Actor: scan.Source,
		IdempotencyKey: fmt.Sprintf("scan %d %x", from.ID, sha256.Sum256(body)),
	})
	return finding.ID, err
}
