package score

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"referee/models"
)

func fraction(t *rapid.T, name string) float64 {
	return float64(rapid.IntRange(0, 100).Draw(t, name)) / 100
}

func anyRecord(t *rapid.T) models.Record {
	return models.Record{
		Confirmed:     rapid.IntRange(0, 500).Draw(t, "confirmed"),
		FalsePositive: rapid.IntRange(0, 20).Draw(t, "false positive"),
		WontFix:       rapid.IntRange(0, 20).Draw(t, "won't fix"),
	}
}

func anyMarks(t *rapid.T) string {
	return rapid.StringMatching(`[xxxhbe]{3}x{0,9}[hbe]?`).Draw(t, "marks")
}

// anySettings draws everything but the run, and returns the facts that they give for a run.
func anySettings(t *rapid.T, oracles ...models.Oracle) func(marks string) Facts {
	rule := models.Rule{Oracle: rapid.SampledFrom(oracles).Draw(t, "oracle"), Prior: fraction(t, "prior")}
	project := models.Project{Weights: map[models.Oracle]float64{rule.Oracle: 1 - fraction(t, "distrust")}}
	record := anyRecord(t)
	settings := Facts{
		Thresholds: models.Thresholds{File: 1 - fraction(t, "below file"), Queue: fraction(t, "queue")},
		Doubts:     Doubts{NearMiss: rapid.Bool().Draw(t, "near miss")},
		Brake:      rapid.SampledFrom([]models.Reason{"", models.ReasonProbation}).Draw(t, "brake"),
	}
	return func(marks string) Facts {
		facts := settings
		facts.Run = runOf(marks)
		k, n := facts.Run.Tally()
		facts.Score = Of(project, rule, record, k, n)
		return facts
	}
}

func height(f Facts) int {
	route, _ := Route(f)
	return slices.Index([]models.Route{models.RouteRejected, models.RouteSuspect, models.RouteQueue, models.RouteFile}, route)
}

func TestAnotherReproductionNeverLowersScoreOrRoute(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, marks := anySettings(t, models.Oracles()...), anyMarks(t)
		before, after := facts(marks), facts(marks+"x")
		if after.Score.Value < before.Score.Value || height(after) < height(before) {
			t.Fatalf("from %+v to %+v", before, after)
		}
	})
}

func TestAgentJudgmentNeverRisesAboveSuspect(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := anySettings(t, models.OracleAgent)(anyMarks(t))
		if route, _ := Route(facts); route == models.RouteQueue || route == models.RouteFile || WorthAnother(facts, 50) {
			t.Fatalf("%+v went to %s, or asks for more replays", facts, route)
		}
	})
}

func TestNothingIsFiledInDoubtOrUnderABrake(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := anySettings(t, models.Oracles()...)(anyMarks(t))
		facts.Thresholds = models.Thresholds{}
		route, _ := Route(facts)
		if route == models.RouteFile && (facts.Doubts != Doubts{} || facts.Brake != "" || !PassesBar(facts.Score.Oracle, facts.Run)) {
			t.Fatalf("filed %+v", facts)
		}
	})
}

func TestARunStopsAtTheFirstAttemptThatGivesItsBestRoute(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, most := anySettings(t, models.Oracles()...), rapid.IntRange(3, 30).Draw(t, "max")
		marks := "xxx"
		for WorthAnother(facts(marks), most) {
			marks += "x"
		}
		if best := height(facts(strings.Repeat("x", most))); len(marks) > most || height(facts(marks)) != best {
			t.Fatalf("stopped after %d of %d, short of the best route", len(marks), most)
		}
		if len(marks) > FirstAttempts && height(facts(marks[1:])) == height(facts(marks)) {
			t.Fatalf("attempt %d changed nothing", len(marks))
		}
	})
}

func TestAMissEndsTheRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		marks := rapid.StringMatching(`x{2,8}[hbe]x{0,2}`).Draw(t, "marks")
		if WorthAnother(anySettings(t, models.Oracles()...)(marks), 30) {
			t.Fatal("the run goes on")
		}
	})
}

func TestDecisionsMovePrecisionTheirWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record, prior := anyRecord(t), fraction(t, "prior")
		confirmed, dismissed := record, record
		confirmed.Confirmed++
		dismissed.FalsePositive++
		order := []float64{0, Precision(dismissed, prior), Precision(record, prior), Precision(confirmed, prior), 1}
		if !slices.IsSorted(order) {
			t.Fatalf("out of order: %v", order)
		}
	})
}

func TestAScoreReadsAsAThresholdOnlyIfItReachesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threshold := fraction(t, "threshold")
		value := max(0, threshold+rapid.SampledFrom([]float64{-1e-3, -1e-7, -1e-12, 0, 1e-12, 1e-3}).Draw(t, "offset"))
		shown, err := strconv.ParseFloat(Text(value), 64)
		if err != nil || (shown >= threshold) != Reaches(value, threshold) {
			t.Fatalf("%v reads %s against %v", value, Text(value), threshold)
		}
	})
}
