package judge

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

// caseOf is a finding about /shop under a rule, with the default project.
func caseOf(id string, oracle models.Oracle, source string, observe models.Observations) Case {
	return Case{Project: models.NewProject("https://shop.example"), Check: models.Check{
		Bundle:  models.Bundle{Title: "A finding", Steps: []models.Step{{Action: models.ActionGoto, URL: "/shop"}}},
		Rule:    models.Rule{ID: id, Oracle: oracle, Condition: source, Severity: models.SeverityMajor, Prior: models.DefaultPrior},
		Observe: observe,
	}}
}

func pricesCase() Case {
	return caseOf("price-above-zero", models.OracleBusiness, "prices.all(p, p > 0)",
		models.Observations{"prices": {Selector: ".price", As: models.AsNumbers}})
}

func scriptCase() Case {
	return caseOf("no-js-error", models.OracleUniversal, "size(js_errors) == 0", nil)
}

func sawPrices(result models.Result, prices ...float64) models.Attempt {
	return models.Attempt{Result: result, URL: "https://shop.example/shop", Observed: models.Values{"prices": models.Numbers(prices...)}}
}

func sawErrors(result models.Result, path string, thirdParty ...bool) models.Attempt {
	attempt := models.Attempt{Result: result, URL: "https://shop.example" + path}
	for _, theirs := range thirdParty {
		signal := models.Signal{Kind: models.SignalJSError, Text: "basket is not defined", URL: "https://shop.example/app.js"}
		if theirs {
			signal = models.Signal{Kind: models.SignalJSError, Text: "chat is not defined", URL: "https://chat.example/a.js", ThirdParty: true}
		}
		attempt.Signals = append(attempt.Signals, signal)
	}
	return attempt
}

func attemptsOf(attempts ...models.Attempt) models.Run { return models.Run{Attempts: attempts} }

func thrice(attempt models.Attempt) models.Run { return attemptsOf(attempt, attempt, attempt) }

func cutOff(run models.Run, result models.Result) models.Run {
	run.WithoutThirdParties = &models.Attempt{Result: result}
	return run
}

func changed(c Case, change func(*Case)) Case {
	change(&c)
	return c
}

