package referee

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"referee/models"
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
	settled := hasOpenTicket(finding)
	return func(sofar models.Run) judge.Pace {
		made, held := len(sofar.Attempts), sofar.Count(models.ResultHeld)
		wrote := slices.ContainsFunc(sofar.Attempts, func(attempt models.Attempt) bool { return len(attempt.Trail.Writes) > 0 })
		switch {
		case held == made && made < needed, settled && made < score.FirstAttempts:
			return judge.Another
		case settled && !wrote:
			// After a write, only a usual run can tell the bug from a text that the site has had before.
			return judge.Stop
		default:
			return judge.Usual
		}
	}
}

func hasKnownBug(finding models.Finding) bool {
	return len(finding.Sightings) > 0 && finding.State != models.StateRejected
}

// hasOpenTicket is true of a finding whose verdict stands, so that attempts toward a higher route would be wasted.
func hasOpenTicket(finding models.Finding) bool {
	return finding.State == models.StateFiled && !finding.Ticket.Closed
}

// failedTheCheck is false where the site only refused a text that it had been sent before.
func failedTheCheck(verdict models.Verdict) bool {
	return verdict.K > 0 && verdict.Reason != models.ReasonState
}

// sawBug is also false where the failure was a third party's.
func sawBug(verdict models.Verdict) bool {
	return failedTheCheck(verdict) && verdict.Reason != models.ReasonThirdParty
}

func sightingOf(verdict models.Verdict) models.Sighting {
	return models.Sighting{Reproduced: verdict.K, Held: verdict.Count(models.ResultHeld)}
}

// startsAfresh reports whether a finding forgets its bug when its check is changed. Nothing rests on its verdict yet,
// and what failed the old check need be no bug under the new one.
func startsAfresh(finding models.Finding) bool {
	return finding.Decision == nil && finding.Ticket == nil && finding.FixedAt.IsZero()
}

// followBug notes on the finding what a finished run says about its bug, and tells the ticket what it should hear.
// It returns nil unless an earlier run had seen the bug.
func (p *passage) followBug(ctx context.Context, run models.FindingRun) (*models.Recheck, error) {
	finding, verdict, replayed := p.finding, *run.Verdict, p.subject
	replayed.Project = p.settings.AppliedTo(replayed.Project)
	bug := bugOf(*finding)
	change := changeSince(bug, replayed.Check, replayed.Project)
	if change != "" && startsAfresh(*finding) {
		finding.Sightings, finding.Bug = nil, nil
	}
	var recheck *models.Recheck
	var note models.TicketNote
	if hasKnownBug(*finding) {
		recheck = new(recheckOf(*finding, run, change, p.confirmed))
		note = noteOn(*finding, *recheck, run.Trigger)
	}
	finding.Recheck = recheck
	switch {
	case sawBug(verdict):
		finding.Bug = new(bugAfter(*finding, replayed, verdict.Run))
		finding.Sightings = append([]models.Sighting{sightingOf(verdict)}, finding.Sightings[:min(len(finding.Sightings), keptSightings-1)]...)
		finding.FixedAt = time.Time{}
	case recheck != nil && recheck.Result == models.RecheckFixed:
		// Whatever has changed in the check, the fix has been shown, and the present check is the one that watches it.
		bug.Rule, bug.Observe, bug.Settings = replayed.Check.Rule, replayed.Check.Observe, p.settings
		finding.Bug, finding.FixedAt = &bug, cmp.Or(finding.FixedAt, recheck.At)
	}
	if note.Text == "" || finding.State == models.StateDismissed {
		return recheck, nil
	}
	return recheck, p.tx.AddTicketNote(ctx, finding.ID, note)
}

// recheckOf sums up a run. Change says how the check differs from the one that saw the bug, if it does.
func recheckOf(finding models.Finding, run models.FindingRun, change string, confirmed confirmation) models.Recheck {
	verdict, wasFixed := *run.Verdict, !finding.FixedAt.IsZero()
	said := func(result models.RecheckResult, opening string, facts ...string) models.Recheck {
		if run.Deploy != "" {
			opening += " on version " + run.Deploy
		}
		return models.Recheck{
			Result: result, Detail: opening + ": " + strings.Join(facts, ". ") + ".",
			TicketDone: closedAsDone(finding), CheckChanged: change != "", At: *run.FinishedAt,
		}
	}
	var changed []string
	if change != "" {
		changed = []string{"Since the bug was last seen, " + change}
	}
	reproduced := fmt.Sprintf("%d of %d attempts reproduced it", verdict.K, verdict.N)
	if verdict.Seen != "" {
		reproduced += " (" + verdict.Seen + ")"
	}
	held := fmt.Sprintf("all %d attempts held", verdict.N)
	switch {
	case sawBug(verdict) && wasFixed:
		return said(models.RecheckRegressed, "The bug is back", slices.Concat([]string{reproduced}, changed)...)
	case sawBug(verdict):
		return said(models.RecheckStillThere, "The bug is still there", slices.Concat([]string{reproduced}, changed)...)
	case confirmed.doubt != "":
		return said(models.RecheckUnverified, "Could not verify", confirmed.doubt)
	case wasFixed && verdict.Outcome == models.OutcomeNotReproduced:
		return said(models.RecheckFixed, "Still fixed", slices.Concat([]string{held}, changed, confirmed.also)...)
	case score.ShowsFix(finding.Sightings, verdict.Run):
		// Rounded up, so that the chance is never understated.
		luck := math.Ceil(1000*score.Luck(finding.Sightings, verdict.N)) / 10
		held += fmt.Sprintf("; were the bug still there, the chance of that would be at most %.1f%%", luck)
		return said(models.RecheckFixed, "Fixed", slices.Concat([]string{held}, changed, confirmed.also)...)
	default:
		return said(models.RecheckUnverified, "Could not verify", slices.Concat([]string{whyUnverified(finding.Sightings, verdict)}, changed)...)
	}
}

func whyUnverified(sightings []models.Sighting, verdict models.Verdict) string {
	needed, possible := score.AttemptsToFix(sightings)
	switch {
	case verdict.N == 0:
		return "no attempt was made. " + strings.TrimSuffix(verdict.Why, ".")
	case verdict.Reason == models.ReasonState:
		return "it fails only because the site has had one of its texts before, and holds with new ones"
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
