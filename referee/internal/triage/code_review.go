package triage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/review"
)

// SubmitReview stores all the code-review findings of a report, or none.
func (s *Service) SubmitReview(ctx context.Context, report Report) ([]models.Finding, error) {
	entries, err := readReview(report)
	if err != nil {
		return nil, err
	}
	var findings []models.Finding
	err = s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		findings = nil
		if err := tx.LockGates(ctx, report.Project); err != nil {
			return err
		}
		project, err := tx.HoldSettings(ctx, report.Project)
		if err != nil {
			return err
		}
		if err := project.RefuseIfArchived(); err != nil {
			return err
		}
		r, err := newRouter(ctx, tx.Store, project)
		if err != nil {
			return err
		}
		verdicts := slices.DeleteFunc(review.Judge(entries, project.Project.Review, nil), review.Rejected)
		for i, fingerprint := range review.Fingerprints(verdicts) {
			finding, err := enterCode(ctx, tx, r, report, verdicts[i], fingerprint)
			if err != nil {
				return err
			}
			findings = append(findings, finding)
		}
		return nil
	})
	return findings, err
}

func readReview(report Report) ([]review.Entry, error) {
	entries, err := review.Read(report.Body)
	var faults []models.Fault
	for i, entry := range entries {
		entries[i].Finding.Source = cmp.Or(entry.Finding.Source, report.Actor)
		if invalid, ok := errors.AsType[*models.Error](entry.Err); ok {
			for _, fault := range invalid.Faults {
				fault.Field = fmt.Sprintf("findings[%d].%s", i+1, fault.Field)
				faults = append(faults, fault)
			}
		}
	}
	if len(faults) > 0 {
		return nil, &models.Error{Kind: models.ErrInvalid, Message: "no finding was taken", Faults: faults}
	}
	return entries, err
}

// enterCode stores a new finding, or adds the report's sources to the one that has the same code.
func enterCode(ctx context.Context, tx *lifecycle.Tx, r router, report Report, v models.CodeVerdict, fingerprint models.Fingerprint) (models.Finding, error) {
	finding, err := repeatCode(ctx, tx, r, report, v, fingerprint)
	if err != nil {
		return models.Finding{}, err
	}
	if finding == nil {
		fresh := models.Finding{Project: report.Project, JudgedAt: tx.Now(), EverReproduced: true}
		r.judgeCode(&fresh, v.CodeFinding)
		if finding, err = tx.Add(ctx, fresh, models.Event{Kind: models.EventSubmitted, Actor: report.Actor, Detail: "Reported by " + v.Source + "."}); err != nil {
			return models.Finding{}, err
		}
	}
	if report.Body, err = json.Marshal(v.CodeFinding); err != nil {
		return models.Finding{}, err
	}
	for _, source := range v.Sources {
		if slices.Contains(finding.Sources, source) {
			continue
		}
		finding.Sources = append(finding.Sources, source)
		if err := tx.AddSubmission(ctx, report.submission(finding.ID, source)); err != nil {
			return models.Finding{}, err
		}
	}
	return finding.Finding, tx.AddFingerprints(ctx, finding.Finding, models.LikeCode, fingerprint)
}

// repeatCode updates the finding that has a fingerprint, and returns nil if there is none. A dismissed one counts for
// as long as the project remembers it.
func repeatCode(ctx context.Context, tx *lifecycle.Tx, r router, report Report, v models.CodeVerdict, fingerprint models.Fingerprint) (*lifecycle.Locked, error) {
	alike, err := tx.Alike(ctx, report.Project, models.LikeCode, fingerprint)
	if err != nil {
		return nil, err
	}
	if len(alike) == 0 {
		return nil, nil
	}
	finding, err := tx.Lock(ctx, *cmp.Or(alike[0].DuplicateOf, &alike[0].ID))
	if err != nil {
		return nil, err
	}
	if lifecycle.Waiting(finding.Finding) {
		// The code may have moved. A repeat brings its new line, but no new factors: more sources raise no score.
		code := finding.Code.CodeFinding
		code.Line = v.Line
		r.judgeCode(&finding.Finding, code)
	}
	if finding.State != models.StateDismissed {
		// A linter says the same on every push, which is not worth a line of history each time.
		return finding, finding.Save(ctx, models.Event{})
	}
	memories, err := tx.DismissalOf(ctx, report.Project, finding.ID)
	if err != nil {
		return nil, err
	}
	if len(memories) == 0 {
		return nil, nil
	}
	if err := tx.AddMemoryHit(ctx, memories[0].ID, finding.ID); err != nil {
		return nil, err
	}
	return finding, finding.Save(ctx, models.Event{Kind: models.EventRemembered, Actor: report.Actor, Detail: "Reported again. The code has not changed, so the dismissal stands."})
}
