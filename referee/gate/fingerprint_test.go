package gate

import (
	"slices"
	"strings"
	"testing"

	"referee/models"
)

const site = "https://shop.example"

func pricesOn(address string, edits ...func(*models.Check)) Subject {
	check := models.Check{
		Bundle:  models.Bundle{Steps: []models.Step{{Action: models.ActionGoto, URL: address}}},
		Rule:    models.Rule{ID: "agent:one", Oracle: models.OracleAgent, Condition: "prices[0] > 0"},
		Observe: models.Observations{"prices": {Selector: ".price", As: models.AsNumbers}},
	}
	for _, edit := range edits {
		edit(&check)
	}
	return Subject{models.NewProject(site), check}
}

func reproducedOn(address string, prices ...float64) models.Run {
	return models.Run{Attempts: []models.Attempt{
		{Result: models.ResultReproduced, URL: site + address, Structure: "list", Observed: models.Values{"prices": models.Numbers(prices...)}},
	}}
}

func overlap(a, b []models.Fingerprint) bool {
	return slices.ContainsFunc(a, func(one models.Fingerprint) bool { return slices.Contains(b, one) })
}

func clicking(c *models.Check) {
	c.Bundle.Steps = append(c.Bundle.Steps, models.Step{Action: models.ActionClick, Selector: "#more"})
}

func TestAddressesThatMakeNoNewFinding(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		repeat, bug bool
	}{
		{"/seeds", "/seeds?utm_source=mail&gclid=1", true, true},
		{"/seeds?a=1&b=2", "/seeds?b=2&a=1", true, true},
		{"/product/1", "/product/22", false, true},
		{"/order/0b9f2c1e-7c1d-4c55-9d3a-2f6f1f0e8a11", "/order/7d444840-9dc0-11d1-b245-5ffdce74fad2", false, true},
		{"/item?product_id=4", "/item?product_id=5", false, true},
		{"/seeds", "/seeds/#top", false, true},
		{"/#/cart", "/#/account", false, false},
		{"/seeds", "/tools", false, false},
		{"/v1/list", "/v2/list", false, false},
		{"/list?sort=price", "/list?sort=name", false, false},
	} {
		a, b := pricesOn(c.a), pricesOn(c.b)
		repeat, bug := a.Repeat() == b.Repeat(), overlap(a.Bug(reproducedOn(c.a, 0)), b.Bug(reproducedOn(c.b, -1)))
		if repeat != c.repeat || bug != c.bug {
			t.Errorf("%s and %s: a repeat %t, the same bug %t", c.a, c.b, repeat, bug)
		}
	}
}

func TestChecksThatAreTheSame(t *testing.T) {
	for name, c := range map[string]struct {
		edit        func(*models.Check)
		price       float64
		repeat, bug bool
	}{
		"another source and title": {func(c *models.Check) { c.Rule.ID, c.Bundle.Title = "agent:two", "Other" }, 0, true, true},
		"the default setup":        {func(c *models.Check) { c.Bundle.Setup.Locale = "en-US" }, 0, true, true},
		"other names and spaces": {func(c *models.Check) {
			c.Rule.Condition, c.Observe = "p[0]>0", models.Observations{"p": c.Observe["prices"]}
		}, 0, true, true},
		"another setup":             {func(c *models.Check) { c.Bundle.Setup.Locale = "de-DE" }, 0, false, true},
		"other steps, same values":  {clicking, 0, false, true},
		"other steps, other values": {clicking, -1, false, false},
		"another selector":          {func(c *models.Check) { c.Observe["prices"] = models.Observation{Selector: ".old"} }, 0, false, false},
		"a rule":                    {func(c *models.Check) { c.Rule.ID, c.Rule.Oracle = "priced", models.OracleBusiness }, 0, false, false},
	} {
		a, b := pricesOn("/seeds"), pricesOn("/seeds", c.edit)
		repeat, bug := a.Repeat() == b.Repeat(), overlap(a.Bug(reproducedOn("/seeds", 0)), b.Bug(reproducedOn("/seeds", c.price)))
		if repeat != c.repeat || bug != c.bug {
			t.Errorf("%s: a repeat %t, the same bug %t", name, repeat, bug)
		}
	}
}

