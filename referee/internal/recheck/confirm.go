package recheck

import (
	"context"
	"fmt"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/projects"
	"referee/referee/judge"
	"referee/referee/score"
)

// mostMembersReplayed bounds the merged reports that one run replays before it calls their group fixed.
const mostMembersReplayed = 20

// Confirmation is what further replays say about a run in which the finding's own check held.
type Confirmation struct {
	// doubt says why the bug cannot be called fixed. It is empty if it can.
	doubt string
	// also tells of the further replays that held.
	also []string
	// Reproducing are the merged reports that still show their bug.
	Reproducing []int64
}

// Confirmer makes further replays before a finding is called fixed.
type Confirmer struct {
	Store  *store.Store
	Replay func(context.Context, judge.Case, judge.Options) (models.Run, error)
}

// Confirm makes the further replays that must hold before a finding is called fixed. They keep no evidence.
func (f Confirmer) Confirm(ctx context.Context, finding models.Finding, c judge.Case, run models.Run) (found Confirmation, err error) {
	wasFixed := !finding.FixedAt.IsZero()
	held := score.ShowsFix(finding.Sightings, run) || wasFixed && score.Outcome(run) == models.OutcomeNotReproduced
	if !HasKnownBug(finding) || !held {
		return found, nil
	}
	if change := changeSince(bugOf(finding), c.Check, c.Project); change != "" {
		if found, err = f.confirmByOldCheck(ctx, finding, c, change); err != nil {
			return found, err
		}
	}
	if found.doubt != "" || wasFixed {
		return found, nil
	}
	return f.confirmByMembers(ctx, finding, c, found)
}

// confirmByOldCheck replays a finding as it was checked when it showed its bug: a changed check that holds may only
// have stopped looking. The first run after the change just reports it.
func (f Confirmer) confirmByOldCheck(ctx context.Context, finding models.Finding, c judge.Case, change string) (Confirmation, error) {
	since := "the check passes, but " + change + " since the bug was seen"
	if startsAfresh(finding) || finding.Recheck == nil || !finding.Recheck.CheckChanged {
		return Confirmation{doubt: since + ". The next check also replays the finding as it was checked then"}, nil
	}
	bug := bugOf(finding)
	if changeOfSettings(bug, c.Check, bug.Settings.AppliedTo(c.Project)) != "" {
		return Confirmation{doubt: since + ", and no replay contacts a blocked host"}, nil
	}
	old, err := f.replayToConfirm(ctx, asCheckedThen(c, bug), finding.Sightings)
	switch {
	case err != nil:
		return Confirmation{}, err
	case score.ShowsFix(finding.Sightings, old.Run):
		return Confirmation{also: []string{"It also passed as it was checked when the bug was seen"}}, nil
	case old.SawBug():
		return Confirmation{doubt: since + ", and as it was checked then it still fails"}, nil
	case closedAsDone(finding) && lostItsElement(old):
		return Confirmation{also: []string{"What the check read when the bug was seen is gone from the page, and the ticket is closed as done"}}, nil
	default:
		return Confirmation{doubt: since + ", and as it was checked then " + whyUnverified(finding.Sightings, old)}, nil
	}
}

// asCheckedThen is a case with the rule, the observations and the settings that its bug was seen with.
func asCheckedThen(c judge.Case, bug models.Bug) judge.Case {
	c.Check.Rule, c.Check.Observe, c.Project = bug.Rule, bug.Observe, bug.Settings.AppliedTo(c.Project)
	return c
}

func lostItsElement(verdict models.Verdict) bool {
	return verdict.Outcome == models.OutcomeBlocked && verdict.Attempts[verdict.Shown()].Cause == models.CauseMissing
}

// confirmByMembers replays the reports that were merged into a finding, and that get to the bug in another way.
func (f Confirmer) confirmByMembers(ctx context.Context, primary models.Finding, c judge.Case, found Confirmation) (Confirmation, error) {
	members, err := f.Store.MembersThatReproduced(ctx, primary.ID)
	if err != nil {
		return found, err
	}
	members = otherWays(gate.Subject{Project: c.Project, Check: primary.Check}, members)
	chosen := members[:min(len(members), mostMembersReplayed)]
	for _, member := range chosen {
		verdict, doubt, err := f.replayMember(ctx, c.Project, member)
		if err != nil {
			return found, err
		}
		if verdict.SawBug() {
			found.Reproducing = append(found.Reproducing, member.ID)
		}
		if doubt != "" && found.doubt == "" {
			found.doubt = fmt.Sprintf("its own steps pass, but finding %d, which was merged into it, %s", member.ID, doubt)
		}
	}
	if len(chosen) > 0 {
		found.also = append(found.also, fmt.Sprintf("Of the merged reports with other steps or accounts, %d of %d were replayed, and passed", len(chosen), len(members)))
	}
	return found, nil
}

// replayMember returns the verdict on a merged report, and says why that does not show a fix, unless it does.
func (f Confirmer) replayMember(ctx context.Context, project models.Project, member models.Finding) (models.Verdict, string, error) {
	const advice = "; split it off if it no longer applies"
	check, obstacle := projects.Rebind(member, project)
	if obstacle != nil {
		return models.Verdict{}, "cannot be replayed in the project as it is now" + advice, nil //nolint:nilerr // The obstacle is the answer.
	}
	bug, sightings := bugOf(member), []models.Sighting{sightingOf(member.Verdict)}
	c := judge.Case{Project: project, Check: check, Earlier: bug.Attempt}
	// A changed check may hold only because it has stopped looking, so it counts only where the old one finds nothing to read.
	verdict, err := f.replayToConfirm(ctx, asCheckedThen(c, bug), sightings)
	if lostItsElement(verdict) && changeSince(bug, check, project) != "" {
		verdict, err = f.replayToConfirm(ctx, c, sightings)
	}
	switch {
	case err != nil:
		return verdict, "", err
	case verdict.SawBug():
		return verdict, "still reproduces, and has been split off", nil
	case score.ShowsFix(sightings, verdict.Run):
		return verdict, "", nil
	default:
		return verdict, "could not be verified: " + whyUnverified(sightings, verdict) + advice, nil
	}
}

// replayToConfirm makes just enough attempts to show that a bug is gone, or that it is not.
func (f Confirmer) replayToConfirm(ctx context.Context, c judge.Case, sightings []models.Sighting) (models.Verdict, error) {
	needed, _ := score.AttemptsToFix(sightings)
	c.Project.Replays.Max = score.FirstAttempts
	run, err := f.Replay(ctx, c, judge.Options{SkipBaseline: true, Pace: func(sofar models.Run) judge.Pace {
		if made := len(sofar.Attempts); made < needed && sofar.Count(models.ResultHeld) == made {
			return judge.Another
		}
		return judge.Usual
	}})
	if err != nil {
		return models.Verdict{}, err
	}
	return judge.Verdict(c, run), nil
}

// otherWays keeps one member for each way of replaying that differs from the primary's. The first of each further
// account comes before the rest.
func otherWays(primary gate.Subject, members []models.Finding) []models.Finding {
	ways := map[models.Fingerprint]bool{primary.Repeat(): true}
	accounts := map[string]bool{primary.Accounts(): true}
	var first, rest []models.Finding
	for _, member := range members {
		subject := gate.Subject{Project: primary.Project, Check: member.Check}
		switch {
		case !member.SawBug(), ways[subject.Repeat()]:
			continue
		case accounts[subject.Accounts()]:
			rest = append(rest, member)
		default:
			first = append(first, member)
		}
		ways[subject.Repeat()], accounts[subject.Accounts()] = true, true
	}
	return append(first, rest...)
}
