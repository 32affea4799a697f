package artifacts

import (
	"context"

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
	finding, err := s.Findings.With(ctx, run.FindingID, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		// A person may have decided since the run was listed.
		if !mayExpire(finding.Finding) {
			return nil
		}
		if err := finding.ExpireEvidence(ctx, run); err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{})
	})
	if err != nil {
		return err
	}
	if !mayExpire(finding) {
		return nil
	}
	if err := s.Files.Remove(ctx, run.EvidenceFolder); err != nil {
		return err
	}
	return s.Findings.Store.ForgetEvidenceFolder(ctx, run.ID)
}

func mayExpire(finding models.Finding) bool {
	return finding.Ticket == nil && (finding.State == models.StateRejected || finding.State == models.StateSuspect)
}
