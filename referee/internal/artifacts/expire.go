package artifacts

import (
	"context"
	"regexp"
	"strconv"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
)

// Expire removes the evidence that has outlived its life.
func (s *Service) Expire(ctx context.Context) error {
	db := s.Findings.Store
	endedBefore := db.Now().Add(-s.Life)
	for after := int64(0); ; {
		runs, err := db.RunsToExpire(ctx, endedBefore, after)
		if err != nil {
			return err
		}
		if len(runs) == 0 {
			return nil
		}
		for _, run := range runs {
			if err := s.expireRun(ctx, run, endedBefore); err != nil {
				return err
			}
			after = run.ID
		}
	}
}

// expireRun drops the links before the files, so that none is ever broken, and forgets the folder last, so that a
// removal that was cut short is done again.
func (s *Service) expireRun(ctx context.Context, run models.FindingRun, endedBefore time.Time) error {
	var expired bool
	_, err := s.Findings.With(ctx, run.FindingID, func(tx *lifecycle.Tx, finding *lifecycle.Locked) (err error) {
		// A person may have decided since the run was listed.
		if expired, err = tx.MayExpire(ctx, endedBefore, run.ID); err != nil || !expired {
			return err
		}
		if err := finding.ExpireEvidence(ctx, run); err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{})
	})
	if err != nil || !expired {
		return err
	}
	if err := s.Files.Remove(ctx, run.EvidenceFolder); err != nil {
		return err
	}
	return s.Findings.Store.ForgetEvidenceFolder(ctx, run.ID)
}

// orphanAge is far above the longest try, whose folder no run knows until it has ended.
const orphanAge = 24 * time.Hour

// lister is a store whose files can be gone through, folder by folder.
type lister interface {
	Walk(ctx context.Context, visit func(key string, written time.Time) error) error
}

var tryFolder = regexp.MustCompile(`^(\d+/(\d+)-\w+)/`)

// SweepOrphans removes the folders that no run refers to, such as a killed worker leaves.
func (s *Service) SweepOrphans(ctx context.Context) error {
	files, canList := s.Files.(lister)
	if !canList {
		return nil
	}
	db, last := s.Findings.Store, ""
	return files.Walk(ctx, func(key string, written time.Time) error {
		found := tryFolder.FindStringSubmatch(key)
		if found == nil || found[1] == last || db.Now().Sub(written) < orphanAge {
			return nil
		}
		last = found[1]
		run, _ := strconv.ParseInt(found[2], 10, 64) // A number that is too large is no run's.
		if known, err := db.HasEvidenceFolder(ctx, run, last); err != nil || known {
			return err
		}
		return s.Files.Remove(ctx, last)
	})
}
