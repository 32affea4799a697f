package judge

import (
	"fmt"
	"slices"
	"sync"

	"referee/models"
	"referee/referee/score"
)

// Backed returns a case and its run as the rule that backs them sees them, if one does.
func (c Case) Backed(run models.Run) (backed Case, witnessed models.Run, found bool) {
	if c = c.onItsSite(); !c.mayBeBacked(run) {
		return Case{}, models.Run{}, false
	}
	claimed, heaviest := c.claimed(run), -1.0
	for _, rule := range c.Project.BackingRules() {
		if rule.BuiltIn().FromBaseline && run.Compared() != models.BaselineNew {
			continue
		}
		candidate, seen := c.under(rule, claimed, run)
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
	case !slices.ContainsFunc(run.Attempts, hasWitnessed) && run.Compared() != models.BaselineNew:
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
	return c.under(rule, c.claimed(run), run)
}

func (c Case) claimed(run models.Run) *models.Claimed {
	claimed := &models.Claimed{Rule: c.Check.Rule, Observe: c.Check.Observe}
	if claimed.Seen, _ = c.seen(run); run.Count(models.ResultReproduced) == 0 && run.Count(models.ResultBlocked) > 0 {
		claimed.Seen = withMessage("the replay was blocked", firstWith(run, models.ResultBlocked))
	}
	return claimed
}

// backingRules are compiled once, since each verdict on a finder's own condition tries them all.
var backingRules = sync.OnceValue(func() map[string]compiledRule {
	compiled := map[string]compiledRule{}
	for _, rule := range (models.Project{}).BackingRules() {
		// The one that takes its condition from the bundle has none to compile.
		compiled[rule.ID], _ = compileRule(models.Check{Rule: rule})
	}
	return compiled
})

// judgeUnder holds a backing rule against an attempt. For the baseline's rule, the finder's own check is the evidence.
func judgeUnder(rule models.Rule, attempt models.Attempt) models.Attempt {
	if compiled := backingRules()[rule.ID]; compiled.condition != nil {
		return compiled.judgeWitnessed(attempt)
	}
	return attempt
}

func (c Case) under(rule models.Rule, claimed *models.Claimed, run models.Run) (Case, models.Run) {
	check := models.Check{Bundle: c.Check.Bundle, Environment: c.Check.Environment, Rule: rule, Claimed: claimed}
	if rule.BuiltIn().FromBaseline {
		check.Rule.Condition, check.Observe = c.Check.Rule.Condition, c.Check.Observe
	}
	backed := Case{Project: c.Project, Check: check, Record: c.BackingRecords[rule.ID], Contradicted: c.Contradicted}
	var seen models.Run
	for _, attempt := range slices.Concat(run.Attempts, run.ForBacking) {
		// A further attempt that failed on our side takes nothing from those before it.
		if attempt.Result != models.ResultError || len(seen.Attempts) < len(run.Attempts) {
			seen.Attempts = append(seen.Attempts, judgeUnder(rule, attempt))
		}
	}
	if run.WithoutThirdParties != nil {
		seen.WithoutThirdParties = new(judgeUnder(rule, *run.WithoutThirdParties))
	}
	if run.Baseline != nil {
		baseline := *run.Baseline
		baseline.Attempts = slices.Clone(baseline.Attempts)
		for i, attempt := range baseline.Attempts {
			baseline.Attempts[i] = judgeUnder(rule, attempt)
		}
		seen.Baseline = concluded(baseline)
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
