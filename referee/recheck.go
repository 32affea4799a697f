package referee

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
	"referee/referee/score"
)

// keptSightings is few, so that the rate that a fix is held against is the bug's rate of late.
const keptSightings = 5

// recheckPace is how a run goes on when an earlier one has seen the bug. It is nil where an ordinary run will do.
func recheckPace(finding models.Finding) func(models.Run) judge.Pace {
	if !hasKnownBug(finding) {
		return nil
	}
	needed, _ := score.AttemptsToFix(finding.Sightings)
	if !finding.FixedAt.IsZero() {
		needed = score.FirstAttempts
	}
	// An open ticket's verdict stands, so attempts toward a higher route would be wasted.
	settled := finding.State == models.StateFiled && !finding.Ticket.Closed
	return func(sofar models.Run) judge.Pace {
		made, held := len(sofar.Attempts), sofar.Count(models.ResultHeld)
		switch {
		case held == made && made < needed, settled && made < score.FirstAttempts:
			return judge.Another
		case settled:
			return judge.Stop
		default:
			return judge.Usual
		}
	}
}

func hasKnownBug(finding models.Finding) bool {
	return len(finding.Sightings) > 0 && finding.State != models.StateRejected
}

// sawBug is false where the failure was a third party's.
func sawBug(verdict models.Verdict) bool {
	return verdict.K > 0 && verdict.Reason != models.ReasonThirdParty
}

// followBug notes on a finding what a finished run says about its bug, and tells the ticket what it should hear.
// It returns nil unless an earlier run had seen the bug.
func followBug(ctx context.Context, tx *store.Store, finding *models.Finding, run models.FindingRun, rule models.Rule) (*models.Recheck, error) {
	sameRule := asksTheSame(finding.Check.Rule, rule)
	if !sameRule && (finding.State == models.StateSuspect || finding.State == models.StateQueued) {
		// What failed the old rule is no bug under the new one, so the finding starts afresh.
		finding.Sightings = nil
	}
	var recheck *models.Recheck
	var note models.TicketNote
	if hasKnownBug(*finding) {
		recheck = new(recheckOf(*finding, run, sameRule))
		note = noteOn(*finding, *recheck, run.Trigger)
	}
	finding.Recheck = recheck
	if verdict := *run.Verdict; sawBug(verdict) {
		sighting := models.Sighting{Reproduced: verdict.K, Held: verdict.Count(models.ResultHeld)}
		finding.Sightings = append([]models.Sighting{sighting}, finding.Sightings[:min(len(finding.Sightings), keptSightings-1)]...)
		finding.FixedAt = time.Time{}
	} else if recheck != nil && recheck.Result == models.RecheckFixed && finding.FixedAt.IsZero() {
		finding.FixedAt = recheck.At
	}
	if note.Text == "" || finding.State == models.StateDismissed {
		return recheck, nil
	}
	return recheck, tx.AddTicketNote(ctx, finding.ID, note)
}

func recheckOf(finding models.Finding, run models.FindingRun, sameRule bool) models.Recheck {
	verdict, wasFixed := *run.Verdict, !finding.FixedAt.IsZero()
	said := func(result models.RecheckResult, opening, facts string) models.Recheck {
		if run.Deploy != "" {
			opening += " on version " + run.Deploy
		}
		if !sameRule {
			facts += ". The rule has been changed since the finding was judged"
		}
		return models.Recheck{Result: result, Detail: opening + ": " + facts + ".", TicketDone: closedAsDone(finding), At: *run.FinishedAt}
	}
	reproduced := fmt.Sprintf("%d of %d attempts reproduced it", verdict.K, verdict.N)
	if verdict.Seen != "" {
		reproduced += " (" + verdict.Seen + ")"
	}
	held := fmt.Sprintf("all %d attempts held", verdict.N)
	switch {
	case sawBug(verdict) && wasFixed:
		return said(models.RecheckRegressed, "The bug is back", reproduced)
	case sawBug(verdict):
		return said(models.RecheckStillThere, "The bug is still there", reproduced)
	case wasFixed && verdict.Outcome == models.OutcomeNotReproduced:
		return said(models.RecheckFixed, "Still fixed", held)
	case score.ShowsFix(finding.Sightings, verdict.Run):
		// Rounded up, so that the chance is never understated.
		luck := math.Ceil(1000*score.Luck(finding.Sightings, verdict.N)) / 10
		return said(models.RecheckFixed, "Fixed", fmt.Sprintf("%s; were the bug still there, the chance of that would be at most %.1f%%", held, luck))
	default:
		return said(models.RecheckUnverified, "Could not verify", whyUnverified(finding.Sightings, verdict))
	}
}

func whyUnverified(sightings []models.Sighting, verdict models.Verdict) string {
	needed, possible := score.AttemptsToFix(sightings)
	switch {
	case verdict.N == 0:
		return "no attempt was made. " + strings.TrimSuffix(verdict.Why, ".")
	case verdict.K > 0:
		return "it fails only while a third party is on the page"
	case !score.AllHeld(verdict.Run):
		return fmt.Sprintf("%d of %d attempts were blocked (%s)", verdict.Count(models.ResultBlocked), verdict.N, verdict.Attempts[verdict.Shown()].Message)
	case possible:
		return fmt.Sprintf("%d attempts held, and a bug that shows as seldom as this one needs %d", verdict.N, needed)
	default:
		return fmt.Sprintf("%d attempts held, but the bug shows so seldom that even %d would not rule out luck", verdict.N, score.MostFixAttempts)
	}
}

// closedAsDone tells a ticket that was closed as mended from one that was closed as a duplicate or not a bug.
func closedAsDone(finding models.Finding) bool {
	decision := finding.Decision
	return finding.Ticket != nil && finding.Ticket.Closed && decision != nil && decision.By == jiraActor && decision.Choice == models.ChoiceApprove
}

// noteOn is what the ticket hears of a recheck. Only news gets a note, or each deploy would add a comment.
func noteOn(before models.Finding, recheck models.Recheck, trigger models.Trigger) models.TicketNote {
	told := before.Recheck != nil && before.Recheck.TicketDone && trigger != models.TriggerTicketDone
	switch {
	case recheck.Result == models.RecheckRegressed:
		return models.TicketNote{Text: recheck.Detail, Reopen: true}
	case recheck.Result == models.RecheckFixed && before.FixedAt.IsZero():
		return models.TicketNote{Text: recheck.Detail}
	case recheck.Result == models.RecheckFixed, !recheck.TicketDone, told && before.Recheck.Result == recheck.Result:
		return models.TicketNote{}
	default:
		return models.TicketNote{Text: "This ticket is closed as done. " + recheck.Detail + " It will be checked again after the next deploy."}
	}
}

// replacesVerdict is false of a recheck that did not see the bug: the finding keeps the verdict that shows it.
func replacesVerdict(recheck *models.Recheck) bool {
	return recheck == nil || recheck.Result == models.RecheckStillThere || recheck.Result == models.RecheckRegressed
}

// eventOf is the line that a finished run adds to the history.
func eventOf(run models.FindingRun, recheck *models.Recheck) models.Event {
	if recheck == nil {
		return models.Event{Kind: models.EventJudged, Detail: run.Verdict.Why, RunID: &run.ID}
	}
	return models.Event{Kind: models.EventKind(recheck.Result), Detail: recheck.Detail, RunID: &run.ID}
}