func TestVerdict(t *testing.T) {
	const reproduced, held = models.ResultReproduced, models.ResultHeld
	oneZero, crash := thrice(sawPrices(reproduced, 8, 0, 3)), thrice(sawErrors(reproduced, "/shop", false))
	eager := changed(pricesCase(), func(c *Case) { c.Project.Thresholds.File = 0.53 })
	claiming := func(prices ...float64) Case {
		return changed(eager, func(c *Case) { c.Check.Bundle.Observed = models.Values{"prices": models.Numbers(prices...)} })
	}
	grave := changed(pricesCase(), func(c *Case) { c.Check.Rule.Severity = models.SeverityCritical })
	own := caseOf("agent:explorer", models.OracleAgent, "size(js_errors) == 0", nil)
	missing := models.Attempt{Result: models.ResultBlocked, Step: 1, Message: "/shop answered 404"}
	down := models.Attempt{Result: models.ResultError, Cause: models.CauseSiteDown, Message: "the base URL answers 503"}
	polling := sawPrices(held, 8)
	polling.OpenRequests = []string{"GET https://shop.example/poll"}

	for _, test := range []struct {
		name string
		c    Case
		run  models.Run
		// want is the route, the reason, the grade and whether it is critical. told is in the why or the rationale.
		want, told string
	}{
		{"one price is zero", pricesCase(), oneZero, "queue score high", "not for automatic filing (0.85)"},
		{"every price is zero", pricesCase(), thrice(sawPrices(reproduced, 0, 0, 0)), "queue score high critical", "every price is zero"},
		{"two prices are zero", pricesCase(), thrice(sawPrices(reproduced, 0, 0)), "queue score high", "0.532"},
		{"as the finder saw", claiming(8, 0, 3), oneZero, "file score high", "matches what the finder reported"},
		{"near miss", claiming(0, 9, 3), oneZero, "queue grade medium", "reported prices as [0, 9, 3], but I saw [8, 0, 3]"},
		{"contradicted", changed(eager, func(c *Case) { c.Contradicted = true }), oneZero, "queue grade medium", "another finding contradicts it"},
		{"brake", changed(eager, func(c *Case) { c.Brake = models.ReasonDailyCap }), oneZero, "queue daily_cap high", "limit of 10 automatic tickets"},
		{"record", changed(pricesCase(), func(c *Case) { c.Record = models.Record{Confirmed: 1, WontFix: 3} }), oneZero,
			"suspect score high", "1 of 4 decided findings confirmed"},
		{"remembered", changed(pricesCase(), func(c *Case) { c.Suppressed = models.ReasonMemory }), models.Run{}, "rejected memory", "I did not replay"},
		{"critical rule, once", grave, attemptsOf(sawPrices(held, 1), missing, sawPrices(reproduced, 0)),
			"suspect below_bar high critical", "only 1 of 3 replays; it passed in 1 and I was blocked in 1"},
		{"critical rule that holds", grave, thrice(sawPrices(held, 1)), "rejected not_reproduced low", "it passed: prices is [1]"},
		{"critical rule, blocked", grave, thrice(missing), "suspect blocked", "stopped at step 1, `goto /shop`: /shop answered 404"},
		{"site down", pricesCase(), attemptsOf(sawPrices(held, 1), down, down), "error", "the whole site is down: the base URL answers 503"},
		{"open request", pricesCase(), thrice(polling), "rejected not_reproduced low", "stopped waiting for GET https://shop.example/poll"},
		{"crash", scriptCase(), crash, "queue score high", "basket is not defined"},
		{"crash at checkout", scriptCase(), thrice(sawErrors(reproduced, "/checkout/pay?x=1", false)), "queue score high critical", "critical surface checkout"},
		{"agent at checkout", own, thrice(sawErrors(reproduced, "/checkout", false)), "suspect score high", "The condition that explorer wrote"},
		{"surface threshold", changed(scriptCase(), func(c *Case) {
			c.Project.Surfaces = []models.Surface{{Name: "shop", Match: "/sh*", Thresholds: models.SurfaceThresholds{Queue: new(0.5625)}}}
		}), crash, "suspect score high", "under the 0.5625"},
		{"only theirs", scriptCase(), thrice(sawErrors(held, "/checkout", true)), "rejected third_party low", "(https://chat.example): chat is not defined"},
		{"theirs and ours", scriptCase(), thrice(sawErrors(reproduced, "/shop", true, false)), "queue score high", "basket is not defined"},
		{"ours only once", scriptCase(), attemptsOf(sawErrors(held, "/", true), sawErrors(reproduced, "/", false), sawErrors(held, "/", true)),
			"suspect below_bar high", "it takes 2 of the first 3"},
		{"own condition, only theirs", own, attemptsOf(sawErrors(reproduced, "/", true), sawErrors(held, "/"), sawErrors(reproduced, "/", true)),
			"rejected third_party low", "only evidence comes from third parties"},
		{"own condition, theirs and ours", own, thrice(sawErrors(reproduced, "/", true, false)), "suspect score high", "0.14"},
		{"gone when cut off", grave, cutOff(oneZero, held), "rejected third_party low", "but passed with third parties cut off"},
		{"still there when cut off", pricesCase(), cutOff(oneZero, reproduced), "queue score high", "it still failed"},
		{"blocked when cut off", pricesCase(), cutOff(oneZero, models.ResultBlocked), "queue score high", "I do not blame them"},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := Verdict(test.c, test.run)
			got := strings.Fields(string(v.Route) + " " + string(v.Reason) + " " + string(v.Grade))
			if v.Critical {
				got = append(got, "critical")
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("got %v, want %s", got, test.want)
			}
			if told := v.Why + "\n" + v.Rationale; !strings.Contains(told, test.told) {
				t.Errorf("%q is not in:\n%s", test.told, told)
			}
			t.Log("\n" + v.Why + "\n" + v.Rationale)

			var stored models.Run
			if data, err := json.Marshal(test.run); err != nil || json.Unmarshal(data, &stored) != nil {
				t.Fatalf("storing the run: %v", err)
			}
			if diff := cmp.Diff(v, Verdict(test.c, stored)); diff != "" {
				t.Errorf("the stored run gets another verdict:\n%s", diff)
			}
		})
	}
}