func TestUniversalFindingIsKnownByItsEvidence(t *testing.T) {
	thrown := func(text, script string) models.Signal {
		return models.Signal{Kind: models.SignalJSError, Text: text, URL: site + script}
	}
	answered := func(how, path string) models.Signal {
		return models.Signal{Kind: models.SignalServerError, Text: how + " " + site + path, URL: site + path}
	}
	broken := func(path string) models.Signal {
		return models.Signal{Kind: models.SignalBrokenImage, Text: site + path, URL: site + path}
	}
	bugOf := func(page string, signal models.Signal) []models.Fingerprint {
		run := reproducedOn(page)
		run.Attempts[0].Signals = []models.Signal{signal, {Kind: signal.Kind, Text: "noise on " + page, ThirdParty: true}}
		return pricesOn(page, func(c *models.Check) { c.Rule.Oracle = models.OracleUniversal }).Bug(run)
	}
	for _, c := range []struct {
		a, b models.Signal
		same bool
	}{
		{thrown("x is null", "/app.3f2a9c1b.js"), thrown("x is null", "/app.77aa01de.js?v=2"), true},
		{thrown("x is null", "/index-BxK3_9aZ.js"), thrown("x is null", "/index-DqWmzPLs.js"), true},
		{thrown("x is null", "/first"), thrown("x is null", "/second"), true},
		{thrown("order 48213 failed at 2026-01-02T10:00:01Z", "/app.js"), thrown("order 90177 failed at 2026-03-04T11:12:13Z", "/app.js"), true},
		{thrown("React error #418", "/app.js"), thrown("React error #423", "/app.js"), false},
		{thrown("x is null", "/app-checkout.js"), thrown("x is null", "/app-wishlist.js"), false},
		{thrown("no total on /cart", "/app.js"), thrown("no total on /wishlist", "/app.js"), false},
		{answered("500 GET", "/api/stock/12?t=1"), answered("500 GET", "/api/stock/13"), true},
		{answered("500 GET", "/api/stock"), answered("500 POST", "/api/stock"), false},
		{answered("500 GET", "/api/stock"), answered("503 GET", "/api/stock"), false},
		{broken("/logo.png?v=1"), broken("/logo.png?v=2"), true},
		{broken("/image?src=rake"), broken("/image?src=hose"), false},
	} {
		if same := overlap(bugOf("/first", c.a), bugOf("/second", c.b)); same != c.same {
			t.Errorf("%+v and %+v: the same bug %t", c.a, c.b, same)
		}
	}
}

func TestDisagreement(t *testing.T) {
	claiming := func(text string) func(*models.Check) {
		return func(c *models.Check) { c.Bundle.Observed = models.Values{"prices": models.Text(text)} }
	}
	ours := pricesOn("/seeds", claiming("5 €"))
	for name, c := range map[string]struct {
		theirs Subject
		want   bool
	}{
		"another value":     {pricesOn("/seeds?utm_id=1", claiming("6 €")), true},
		"other white space": {pricesOn("/seeds", claiming(" 5\n€")), false},
		"no claim":          {pricesOn("/seeds"), false},
		"other steps":       {pricesOn("/seeds", claiming("6 €"), clicking), false},
		"another setup":     {pricesOn("/seeds", claiming("6 €"), func(c *models.Check) { c.Bundle.Setup.Account = "member" }), false},
	} {
		if _, _, got := ours.Disagreement(c.theirs.Check); got != c.want {
			t.Errorf("%s: a disagreement %t", name, got)
		}
	}
}

func TestChangeSinceADismissal(t *testing.T) {
	subject := pricesOn("/seeds")
	for _, c := range []struct {
		edit     func(*models.Attempt)
		critical bool
		want     string
	}{
		{func(*models.Attempt) {}, true, ""},
		{func(a *models.Attempt) { a.Observed["prices"] = models.Numbers(-1) }, false, ""},
		{func(a *models.Attempt) { a.Observed["prices"] = models.Numbers(-1) }, true, "other values"},
		{func(a *models.Attempt) { a.Structure = "table" }, false, "the page has changed"},
		{func(a *models.Attempt) { a.Signals = []models.Signal{{Text: "new"}} }, false, "the evidence"},
		{func(a *models.Attempt) { a.Result = models.ResultBlocked }, false, "now it was blocked"},
	} {
		dismissed := models.Finding{Check: subject.Check, Verdict: models.Verdict{Critical: c.critical, Run: reproducedOn("/seeds", 0)}}
		now := models.Verdict{Critical: c.critical, Run: reproducedOn("/seeds", 0)}
		c.edit(&now.Attempts[0])
		if got := subject.Change(dismissed, now); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSelectorIsOnlyCountedWhereItWasLookedFor(t *testing.T) {
	run := reproducedOn("/seeds", 0)
	run.Attempts = append(run.Attempts,
		models.Attempt{Result: models.ResultBlocked, Cause: models.CauseMissing, Selector: "#more", Step: 2},
		models.Attempt{Result: models.ResultBlocked, Cause: models.CauseNavigation, Step: 1},
		models.Attempt{Result: models.ResultBlocked, Cause: models.CauseMissing, Selector: ".price"},
		models.Attempt{Result: models.ResultError})
	var got [][2]int
	for _, tally := range pricesOn("/seeds", clicking).Selectors(run) {
		got = append(got, [2]int{tally.Found, tally.Missing})
	}
	if want := [][2]int{{2, 1}, {1, 1}}; !slices.Equal(got, want) {
		t.Errorf("#more and .price were found and missing %v times, want %v", got, want)
	}
}
