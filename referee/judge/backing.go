package judge

import (
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/score"
)

// Backed returns a case and its run as the rule that backs them sees them, if one does.
func (c Case) Backed(run models.Run) (backed Case, witnessed models.Run, found bool) {
	if !c.mayBeBacked(run) {
		return Case{}, models.Run{}, false
	}
	heaviest := -1.0
	for _, rule := range models.BuiltInRules() {
		isReplaced := slices.ContainsFunc(c.Project.Rules, func(own models.Rule) bool { return strings.EqualFold(own.ID, rule.ID) })
		if !rule.Backs || isReplaced || c.Project.SwitchedOff(rule.ID) {
			continue
		}
		candidate, seen := c.Under(rule.Rule, run)
		facts := candidate.facts(seen)
		failsEveryTime := score.Outcome(seen) == models.OutcomeReproduced
		if failsEveryTime && !facts.Doubts.ThirdParty && facts.Score.Weight > heaviest {
			backed, witnessed, found, heaviest = candidate, seen, true, facts.Score.Weight
		}
	}
	return backed, witnessed, found
}

func (c Case) mayBeBacked(run models.Run) bool {
	switch {
	case !c.Project.Backs(), c.Check.Claimed != nil, len(run.Attempts) < score.FirstAttempts:
		return false
	case !slices.ContainsFunc(run.Attempts, hasWitnessed):
		return false
	}
	route, reason := score.Route(c.facts(run))
	switch {
	case route != models.RouteSuspect:
		return false
	case reason == models.ReasonBlocked:
		return run.Count(models.ResultBlocked) == len(run.Attempts)
	default:
		return reason == models.ReasonScore && c.Check.Rule.Oracle == models.OracleAgent
	}
}

func hasWitnessed(attempt models.Attempt) bool {
	return len(attempt.Witnessed.Signals) > 0 || attempt.Witnessed.Status != 0
}

// Under returns a case and its run as a backing rule sees them: it judges what each attempt witnessed, and nothing else.
func (c Case) Under(rule models.Rule, run models.Run) (Case, models.Run) {
	claimed := &models.Claimed{Rule: c.Check.Rule, Observe: c.Check.Observe}
	if claimed.Seen, _ = c.seen(run); run.Count(models.ResultReproduced) == 0 && run.Count(models.ResultBlocked) > 0 {
		claimed.Seen = withMessage("the replay was blocked", firstWith(run, models.ResultBlocked))
	}
	backed := Case{
		Project: c.Project, Check: models.Check{Bundle: c.Check.Bundle, Rule: rule, Claimed: claimed},
		Record: c.BackingRecords[rule.ID], Contradicted: c.Contradicted,
	}
	compiled, err := compileRule(models.Check{Rule: rule})
	if err != nil {
		return backed, models.Run{}
	}
	var seen models.Run
	for _, attempt := range slices.Concat(run.Attempts, run.ForBacking) {
		// A further attempt that failed on our side takes nothing from those before it.
		if attempt.Result != models.ResultError || len(seen.Attempts) < len(run.Attempts) {
			seen.Attempts = append(seen.Attempts, compiled.judgeWitnessed(attempt))
		}
	}
	if run.WithoutThirdParties != nil {
		seen.WithoutThirdParties = new(compiled.judgeWitnessed(*run.WithoutThirdParties))
	}
	return backed, seen
}

// judgeWitnessed holds the rule against what an attempt witnessed. Where the finding's own check fails and the rule does
// not, something else is wrong, so the attempt shows no fix either.
func (r compiledRule) judgeWitnessed(attempt models.Attempt) models.Attempt {
	if attempt.Result == models.ResultError {
		return attempt
	}
	own := attempt
	attempt.Signals, attempt.Status, attempt.Witnessed = slices.Clone(own.Witnessed.Signals), own.Witnessed.Status, models.Witnessed{}
	attempt.Observed = nil
	attempt = r.relevant(attempt)
	switch {
	case r.ruling(storedState(attempt, false)).Result == models.ResultReproduced:
		attempt.Result, attempt.Step, attempt.Cause, attempt.Message, attempt.Selector = models.ResultReproduced, 0, "", "", ""
	case own.Result == models.ResultReproduced:
		attempt.Result, attempt.Cause = models.ResultBlocked, models.CauseOutOfScope
		attempt.Message = fmt.Sprintf("the rule %s passed, but the finder's own condition still fails", r.ID)
	}
	return attempt
}

// wantsAnotherForBacking reports whether one more attempt can take the rule that backs a run to a higher route.
func wantsAnotherForBacking(c Case, run models.Run) bool {
	backed, witnessed, found := c.Backed(run)
	failedOnOurSide := len(witnessed.Attempts) < len(run.Attempts)+len(run.ForBacking)
	return found && !failedOnOurSide && wantsAnother(backed, witnessed)
}

// addBacking gives the verdict on a claim its backing, and that of a backing rule its claim.
func (c Case) addBacking(v *models.Verdict) {
	if backed, witnessed, found := c.Backed(v.Run); found {
		v.Backing = backingOf(Verdict(backed, witnessed))
		v.Rationale += " " + backingTold(backed.Check.Rule, *v.Backing)
	}
	if claimed := c.Check.Claimed; claimed != nil {
		v.Claim = &models.Claim{Rule: claimed.Rule.ID, Condition: c.Check.Unbacked().Claim(), Seen: claimed.Seen}
		v.Rationale += " " + sentence("The finder asked for "+code(v.Claim.Condition)+", and I chose this rule for what I saw myself in those replays")
	}
	if v.Claim != nil && v.Outcome == models.OutcomeReproduced {
		v.Backing = backingOf(*v)
	}
}

func backingOf(v models.Verdict) *models.Backing {
	return &models.Backing{Rule: v.Rule, Seen: v.Seen, K: v.K, N: v.N, Score: v.Score.Value, Route: v.Route}
}

func backingTold(rule models.Rule, backing models.Backing) string {
	return sentence(fmt.Sprintf("My own evidence backs this, under the rule “%s”: in %s, %s", rule.Title, share(backing.K, backing.N), backing.Seen))
}
