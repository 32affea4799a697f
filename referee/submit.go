package referee

import (
	"bytes"
	"context"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
	"referee/referee/gate"
	"referee/referee/judge"
)

const maxIdempotencyKey = 255

// Report is one bundle as a finder sends it.
type Report struct {
	Project string
	// Body is the bundle in JSON or YAML.
	Body []byte
	// Actor is who sends it, and its source unless the bundle names one.
	Actor string
	// IdempotencyKey, if not empty, makes it safe to send the report again.
	IdempotencyKey string
}

func (r Report) submission(finding int64, source string) models.Submission {
	return models.Submission{FindingID: finding, Project: r.Project, Source: source, Actor: r.Actor, IdempotencyKey: r.IdempotencyKey, Body: r.Body}
}

// Submit stores a finding together with the job that replays it, or returns the finding that it repeats.
// A bad bundle is an error of the kind ErrInvalid; one that is merely empty is also kept as a rejected finding,
// which is returned beside the error.
func (s *Service) Submit(ctx context.Context, report Report) (models.Finding, error) {
	if len(report.IdempotencyKey) > maxIdempotencyKey {
		return models.Finding{}, &models.Error{Kind: models.ErrInvalid, Message: "the finding was not taken", Faults: []models.Fault{
			{Field: "Idempotency-Key", Message: "is longer than 255 bytes: use a UUID or a hash"},
		}}
	}
	project, err := s.store.Project(ctx, report.Project)
	if err != nil {
		return models.Finding{}, err
	}
	check, fault := readReport(report, project.Project)

	var finding models.Finding
	err = s.store.InTx(ctx, func(tx *store.Store) (err error) {
		// The key comes before the fault: a report that was taken stays taken, whatever has become of its rule.
		if finding, err = sentBefore(ctx, tx, report); err != nil || finding.ID != 0 {
			return err
		}
		if fault != nil && !bundle.IsEmpty(fault) {
			return fault
		}
		if fault != nil {
			finding, err = admit(ctx, tx, report, check, fault)
		} else {
			finding, err = enter(ctx, tx, report, gate.Subject{Project: project.Project, Check: check})
		}
		return err
	})
	switch {
	case err != nil:
		return models.Finding{}, err
	case finding.Reason == models.ReasonEmpty:
		return finding, fault
	default:
		return finding, nil
	}
}

// readReport binds the one bundle of a report. Of a bad one it returns what could be read.
func readReport(report Report, project models.Project) (models.Check, error) {
	entries, err := bundle.ReadFor(report.Body, project, report.Actor)
	switch {
	case err != nil:
		return models.Check{}, err
	case len(entries) > 1:
		return models.Check{}, models.Errorf(models.ErrInvalid,
			"this holds %d bundles: send each by itself, or give the file to `referee submit`", len(entries))
	case entries[0].Err != nil:
		partial := entries[0].Bundle
		partial.Observed = nil // Values are only checked against their observations once a bundle is whole.
		return models.Check{Bundle: partial}, entries[0].Err
	default:
		return entries[0].Check, nil
	}
}

// sentBefore returns the finding that the report's idempotency key has already made, or the zero Finding.
func sentBefore(ctx context.Context, tx *store.Store, report Report) (models.Finding, error) {
	if report.IdempotencyKey == "" {
		return models.Finding{}, nil
	}
	earlier, used, err := tx.ClaimIdempotencyKey(ctx, report.Project, report.Actor, report.IdempotencyKey)
	if err != nil || !used {
		return models.Finding{}, err
	}
	if !bytes.Equal(earlier.Body, report.Body) {
		return models.Finding{}, models.Errorf(models.ErrConflict,
			"this Idempotency-Key came with another bundle, which is finding %d: give each bundle a key of its own", earlier.FindingID)
	}
	finding, err := tx.Finding(ctx, earlier.FindingID)
	if err != nil {
		return models.Finding{}, err
	}
	return leadOf(ctx, tx, finding)
}

// admit stores a new finding. It is rejected if emptiness says what it lacks, and otherwise waits for its first run.
func admit(ctx context.Context, tx *store.Store, report Report, check models.Check, emptiness error) (models.Finding, error) {
	finding := models.Finding{Project: report.Project, Check: check, Sources: []string{check.Bundle.Source}}
	finding.Verdict = models.Verdict{Title: check.Bundle.Title, Rule: check.Rule.ID, Run: models.Run{Attempts: []models.Attempt{}}}
	if emptiness != nil {
		finding.Verdict, finding.JudgedAt = judge.Empty(check.Bundle, emptiness), tx.Now()
	}
	event := models.Event{Kind: models.EventSubmitted, Actor: report.Actor, Detail: "Reported by " + check.Bundle.Source + "."}
	if err := tx.SaveFinding(ctx, &finding, event); err != nil {
		return models.Finding{}, err
	}
	err := tx.AddSubmission(ctx, report.submission(finding.ID, check.Bundle.Source))
	if err == nil && emptiness == nil {
		_, err = startRun(ctx, tx, &finding, models.TriggerSubmission)
	}
	return finding, err
}
