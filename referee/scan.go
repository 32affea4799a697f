package referee

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/scan"
)

// A scan may outlast any job's time limit, and each project has one at a time. So scans wait in a table of their
// own, and are held as runs are.
const (
	scanPoll         = time.Second
	scanSchedulePoll = time.Minute
	// scanTries ends a scan that keeps taking its worker down with it.
	scanTries = 5
)

// RequestScan has a project's site scanned. If a scan is waiting to start, it returns that one.
func (s *Service) RequestScan(ctx context.Context, slug, actor string) (models.Scan, error) {
	if _, err := s.store.Project(ctx, slug); err != nil {
		return models.Scan{}, err
	}
	return s.store.AddScan(ctx, slug, models.ScanOnRequest, actor)
}

func scanAfterDeploy(ctx context.Context, tx *store.Store, slug string) error {
	version, err := tx.Project(ctx, slug)
	if err == nil && version.Project.Scan.OnDeploy {
		_, err = tx.AddScan(ctx, slug, models.ScanOnDeploy, "")
	}
	return err
}

func (s *Service) scheduleScans(ctx context.Context) error {
	projects, err := s.store.Projects(ctx)
	for _, version := range projects {
		if hours := version.Project.Scan.EveryHours; hours > 0 {
			err = errors.Join(err, s.store.AddScanIfDue(ctx, version.Slug, time.Duration(hours)*time.Hour))
		}
	}
	return err
}

// scanInBackground makes one scan after another, if this process has a browser. Stop ends that, and waits for it.
func (s *Service) scanInBackground(ctx context.Context) (stop func()) {
	browser, canCrawl := s.replayer.(scan.Browser)
	if !canCrawl {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		defer s.repeat(ctx, scanSchedulePoll, s.scheduleScans)()
		for ctx.Err() == nil {
			if err := s.takeScan(ctx, browser); err != nil && ctx.Err() == nil {
				s.log.WarnContext(ctx, "a scan failed, and will be tried again", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(scanPoll):
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (s *Service) takeScan(ctx context.Context, browser scan.Browser) error {
	current, taken, err := s.store.TakeScan(ctx, holdTerm)
	if err != nil || !taken {
		return err
	}
	stop := s.repeat(ctx, holdPulse, func(ctx context.Context) error { return s.store.HoldScan(ctx, current, holdTerm) })
	done, err := s.makeScan(ctx, browser, current)
	stop()

	interrupted := ctx.Err() != nil
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	switch {
	case interrupted:
		return s.store.HoldScan(ctx, current, 0)
	case err != nil && models.KindOf(err) == "":
		return err
	case err != nil:
		done.Failure = err.Error()
	}
	done.FinishedAt = new(s.store.Now())
	return s.store.SaveScan(ctx, done)
}

// makeScan crawls, and submits what was found even if the crawl broke off.
func (s *Service) makeScan(ctx context.Context, browser scan.Browser, current models.Scan) (models.Scan, error) {
	if current.Tries > scanTries {
		return current, models.Errorf(models.ErrUnavailable, "the scan was cut short %d times; the server's log has the cause", scanTries)
	}
	project, err := s.projectWithSecrets(ctx, current.Project)
	if err != nil {
		return current, err
	}
	browser = countingBrowser{Browser: browser, logins: s.loginsOf(project)}
	report, failure := scan.Run(ctx, browser, project.Project, func(coverage models.ScanCoverage) {
		current.Coverage = coverage
		if err := s.store.SaveScan(ctx, current); err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "the progress of a scan could not be shown", "scan", current.ID, "error", err)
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
	finding, err := s.Submit(ctx, Report{
		Project: from.Project, Body: body, Actor: scan.Source, IdempotencyKey: fmt.Sprintf("scan %d %x", from.ID, sha256.Sum256(body)),
	})
	return finding.ID, err
}
