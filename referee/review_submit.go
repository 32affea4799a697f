package referee

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/review"
)

// SubmitReview stores the code-review findings of a report, in SARIF or Referee's own format. Those at or above the
// threshold join the queue, and the others are suspects. It takes all of the report or none, and is safe to repeat.
func (s *Service) SubmitReview(ctx context.Context, report Report) ([]models.Finding, error) {
	entries, err := readReview(report)
	if err != nil {
		return nil, err
	}
	var findings []models.Finding
	err = s.store.InTx(ctx, func(tx *store.Store) error {
		findings = nil
		if err := tx.LockGates(ctx, report.Project); err != nil {
			return err
		}
		project, err := tx.HoldSettings(ctx, report.Project)
		if err != nil {
			return err
		}
		verdicts := slices.DeleteFunc(review.Judge(entries, project.Project.Review, nil), review.Rejected)
		for i, fingerprint := range review.Fingerprints(verdicts) {
			finding, err := enterCode(ctx, tx, report, project.Project, verdicts[i], fingerprint)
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
func enterCode(ctx context.Context, tx *store.Store, report Report, project models.Project, v models.CodeVerdict, fingerprint models.Fingerprint) (models.Finding, error) {
	finding, event, err := knownCode(ctx, tx, report.Project, fingerprint)
	if err != nil {
		return finding, err
	}
	fresh := finding.ID == 0
	if fresh {
		finding = models.Finding{Project: report.Project, JudgedAt: tx.Now(), EverReproduced: true}
		event = models.Event{Kind: models.EventSubmitted, Detail: "Reported by " + v.Source + "."}
	}
	if fresh || followsSettings(finding) {
		record, err := tx.Record(ctx, report.Project, project.Review.RuleOf(v.Pattern))
		if err != nil {
			return finding, err
		}
		// The code may have moved. A repeat brings its new line, but no new factors: more sources raise no score.
		code := v.CodeFinding
		if !fresh {
			code = finding.Code.CodeFinding
			code.Line = v.Line
		}
		judgeCode(&finding, code, project, record)
	}
	event.Actor = report.Actor
	if err := tx.SaveFinding(ctx, &finding, event); err != nil {
		return finding, err
	}
	if report.Body, err = json.Marshal(v.CodeFinding); err != nil {
		return finding, err
	}
	for _, source := range v.Sources {
		if !slices.Contains(finding.Sources, source) {
			finding.Sources = append(finding.Sources, source)
			err = errors.Join(err, tx.AddSubmission(ctx, report.submission(finding.ID, source)))
		}
	}
	return finding, errors.Join(err, tx.AddFingerprints(ctx, finding, models.LikeCode, fingerprint))
}

// knownCode returns the finding that has a fingerprint, locked, with the event of its repeat; or else the zero Finding.
// A dismissal holds for as long as the project remembers it.
func knownCode(ctx context.Context, tx *store.Store, project string, fingerprint models.Fingerprint) (models.Finding, models.Event, error) {
	alike, err := tx.Alike(ctx, project, models.LikeCode, fingerprint)
	if err != nil || len(alike) == 0 {
		return models.Finding{}, models.Event{}, err
	}
	finding, err := tx.LockFinding(ctx, *cmp.Or(alike[0].DuplicateOf, &alike[0].ID))
	if err != nil || finding.State != models.StateDismissed {
		// A linter says the same on every push, which is not worth a line of history each time.
		return finding, models.Event{}, err
	}
	memories, err := tx.DismissalOf(ctx, project, finding.ID)
	if err != nil || len(memories) == 0 {
		return models.Finding{}, models.Event{}, err
	}
	event := models.Event{Kind: models.EventRemembered, Detail: "Reported again. The code has not changed, so the dismissal holds."}
	return finding, event, tx.AddMemoryHit(ctx, memories[0].ID, finding.ID)
}

// judgeCode gives a finding its verdict. Nothing has tested the claim, so it goes no further than the queue.
func judgeCode(finding *models.Finding, code models.CodeFinding, project models.Project, record models.Record) {
	v, rule := review.Score(code, project.Review, record), project.Review.RuleOf(code.Pattern)
	finding.Check = models.Check{Bundle: models.Bundle{Title: v.Title, Source: v.Source, Description: v.Description}, Rule: rule}
	finding.Verdict = models.Verdict{
		Title: v.Title, Rule: rule.ID, Route: models.RouteSuspect, Reason: models.ReasonScore, Code: &v,
		Score: models.Score{Value: v.Score, Oracle: rule.Oracle, Precision: v.Terms[0].Value, Record: record, Prior: rule.Prior},
		Seen:  review.Sum(v), Why: "This code-review finding scores " + v.Why, Run: models.Run{Attempts: []models.Attempt{}},
	}
	if v.Reported {
		finding.Route = models.RouteQueue
	}
}

func rescoreCode(ctx context.Context, tx *store.Store, finding *models.Finding, project models.Project, record models.Record) error {
	before := finding.Why
	if judgeCode(finding, finding.Code.CodeFinding, project, record); finding.Why == before {
		return nil
	}
	return saveRescored(ctx, tx, finding)
}
