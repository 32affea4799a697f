package triage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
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
	// Token is the name of the token that sends it, and empty if a person does.
	Token string
	// BaseURL is the site that a bundle is about unless it names one. Empty means the default environment.
	BaseURL string
	// IdempotencyKey, if not empty, makes it safe to send the report again.
	IdempotencyKey string
}

func (r Report) submission(finding int64, source string) models.Submission {
	return models.Submission{FindingID: finding, Project: r.Project, Source: source, Actor: r.Actor, IdempotencyKey: r.IdempotencyKey, Body: r.Body}
}

// Submit stores a finding together with the job that replays it, or returns the finding that it repeats.
func (s *Service) Submit(ctx context.Context, report Report) (models.Finding, error) {
	if len(report.IdempotencyKey) > maxIdempotencyKey {
		return models.Finding{}, invalid("the finding was not taken", "Idempotency-Key", "is longer than 255 bytes: use a UUID or a hash")
	}
	project, err := s.Projects.InUse(ctx, report.Project)
	if err != nil {
		return models.Finding{}, err
	}
	if report.IdempotencyKey != "" && report.BaseURL != "" {
		report.IdempotencyKey += fmt.Sprintf(" at %x", sha256.Sum256([]byte(report.BaseURL)))
	}
	check, fault := readReport(report, project.Project)

	var finding models.Finding
	err = s.Findings.InTx(ctx, func(tx *lifecycle.Tx) (err error) {
		if finding, err = sentBefore(ctx, tx.Store, report); err != nil {
			return err
		}
		var entered *lifecycle.Locked
		switch {
		case finding.ID != 0:
			// A report that was taken stays taken, whatever has become of its rule.
			return nil
		case fault == nil:
			entered, err = s.enter(ctx, tx, report, project, check)
		case bundle.IsEmpty(fault):
			entered, err = addFinding(ctx, tx, report, models.Finding{Check: check, Verdict: judge.Empty(check.Bundle, fault), JudgedAt: tx.Now()})
		default:
			return fault
		}
		if err != nil {
			return err
		}
		finding = entered.Finding
		return nil
	})
	if err != nil {
		return models.Finding{}, err
	}
	site := finding.Check.Site()
	finding.Environment, finding.BaseURL = site.Name(), cmp.Or(site.BaseURL, project.Project.BaseURL)
	if finding.Reason == models.ReasonEmpty {
		return finding, fault
	}
	return finding, nil
}

// Validate reads a report as Submit does, and stores nothing.
func (s *Service) Validate(ctx context.Context, report Report) (models.Check, error) {
	project, err := s.Store.Project(ctx, report.Project)
	if err != nil {
		return models.Check{}, err
	}
	return readReport(report, project.Project)
}

// readReport binds the one bundle of a report. Of a bad one it returns what could be read.
func readReport(report Report, project models.Project) (models.Check, error) {
	site, err := project.FindSite(report.BaseURL)
	if err != nil {
		return models.Check{}, err
	}
	entries, err := bundle.ReadFor(report.Body, project.At(site), report.Actor)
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
		return entries[0].Check.SentBy(report.Token, project), nil
	}
}

// sentBefore returns the finding that the report's idempotency key has already made, or the zero Finding.
func sentBefore(ctx context.Context, tx *store.Store, report Report) (models.Finding, error) {
	if report.IdempotencyKey == "" {
		return models.Finding{}, nil
	}
	earlier, used, err := tx.ClaimIdempotencyKey(ctx, report.Project, report.Actor, report.IdempotencyKey)
	if err != nil {
		return models.Finding{}, err
	}
	if !used {
		return models.Finding{}, nil
	}
	if !bytes.Equal(earlier.Body, report.Body) {
		return models.Finding{}, models.Errorf(models.ErrConflict,
			"this Idempotency-Key came with another bundle, which is finding %d: give each bundle a key of its own", earlier.FindingID)
	}
	finding, err := tx.Finding(ctx, earlier.FindingID)
	if err != nil {
		return models.Finding{}, err
	}
	return primaryOf(ctx, tx, finding)
}

// enter takes a sound report in: as a further source of a finding that it repeats, or as a new finding.
func (s *Service) enter(ctx context.Context, tx *lifecycle.Tx, report Report, project models.ProjectVersion, check models.Check) (*lifecycle.Locked, error) {
	subject := gate.Subject{Project: project.Project, Check: check}
	if err := tx.LockFingerprints(ctx, report.Project, append(subject.Claims(), subject.Repeat())...); err != nil {
		return nil, err
	}
	repeated, err := findRepeated(ctx, tx.Store, report.Project, subject)
	if err != nil {
		return nil, err
	}
	if repeated != 0 {
		return addRepeat(ctx, tx, repeated, report, check.Bundle)
	}
	finding, err := addFinding(ctx, tx, report, models.Finding{Check: check, Verdict: unjudged(check)})
	if err != nil {
		return nil, err
	}
	if err := finding.StartFirstRun(ctx, project.Project, report.Actor, s.backlogOf(report)); err != nil {
		return nil, err
	}
	if err := openContradictions(ctx, tx, project, finding); err != nil {
		return nil, err
	}
	return finding, tx.AddFingerprints(ctx, finding.Finding, models.LikeCheck, checkPrints(subject)...)
}

// backlogOf has no limit for a person or a scan, who send few.
func (s *Service) backlogOf(report Report) int {
	if report.Token == "" {
		return 0
	}
	return s.TokenBacklog
}

func addFinding(ctx context.Context, tx *lifecycle.Tx, report Report, finding models.Finding) (*lifecycle.Locked, error) {
	source := finding.Check.Bundle.Source
	finding.Project, finding.Sources = report.Project, []string{source}
	added, err := tx.Add(ctx, finding, models.Event{Kind: models.EventSubmitted, Actor: report.Actor, Detail: "Reported by " + source + "."})
	if err != nil {
		return nil, err
	}
	return added, tx.AddSubmission(ctx, report.submission(added.ID, source))
}

// unjudged is the verdict of a finding that waits for its first run.
func unjudged(check models.Check) models.Verdict {
	return models.Verdict{Title: check.Bundle.Title, Rule: check.Rule.ID, Run: models.Run{Attempts: []models.Attempt{}}}
}

func checkPrints(subject gate.Subject) []models.Fingerprint {
	claim := gate.Subject{Project: subject.Project, Check: subject.Check.Unbacked()}
	prints := append(claim.Claims(), claim.Question(), claim.Repeat(), claim.Way())
	if subject.Check.Claimed != nil {
		prints = append(prints, subject.Way())
	}
	return prints
}