func TestVerdictNamesTheValuesAtFault(t *testing.T) {
	v := Verdict(pricesCase(), attemptsOf(sawPrices(models.ResultHeld, 1), sawPrices(models.ResultReproduced, 8, 0, 3), sawPrices(models.ResultHeld, 1)))
	if diff := cmp.Diff(map[string][]int{"prices": {1}}, v.Offending); diff != "" || !strings.Contains(v.Seen, "item 2") {
		t.Errorf("seen %q, offending:\n%s", v.Seen, diff)
	}
}

func TestAVerdictWithoutReplaysHasNoScoreAndAnEmptyList(t *testing.T) {
	for _, v := range []models.Verdict{Empty(models.Bundle{}, errors.New("no steps")), Verdict(pricesCase(), models.Run{})} {
		data, err := json.Marshal(v)
		if err != nil || !strings.Contains(string(data), `"attempts":[]`) || strings.Contains(string(data), `"score":`) || PassedBar(v) {
			t.Errorf("got %s, %v", data, err)
		}
	}
}

func TestReplaysAreSpentOnlyWhereTheyCanChangeTheRoute(t *testing.T) {
	zero := sawPrices(models.ResultReproduced, 0)
	proven := changed(pricesCase(), func(c *Case) { c.Record.Confirmed = 37 })
	for name, test := range map[string]struct {
		c    Case
		run  models.Run
		want int
	}{
		"queued, and filing is out of reach": {pricesCase(), thrice(zero), 3},
		"toward the queue":                   {changed(pricesCase(), func(c *Case) { c.Check.Rule.Oracle = models.OracleMetamorphic }), thrice(zero), 8},
		"toward filing":                      {proven, thrice(zero), 12},
		"a lower maximum":                    {changed(proven, func(c *Case) { c.Project.Replays.Max = 11 }), thrice(zero), 3},
		"a brake":                            {changed(proven, func(c *Case) { c.Brake = models.ReasonShadow }), thrice(zero), 3},
		"grade medium":                       {changed(proven, func(c *Case) { c.Contradicted = true }), thrice(zero), 3},
		"a third party's fault":              {proven, cutOff(thrice(zero), models.ResultHeld), 3},
	} {
		for wantsAnother(test.c, test.run) {
			test.run.Attempts = append(test.run.Attempts, zero)
		}
		if got := len(test.run.Attempts); got != test.want {
			t.Errorf("%s: %d attempts, want %d", name, got, test.want)
		}
	}
}

func TestLongWalksAreToldByTheirEnds(t *testing.T) {
	steps := []models.Step{{Action: models.ActionGoto, URL: "/shop"}, {Action: models.ActionFill, Selector: "#q", Value: "hose"}}
	for range 6 {
		steps = append(steps, models.Step{Action: models.ActionClick, Selector: ".more"})
	}
	steps = append(steps, models.Step{Action: models.ActionSelect, Value: "Lowest price"}, models.Step{Action: models.ActionBack})
	want := "I opened /shop, filled `#q` with \"hose\", took 5 more steps, clicked `.more`, chose \"Lowest price\" and went back"
	if got := narrate(steps); got != want {
		t.Errorf("got %s", got)
	}
}

func BenchmarkVerdict(b *testing.B) {
	c, run := pricesCase(), thrice(sawPrices(models.ResultReproduced, 8, 0, 3))
	for b.Loop() {
		Verdict(c, run)
	}
}
