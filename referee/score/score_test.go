package score

import (
	"fmt"
	"math"
	"testing"

	"referee/models"
)

// runOf spells a run: x reproduced, h held, b blocked, e error.
func runOf(marks string) models.Run {
	results := map[rune]models.Result{
		'x': models.ResultReproduced, 'h': models.ResultHeld, 'b': models.ResultBlocked, 'e': models.ResultError,
	}
	var run models.Run
	for _, mark := range marks {
		run.Attempts = append(run.Attempts, models.Attempt{Result: results[mark]})
	}
	return run
}

func factsOf(oracle models.Oracle, confirmed int, marks string) Facts {
	project, run := models.NewProject(""), runOf(marks)
	k, n := run.Tally()
	rule := models.Rule{Oracle: oracle, Prior: models.DefaultPrior}
	return Facts{Run: run, Score: Of(project, rule, models.Record{Confirmed: confirmed}, k, n), Thresholds: project.Thresholds}
}

func TestWorkedValues(t *testing.T) {
	const twelve = "xxxxxxxxxxxx"
	for _, test := range []struct {
		oracle    models.Oracle
		confirmed int
		marks     string
		score     string
		route     models.Route
	}{
		{models.OracleSpecified, 0, "xxx", "0.56", models.RouteQueue},
		{models.OracleUniversal, 0, "xxx", "0.56", models.RouteQueue},
		{models.OracleUniversal, 0, "xhx", "0.42", models.RouteSuspect},
		{models.OracleBusiness, 0, "xxx", "0.532", models.RouteQueue},
		{models.OracleConsistency, 0, "xxxx", "0.495", models.RouteSuspect},
		{models.OracleConsistency, 0, "xxxxx", "0.51", models.RouteQueue},
		{models.OracleMetamorphic, 0, "xxxxxxx", "0.497", models.RouteSuspect},
		{models.OracleMetamorphic, 0, "xxxxxxxx", "0.504", models.RouteQueue},
		{models.OracleStatistical, 0, twelve, "0.39", models.RouteSuspect},
		{models.OracleAgent, 0, "xxx", "0.14", models.RouteSuspect},
		{models.OracleUniversal, 12, twelve, "0.846", models.RouteQueue},
		{models.OracleUniversal, 13, twelve, "0.851", models.RouteFile},
		{models.OracleBusiness, 36, twelve, "0.849", models.RouteQueue},
		{models.OracleBusiness, 37, twelve, "0.85", models.RouteFile},
	} {
		facts := factsOf(test.oracle, test.confirmed, test.marks)
		if route, _ := Route(facts); Text(facts.Score.Value) != test.score || route != test.route {
			t.Errorf("%+v: got %v, %s", test, facts.Score.Value, route)
		}
	}
}

func TestPrecisionCountsBothKindsOfDismissal(t *testing.T) {
	if got := Precision(models.Record{Confirmed: 2, FalsePositive: 2, WontFix: 1}, 0.7); math.Abs(got-0.55) > slack {
		t.Errorf("got %v, want 0.55", got)
	}
}

func TestProjectsMaySetAWeightOfZero(t *testing.T) {
	project := models.Project{Weights: map[models.Oracle]float64{models.OracleBusiness: 0}}
	if set, unset := Weight(project, models.OracleBusiness), Weight(project, models.OracleMetamorphic); set != 0 || unset != 0.8 {
		t.Errorf("got %v and %v, want 0 and 0.8", set, unset)
	}
}

