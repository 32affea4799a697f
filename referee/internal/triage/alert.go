package triage

import (
	"context"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/alerts"
	"referee/referee/internal/lifecycle"
	"referee/referee/judge"
)

// AlertEarly tells people of a critical finding without waiting for the attempts that only raise its score.
// If it fails, the end of the run makes up for it.
func (s *Service) AlertEarly(ctx context.Context, id int64, c judge.Case, sofar models.Run) {
	verdict, critical := judge.CriticalSoFar(c, sofar)
	if !critical {
		return
	}
	_, err := s.Findings.With(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		unsure, err := gatesMayStop(ctx, tx.Store, finding.Finding, gate.Subject{Project: c.Project, Check: c.Check}, sofar)
		if err != nil {
			return err
		}
		if unsure {
			return nil
		}
		return alerts.Raise(ctx, tx, finding, c.Check, verdict)
	})
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "an alert has to wait for the end of its run", "finding", id, "error", err)
	}
}

// gatesMayStop reports whether the end of a run may yet reject its finding as a remembered one, or merge it into one
// that tells people itself.
func gatesMayStop(ctx context.Context, db *store.Store, finding models.Finding, subject gate.Subject, sofar models.Run) (bool, error) {
	if !lifecycle.Unreviewed(finding) {
		return false, nil
	}
	recalled, err := recall(ctx, db, finding.Project, subject, sofar)
	if err != nil {
		return false, err
	}
	if recalled.rejects() {
		return true, nil
	}
	duplicates, err := liveFindingsOfBug(ctx, db, finding.Project, subject, sofar)
	return slices.ContainsFunc(duplicates, func(duplicate models.Finding) bool { return duplicate.Critical }), err
}
