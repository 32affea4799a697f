package judge

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

func checkWithSteps(oracle models.Oracle, steps string) models.Check {
	check := models.Check{Rule: models.Rule{Oracle: oracle}}
	for step := range strings.SplitSeq(steps, ", ") {
		action, name, _ := strings.Cut(step, " ")
		check.Bundle.Steps = append(check.Bundle.Steps, models.Step{Action: models.Action(action), Name: name})
	}
	return check
}

func hasSteps(b models.Bundle, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(b.Steps, func(step models.Step) bool { return step.Name == name })
	})
}

func failsWith(message string, fails bool) models.Attempt {
	if !fails {
		return models.Attempt{Result: models.ResultHeld}
	}
	return models.Attempt{Result: models.ResultReproduced, Signals: []models.Signal{{Kind: models.SignalJSError, Text: message}}}
}

// diagnoseOn diagnoses a finding whose verdict saw "boom" three times, on a site that answers the nth replay.
func diagnoseOn(t *testing.T, check models.Check, replays int, site func(b models.Bundle, nth int) models.Attempt) models.Diagnosis {
	t.Helper()
	made := 0
	run := models.Run{Attempts: slices.Repeat([]models.Attempt{failsWith("boom", true)}, 3)}
	got := diagnose(t.Context(), check, run, Budget{replays, time.Hour}, func(_ context.Context, b models.Bundle) (models.Attempt, error) {
		made++
		return site(b, made), nil
	})
	if got.Replays != made || made > replays+10 {
		t.Errorf("it reports %d replays, and made %d on a budget of %d", got.Replays, made, replays)
	}
	return got
}

func TestShortestSteps(t *testing.T) {
	const wander = "goto home, click a, goto list, click b, select sort, click c, back d, click pay, hover e"
	always := func(models.Bundle, int) models.Attempt { return failsWith("boom", true) }
	needsSortAndPay := func(b models.Bundle, _ int) models.Attempt {
		return failsWith("boom", hasSteps(b, "list", "sort", "pay") && hasSteps(b, "c") == hasSteps(b, "d"))
	}
	for name, test := range map[string]struct {
		check   models.Check
		replays int
		site    func(models.Bundle, int) models.Attempt
		want    []int
		note    string
	}{
		"a universal finding loses any step": {checkWithSteps(models.OracleUniversal, wander), 60, needsSortAndPay, []int{3, 5, 8}, "3 of the 9"},
		"a list keeps its sort step":         {checkWithSteps(models.OracleMetamorphic, wander), 60, always, []int{3, 4, 5, 6, 7, 8, 9}, "7 of the 9"},
		"a reload is no fresh start":         {checkWithSteps(models.OracleMetamorphic, "goto list, select sort, reload r"), 60, always, nil, "last goto"},
		"an early reading keeps its page": {
			checkWithSteps(models.OracleConsistency, "goto home, goto list, select sort, observe first, goto item"), 60, always, []int{2, 3, 4, 5}, "4 of the 5",
		},
		"another error is not the same failure": {checkWithSteps(models.OracleUniversal, "goto home, click a, click b"), 60, func(b models.Bundle, _ int) models.Attempt {
			if hasSteps(b, "b") {
				return failsWith("boom", true)
			}
			return failsWith("bang", true)
		}, []int{1, 3}, "2 of the 3"},
		"the budget ends the search": {checkWithSteps(models.OracleUniversal, wander), 1, needsSortAndPay, []int{3, 4, 5, 6, 7, 8, 9}, "fewer may do"},
		"a fluke is not confirmed": {checkWithSteps(models.OracleUniversal, "goto home, click a"), 60, func(b models.Bundle, nth int) models.Attempt {
			return failsWith("boom", len(b.Steps) == 2 || nth < 5)
		}, nil, "could not be confirmed"},
	} {
		got := diagnoseOn(t, test.check, test.replays, test.site)
		if !slices.Equal(got.Shortest, test.want) || !strings.Contains(got.Note, test.note) {
			t.Errorf("%s: got %v (%s), want %v (%s)", name, got.Shortest, got.Note, test.want, test.note)
		}
	}
}

func TestEachControlVariesOneThing(t *testing.T) {
	check := checkWithSteps(models.OracleUniversal, "goto home")
	check.Bundle.Setup.Viewport.Width = 390
	got := diagnoseOn(t, check, 60, func(b models.Bundle, _ int) models.Attempt {
		if b.Setup.Locale == "de-DE" {
			return models.Attempt{Result: models.ResultBlocked, Message: "no element matches text=Buy"}
		}
		return failsWith("boom", b.Setup.Viewport.Width == 390)
	})
	want := []models.Control{
		{Varied: "Viewport", Result: models.ResultHeld, Text: "only at 390 px wide: 2 of 2 replays passed at 1280 px wide"},
		{Varied: "Locale", Result: models.ResultBlocked, Text: "not known in de-DE: no element matches text=Buy"},
		{Varied: "Network", Result: models.ResultReproduced, Text: "also fails on slow-4g"},
	}
	if diff := cmp.Diff(want, got.Controls); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsClaimedOfAFailureThatIsNotThereEveryTime(t *testing.T) {
	check := checkWithSteps(models.OracleUniversal, "goto home, click a")
	fixed := diagnoseOn(t, check, 60, func(models.Bundle, int) models.Attempt { return failsWith("", false) })
	if fixed.Replays != 1 || fixed.Shortest != nil || fixed.Controls != nil {
		t.Errorf("on a fixed site: %+v", fixed)
	}
	intermittent := models.Run{Attempts: []models.Attempt{failsWith("boom", true), failsWith("boom", true), failsWith("", false)}}
	if got := diagnose(t.Context(), check, intermittent, Budget{60, time.Hour}, nil); !strings.Contains(got.Note, "every time") {
		t.Errorf("for an intermittent finding: %+v", got)
	}
}
