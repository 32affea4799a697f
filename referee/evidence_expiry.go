package referee

import (
	"context"
	"strings"
	"sync"
	"time"

	"referee/models"
	"referee/models/store"
)

const expiryPulse = time.Hour

// expireInBackground removes old evidence, at once and then now and again. Stop ends that, and waits for it.
func (s *Service) expireInBackground(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for again := s.evidenceLife > 0; again; again = pause(ctx, expiryPulse) {
			if err := s.expireEvidence(ctx); err != nil && ctx.Err() == nil {
				s.log.WarnContext(ctx, "old evidence could not be removed, and will be tried again", "error", err)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (s *Service) expireEvidence(ctx context.Context) error {
	endedBefore := s.store.Now().Add(-s.evidenceLife)
	for after := int64(0); ; {
		runs, err := s.store.RunsToExpire(ctx, endedBefore, after)
		if err != nil || len(runs) == 0 {
			return err
		}
		for _, run := range runs {
			if err := s.expireRun(ctx, run); err != nil {
				return err
			}
			after = run.ID
		}
	}
}

// expireRun drops the links before the files, so that none is ever broken, and forgets the folder last, so that a
// removal that was cut short is done again.
func (s *Service) expireRun(ctx context.Context, run models.FindingRun) error {
	expired := false
	_, err := s.withFinding(ctx, run.FindingID, func(tx *store.Store, finding *models.Finding) error {
		// A person may have decided since the run was listed.
		if expired = finding.Ticket == nil && (finding.State == models.StateRejected || finding.State == models.StateSuspect); !expired {
			return nil
		}
		if run.Verdict != nil {
			markExpired(&run.Verdict.Run, run.EvidenceFolder)
		}
		if err := tx.SaveRun(ctx, run); err != nil || !markExpired(&finding.Run, run.EvidenceFolder) {
			return err
		}
		return tx.SaveFinding(ctx, finding, models.Event{})
	})
	if err != nil || !expired {
		return err
	}
	if err := s.evidence.Remove(ctx, run.EvidenceFolder); err != nil {
		return err
	}
	return s.store.ForgetEvidenceFolder(ctx, run.ID)
}

// markExpired replaces the keys of the attempts whose evidence is in a folder, and reports whether there were any.
func markExpired(run *models.Run, folder string) (changed bool) {
	mark := func(attempt *models.Attempt) {
		if strings.HasPrefix(attempt.Evidence.Screenshot, folder+"/") || strings.HasPrefix(attempt.Evidence.Timeline, folder+"/") {
			attempt.Evidence, changed = models.Evidence{Expired: true}, true
		}
	}
	for i := range run.Attempts {
		mark(&run.Attempts[i])
	}
	for _, attempt := range run.Uncounted() {
		mark(attempt)
	}
	return changed
}
