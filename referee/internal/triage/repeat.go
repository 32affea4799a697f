package triage

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/recheck"
)

// findRepeated returns the finding that a check is an exact repeat of, or 0. A dismissed finding takes no repeats:
// they have to meet the project's memory.
func findRepeated(ctx context.Context, tx *store.Store, project string, subject gate.Subject) (int64, error) {
	repeats, err := tx.Alike(ctx, project, models.LikeCheck, subject.Repeat())
	if err != nil {
		return 0, err
	}
	var closed int64
	for _, earlier := range repeats {
		if _, _, disagree := subject.Disagreement(earlier.Check); disagree && mayBeRight(earlier) {
			continue
		}
		primary, err := primaryOf(ctx, tx, earlier)
		switch {
		case err != nil:
			return 0, err
		case lifecycle.Open(primary):
			return primary.ID, nil
		case closed == 0 && primary.ID == earlier.ID && primary.State != models.StateDismissed:
			// The steps of a finding that had only joined this one may fail where its own do not.
			closed = primary.ID
		}
	}
	return closed, nil
}

// primaryOf returns the finding that one has joined, or else that one itself.
func primaryOf(ctx context.Context, db *store.Store, finding models.Finding) (models.Finding, error) {
	if finding.DuplicateOf == nil {
		return finding, nil
	}
	return db.Finding(ctx, *finding.DuplicateOf)
}

// addRepeat makes a report a further source of a finding, which is replayed only if that could show something new.
func addRepeat(ctx context.Context, tx *lifecycle.Tx, id int64, report Report, bundle models.Bundle) (*lifecycle.Locked, error) {
	if err := tx.AddSubmission(ctx, report.submission(id, bundle.Source)); err != nil {
		return nil, err
	}
	finding, err := tx.Lock(ctx, id)
	if err != nil {
		return nil, err
	}
	deployed, err := tx.DeployedSinceLastRun(ctx, finding.Finding)
	if err != nil {
		return nil, err
	}
	last, err := tx.LastRun(ctx, id)
	if err != nil {
		return nil, err
	}
	var because string
	replay := true
	switch {
	case finding.Replaying:
		because = "A replay is already under way."
	case finding.State == models.StateFixed:
		because = "It had been fixed, so it is replayed as a possible regression."
	case finding.Reason == models.ReasonMemory, finding.Reason == models.ReasonFlakySelector:
		because = "It is replayed to see whether the page has changed."
	case finding.Reason == models.ReasonExpired:
		because = "It had expired with its preview, so it is replayed."
	case deployed:
		because = "There has been a deploy since its last replay, so it is replayed."
	case !recheck.HasKnownBug(finding.Finding) && mayHaveMissedThePage(last, tx.Now()):
		because = "Its last replay may not have reached the page that it is about, so it is replayed."
	default:
		replay, because = false, "There has been no deploy since its last replay, so it is not replayed."
	}
	if replay {
		if err := finding.CheckAgain(ctx, models.TriggerRepeat); err != nil {
			return nil, err
		}
	}
	detail := fmt.Sprintf("Reported again by %s, as “%.200s”. %s", bundle.Source, bundle.Title, because)
	return finding, finding.Save(ctx, models.Event{Kind: models.EventRepeated, Actor: report.Actor, Detail: detail})
}

// recentRepeat is how long a replay for one repeat also answers the next, where nothing shows that it went wrong.
const recentRepeat = 10 * time.Minute

// mayHaveMissedThePage reports whether a run that saw no bug may have met a page that was down, or a notice in its place.
func mayHaveMissedThePage(run models.FindingRun, now time.Time) bool {
	if run.Verdict == nil || run.Verdict.K > 0 || run.Verdict.N == 0 {
		return false
	}
	attempt := run.Verdict.Attempts[run.Verdict.Shown()]
	trail := attempt.Trail
	switch {
	case attempt.Result == models.ResultBlocked, trail.Status >= http.StatusBadRequest, len(trail.Failures) > 0:
		return true
	case len(trail.Steps) == 0, len(trail.Elements) > 0:
		return false
	case slices.ContainsFunc(trail.Steps, func(step models.StepTrail) bool { return len(step.Via) > 0 && step.Via[0] != step.To }):
		return true
	default:
		// No selector matched, so any page would have passed.
		return run.Trigger != models.TriggerRepeat || now.Sub(*run.FinishedAt) > recentRepeat
	}
}