func TestFormatRoundsDown(t *testing.T) {
	eight, seven := 0.8, 0.7
	for _, test := range []struct {
		value  float64
		places int
		want   string
	}{
		{0.8499, 2, "0.84"}, {0.8499, 3, "0.849"}, {eight * seven, 2, "0.56"}, {eight * seven, 3, "0.560"},
		{0.29, 2, "0.29"}, {0, 2, "0.00"}, {1, 2, "1.00"}, {0.9999, 3, "0.999"},
	} {
		if got := Format(test.value, test.places); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestOutcomeGradeAndBar(t *testing.T) {
	for _, test := range []struct {
		marks   string
		outcome models.Outcome
		grade   models.Grade
		passes  bool
	}{
		{"", "", "", false},
		{"xxx", models.OutcomeReproduced, models.GradeHigh, true},
		{"xxxe", models.OutcomeReproduced, models.GradeHigh, true},
		{"xbx", models.OutcomeIntermittent, models.GradeHigh, true},
		{"hhxxx", models.OutcomeIntermittent, models.GradeHigh, false},
		{"hhh", models.OutcomeNotReproduced, models.GradeLow, false},
		{"hbh", models.OutcomeBlocked, "", false},
		{"xxe", models.OutcomeError, "", false},
		{"eee", models.OutcomeError, "", false},
	} {
		run := runOf(test.marks)
		outcome, passes := Outcome(run), PassesBar(models.OracleUniversal, run)
		if grade := Grade(outcome, Doubts{}); outcome != test.outcome || grade != test.grade || passes != test.passes {
			t.Errorf("%+v: got %q, %q, %t", test, outcome, grade, passes)
		}
	}
}

// Each row also meets the lines below its own, so that their order is tested.
func TestRoutingTable(t *testing.T) {
	const brake, universal = models.ReasonShadow, models.OracleUniversal
	theirs, near := Doubts{ThirdParty: true}, Doubts{NearMiss: true}
	for _, test := range []struct {
		oracle            models.Oracle
		marks             string
		doubts            Doubts
		suppressed, brake models.Reason
		file              float64
		route             models.Route
		reason            models.Reason
	}{
		{universal, "xee", theirs, models.ReasonMemory, brake, 0.5, "", models.ReasonError},
		{universal, "xxx", theirs, models.ReasonMemory, brake, 0.5, models.RouteRejected, models.ReasonMemory},
		{universal, "", Doubts{}, models.ReasonFlakySelector, brake, 0.5, models.RouteRejected, models.ReasonFlakySelector},
		{universal, "", Doubts{}, "", brake, 0.5, "", ""},
		{universal, "hhh", theirs, "", brake, 0.5, models.RouteRejected, models.ReasonThirdParty},
		{universal, "hhh", near, "", brake, 0.5, models.RouteRejected, models.ReasonNotReproduced},
		{universal, "hbh", near, "", brake, 0.5, models.RouteSuspect, models.ReasonBlocked},
		{universal, "hxh", near, "", brake, 0.1, models.RouteSuspect, models.ReasonBelowBar},
		{models.OracleAgent, "xxh", near, "", brake, 0.1, models.RouteSuspect, models.ReasonAnotherLook},
		{models.OracleAgent, "xxx", near, "", brake, 0.1, models.RouteSuspect, models.ReasonScore},
		{universal, "xxh", near, "", brake, 0.1, models.RouteSuspect, models.ReasonScore},
		{universal, "xxx", near, "", brake, 0.57, models.RouteQueue, models.ReasonScore},
		{universal, "xxx", near, "", brake, 0.56, models.RouteQueue, models.ReasonGrade},
		{universal, "xxx", Doubts{Contradicted: true}, "", brake, 0.56, models.RouteQueue, models.ReasonGrade},
		{universal, "xxx", Doubts{}, "", brake, 0.56, models.RouteQueue, brake},
		{universal, "xxx", Doubts{}, "", "", 0.56, models.RouteFile, models.ReasonScore},
	} {
		facts := factsOf(test.oracle, 0, test.marks)
		facts.Doubts, facts.Suppressed, facts.Brake, facts.Thresholds.File = test.doubts, test.suppressed, test.brake, test.file
		if route, reason := Route(facts); route != test.route || reason != test.reason {
			t.Errorf("%+v: got %q, %q", test, route, reason)
		}
	}
}

func TestFactorsMultiplyToTheScoreThatIsShown(t *testing.T) {
	for _, oracle := range models.Oracles() {
		for n := 3; n <= 12; n++ {
			for confirmed := range 40 {
				s := Of(models.Project{}, models.Rule{Oracle: oracle, Prior: 0.7}, models.Record{Confirmed: confirmed, FalsePositive: n % 4}, n, n)
				weight, reproduction, precision := Factors(s)
				var w, r, p, shown float64
				if _, err := fmt.Sscan(weight+" "+reproduction+" "+precision+" "+Text(s.Value), &w, &r, &p, &shown); err != nil {
					t.Fatal(err)
				}
				if product := w * r * p; product < shown-0.00005 || product >= shown+0.001 {
					t.Errorf("%s × %s × %s is %v, and the score reads %v", weight, reproduction, precision, product, shown)
				}
			}
		}
	}
}
