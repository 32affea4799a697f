// Package recheck says what a later run shows about a bug that an earlier one saw: still there, fixed, back, or unknown.
// It stores nothing.
package recheck

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/judge"
	"referee/referee/score"
)

// keptSightings is few, so that the rate that a fix is held against is the bug's rate of late.
const keptSightings = 5

// Pace is how a run goes on when an earlier one has seen the bug. It is nil where an ordinary run will do.
func Pace(finding models.Finding) func(models.Run) judge.Pace {
	if !HasKnownBug(finding) {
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

// Prepare fits a case to a finding whose bug an earlier run has seen.
func Prepare(c judge.Case, finding models.Finding) judge.Case {
	if !HasKnownBug(finding) {
		return c
	}
	c.Earlier = bugOf(finding).Attempt
	if hasOpenTicket(finding) {
		c.Project.Replays.Max = score.FirstAttempts
	}
	return c
}

// HasKnownBug reports whether a run of the finding is a re-check.
func HasKnownBug(finding models.Finding) bool {
	return len(finding.Sightings) > 0 && finding.State != models.StateRejected
}

// hasOpenTicket is true of a finding whose verdict stands, so that attempts toward a higher route would be wasted.
func hasOpenTicket(finding models.Finding) bool {
	return finding.State == models.StateFiled && !finding.Ticket.Closed
}

func sightingOf(verdict models.Verdict) models.Sighting {
	return models.Sighting{Reproduced: verdict.K, Held: verdict.Count(models.ResultHeld)}
}

// startsAfresh reports whether a finding forgets its bug when its check is changed. Nothing rests on its verdict yet,
// and what failed the old check need be no bug under the new one.
func startsAfresh(finding models.Finding) bool {
	return finding.Decision == nil && finding.Ticket == nil && finding.FixedAt.IsZero()
}

// Follow notes on a finding what a finished run says about its bug. Replayed is the check and the project that the run
// was made with. It returns what the ticket should hear, if anything.
func Follow(finding *models.Finding, replayed gate.Subject, run models.FindingRun, confirmed Confirmation) (note models.TicketNote) {
	verdict, bug := *run.Verdict, bugOf(*finding)
	change := changeSince(bug, replayed.Check, replayed.Project)
	switch {
	case change != "" && startsAfresh(*finding) && bug.Attempt != nil:
		// The bug is kept, so that the finding returns if the change is taken back.
		finding.Sightings, finding.Bug = nil, &bug
	case change != "" && startsAfresh(*finding), change == "" && len(finding.Sightings) == 0:
		finding.Sightings, finding.Bug = nil, nil
	}
	var recheck *models.Recheck
	if HasKnownBug(*finding) {
		recheck = new(recheckOf(*finding, run, change, confirmed))
		note = noteOn(*finding, *recheck, run.Trigger)
	}
	finding.Recheck = recheck
	switch {
	case verdict.SawBug():
		finding.Bug = new(bugAfter(*finding, replayed, verdict.Run))
		finding.Sightings = append([]models.Sighting{sightingOf(verdict)}, finding.Sightings[:min(len(finding.Sightings), keptSightings-1)]...)
		finding.FixedAt, finding.Regressed = time.Time{}, finding.Regressed || !finding.FixedAt.IsZero()
	case recheck != nil && recheck.Result == models.RecheckFixed:
		// Whatever has changed in the check, the fix has been shown, and the present check is the one that watches it.
		check := replayed.Check.Unbacked()
		bug.Rule, bug.Observe, bug.Settings = check.Rule, check.Observe, models.CheckSettingsOf(replayed.Project)
		finding.Bug, finding.FixedAt, finding.Regressed = &bug, cmp.Or(finding.FixedAt, recheck.At), false
	}
	return note
}

// recheckOf sums up a run. Change says how the check differs from the one that saw the bug, if it does.
func recheckOf(finding models.Finding, run models.FindingRun, change string, confirmed Confirmation) models.Recheck {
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
	held := fmt.Sprintf("all %d attempts passed", verdict.N)
	switch {
	case verdict.SawBug() && wasFixed:
		return said(models.RecheckRegressed, "The bug is back", slices.Concat([]string{reproduced}, changed)...)
	case verdict.SawBug():
		return said(models.RecheckStillThere, "The bug is still there", slices.Concat([]string{reproduced}, changed)...)
	case confirmed.doubt != "":
		return said(models.RecheckUnverified, "Could not verify", confirmed.doubt)
	case wasFixed && verdict.Outcome == models.OutcomeNotReproduced:
		return said(models.RecheckFixed, "Still fixed", slices.Concat([]string{held}, changed, confirmed.also)...)
	case score.ShowsFix(finding.Sightings, verdict.Run) && !finding.Check.Site().IsDefault():
		return said(models.RecheckPassed, "Passes now", held+" at "+finding.Check.Site().BaseURL, "Only the default environment can show a fix")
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
		return "it fails only because the site has had one of its texts before, and passes with new ones"
	case verdict.K > 0:
		return "it fails only while a third party is on the page"
	case !score.AllHeld(verdict.Run):
		return fmt.Sprintf("%d of %d attempts were blocked (%s)", verdict.Count(models.ResultBlocked), verdict.N, verdict.Attempts[verdict.Shown()].Message)
	case possible:
		return fmt.Sprintf("%d attempts passed, and a bug that shows as seldom as this one needs %d", verdict.N, needed)
	default:
		return fmt.Sprintf("%d attempts passed, but the bug shows so seldom that even %d would not rule out luck", verdict.N, score.MostFixAttempts)
	}
}

// closedAsDone tells a ticket that was closed as mended from one that was closed as a duplicate or not a bug.
func closedAsDone(finding models.Finding) bool {
	decision := finding.Decision
	return finding.Ticket != nil && finding.Ticket.Closed && decision != nil && decision.Origin == models.FromTracker && decision.Choice == models.ChoiceApprove
}

// noteOn is what the ticket hears of a recheck. Only news gets a note, or each deploy would add a comment.
func noteOn(before models.Finding, recheck models.Recheck, trigger models.Trigger) models.TicketNote {
	told := before.Recheck != nil && before.Recheck.TicketDone && trigger != models.TriggerTicketDone
	switch {
	case recheck.Result == models.RecheckRegressed:
		return models.TicketNote{Text: recheck.Detail, Reopen: true}
	case recheck.Result == models.RecheckFixed && before.FixedAt.IsZero():
		return models.TicketNote{Text: recheck.Detail}
	case recheck.Result == models.RecheckPassed && (before.Recheck == nil || before.Recheck.Result != recheck.Result):
		return models.TicketNote{Text: recheck.Detail}
	case recheck.Result == models.RecheckFixed, !recheck.TicketDone, told && before.Recheck.Result == recheck.Result:
		return models.TicketNote{}
	default:
		return models.TicketNote{Text: "This ticket is closed as done. " + recheck.Detail + " It will be checked again after the next deploy."}
	}
}
