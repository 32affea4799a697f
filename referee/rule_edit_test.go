package referee_test

import (
	"context"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// wrongTotal returns a queued finding of a project's rule, on a site whose total is 3.
func wrongTotal(t *testing.T) (gated, int64) {
	g := newGated(t)
	g.Change(t, totalIs(soundCondition))
	g.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		run := refereetest.Run(map[bool]string{true: "HHH", false: "RRR"}[c.Check.Rule.Condition == typoCondition])
		for i := range run.Attempts {
			run.Attempts[i].Observed = models.Values{"total": models.Number(3)}
		}
		return run
	})
	finding := g.Judged(t, refereetest.Bundle("The total is off", totalRule))
	equal(t, "at first", finding.State, models.StateQueued)
	return g, finding.ID
}

func TestMendingATypoInARuleBringsItsFindingsBack(t *testing.T) {
	for name, mend := range map[string]func(*testing.T, gated, int){
		"by an edit": func(t *testing.T, g gated, _ int) { g.Change(t, totalIs(otherCondition)) },
		"by rolling back": func(t *testing.T, g gated, typo int) {
			orFail(g.Service.RollBackProject(t.Context(), refereetest.Project, typo-1, typo, "lead"))(t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, id := wrongTotal(t)
			typo := g.Change(t, totalIs(typoCondition))
			equal(t, "under the typo", placeOf(g.Verdict(t, id)), "rejected not_reproduced")
			mend(t, g, typo.Version)
			equal(t, "once mended", g.Verdict(t, id).State, models.StateQueued)
		})
	}
}

func TestDeletingARuleThatIsOffBringsNothingBack(t *testing.T) {
	g, id := wrongTotal(t)
	g.Change(t, ruleEdits["switch off"])
	saved := g.Change(t, ruleEdits["delete"])
	equal(t, "place", placeNow(t, g.Harness, id), "rejected rule_off")
	equal(t, "warnings", len(saved.Warnings), 0)
}

func TestASaveWarnsOfFindingsThatCannotFollowIt(t *testing.T) {
	g, id := wrongTotal(t)
	saved := g.Change(t, func(p *models.Project) {
		p.Rules[0].Condition = "total == sum(prices)"
		p.Rules[0].Observe["prices"] = models.Observation{As: models.AsNumbers}
	})
	if len(saved.Warnings) != 1 {
		t.Fatalf("the warnings are %q, want one", saved.Warnings)
	}
	contains(t, saved.Warnings[0], "1 of the findings", "prices")
	contains(t, g.story(t, id), "prices")
	equal(t, "state", g.stored(t, id).State, models.StateQueued)
}

func TestAContradictionEndsWhenOneSideCannotBeReplayed(t *testing.T) {
	g := newGated(t)
	g.Change(t, totalIs(soundCondition))
	idle := g.Beside(t, refereetest.NoWorkers)
	g.Stop()
	claim := func(source, rule, condition string, total float64) int64 {
		bundle := throwsOn(source, "/cart")
		bundle.Rule, bundle.Condition, bundle.Observed = rule, condition, models.Values{"total": models.Number(total)}
		if rule == "" {
			bundle.Observe = models.Observations{"total": {Selector: ".total", As: models.AsNumber}}
		}
		return idle.Submit(t, bundle).ID
	}
	stranded, other := claim("first", totalRule, "", 3), claim("second", "", "total == 5", 4)
	equal(t, "contradicted at first", g.stored(t, other).Contradicted, true)
	idle.Change(t, ruleEdits["delete"])

	working := g.Beside(t)
	working.Until(t, other, func(f models.Finding) bool { return !f.Replaying && !f.Contradicted })
	equal(t, "contradicted in the end", g.stored(t, stranded).Contradicted, false)
}
