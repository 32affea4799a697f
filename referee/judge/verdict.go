package judge

import (
	"slices"

	"referee/models"
	"referee/referee/score"
)

// Case is a finding with everything but its replays that bears on the verdict.
type Case struct {
	Project models.Project
	Check   models.Check
	// Record is people's decisions on the rule so far.
	Record models.Record
	// BackingRecords are those of the built-in rules that may back the finding, by their IDs.
	BackingRecords map[string]models.Record
	// Contradicted means that a contradiction with another finding is open.
	Contradicted bool
	// Suppressed is the reason, if any, for which earlier decisions reject the finding.
	Suppressed models.Reason
	// Brake is the reason, if any, for which the finding may not be filed automatically.
	Brake models.Reason
	// Earlier is an attempt that saw the bug, if the run checks it again. One that holds must get to the same place.
	Earlier *models.Attempt
}

// Verdict grades, scores and routes a run. It is a pure function, so a stored run can be scored again.
func Verdict(c Case, run models.Run) models.Verdict {
	c, run.Attempts = c.onItsSite(), append([]models.Attempt{}, run.Attempts...)
	facts := c.facts(run)
	v := models.Verdict{
		Title:      c.Check.Bundle.Title,
		Rule:       c.Check.Rule.ID,
		Outcome:    score.Outcome(run),
		Thresholds: facts.Thresholds,
		Surface:    c.surface(run).Name,
		Condition:  c.Check.Claim(),
		Run:        run,
	}
	v.K, v.N = run.Tally()
	v.Route, v.Reason = score.Route(facts)
	v.Grade = score.Grade(v.Outcome, facts.Doubts)
	v.Hints = c.hints(run)
	v.Critical = v.Route != models.RouteRejected && v.Reason != models.ReasonState && slices.ContainsFunc(run.Attempts, c.isCritical)
	// Without replays to go by, the formula would give a number that stands for nothing.
	if v.Outcome != "" && v.Outcome != models.OutcomeError {
		v.Score = facts.Score
	}
	v.Seen, v.Offending = c.seen(run)
	v.Why = why(c, v)
	v.Rationale = rationale(c, v)
	c.addBacking(&v)
	return v
}

// Empty is the verdict on a bundle that has too little in it to be replayed.
func Empty(b models.Bundle, cause error) models.Verdict {
	return models.Verdict{
		Title:     b.Title,
		Rule:      b.Rule,
		Route:     models.RouteRejected,
		Reason:    models.ReasonEmpty,
		Condition: b.Condition,
		Why:       "The bundle has too little in it to be replayed, so it is rejected.",
		Rationale: sentence("I did not open a browser, because of what is missing (" + cause.Error() + ")"),
		Run:       models.Run{Attempts: []models.Attempt{}},
	}
}

// PassedBar reports whether enough of the first three attempts reproduced: two, or all for agent judgment.
func PassedBar(v models.Verdict) bool {
	return score.PassesBar(v.Score.Oracle, v.Run)
}

// wantsAnother reports whether, after the first three attempts, one more can lead to a higher route.
func wantsAnother(c Case, run models.Run) bool {
	return score.WorthAnother(c.facts(run), c.Project.Replays.Max)
}

func (c Case) facts(run models.Run) score.Facts {
	k, n := run.Tally()
	_, _, usedValue := c.usedValue(run)
	if failedAtGateway(run) {
		c.Brake = models.ReasonGateway
	}
	if !c.Check.Site().IsDefault() {
		c.Brake = models.ReasonEnvironment
	}
	if c.Check.Claimed != nil {
		c.Brake = models.ReasonBacked
	}
	return score.Facts{
		UsedValue:  usedValue,
		Run:        run,
		Score:      score.Of(c.Project, c.Check.Rule, c.Record, k, n),
		Thresholds: c.Project.ThresholdsOn(c.surface(run)),
		Doubts: score.Doubts{
			NearMiss:     len(c.differences(run)) > 0,
			Contradicted: c.Contradicted,
			ThirdParty:   heldWithoutThirdParties(run) || len(c.thirdPartyEvidence(run)) > 0,
		},
		Suppressed: c.suppressed(),
		Brake:      c.Brake,
	}
}

// suppressed is the reason, if any, for which the finding is rejected whatever its replays show.
func (c Case) suppressed() models.Reason {
	if c.Project.SwitchedOff(c.Check.Rule.ID) {
		return models.ReasonRuleOff
	}
	return c.Suppressed
}

// surface is the one that the shown attempt ended on.
func (c Case) surface(run models.Run) models.Surface {
	if shown := run.Shown(); shown >= 0 {
		return c.surfaceOf(run.Attempts[shown])
	}
	return models.Surface{}
}

func (c Case) surfaceOf(attempt models.Attempt) models.Surface {
	if attempt.URL == "" {
		return models.Surface{}
	}
	return c.Project.SurfaceAt(models.PathOf(attempt.URL))
}

func (c Case) isCritical(attempt models.Attempt) bool {
	return c.criticalBecause(attempt) != ""
}

// criticalBecause says why an attempt makes its finding critical, or returns "".
func (c Case) criticalBecause(attempt models.Attempt) string {
	rule := c.Check.Rule
	switch {
	case attempt.Result != models.ResultReproduced:
		return ""
	case rule.Severity == models.SeverityCritical:
		return "the rule's severity is critical"
	case rule.Oracle == models.OracleUniversal && c.surfaceOf(attempt).Critical:
		return "a universal rule failed on the critical surface " + c.surfaceOf(attempt).Name
	case rule.BuiltIn().Critical != nil:
		return rule.BuiltIn().Critical(attempt.Observed)
	default:
		return ""
	}
}
