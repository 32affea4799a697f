package referee_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// failsWhen has three attempts reproduce where broken says so, and hold otherwise.
func failsWhen(h *refereetest.Harness, broken func(judge.Case) bool) {
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		if !broken(c) {
			return refereetest.Run("HHH")
		}
		run := refereetest.Run("RRR")
		for i := range run.Attempts {
			run.Attempts[i].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "total is undefined", URL: "https://cdn.shop.example/app.js"}}
		}
		return run
	})
}

func TestAChangedCheckFixesNothingOnAnUnchangedSite(t *testing.T) {
	t.Parallel()
	original := func(p *models.Project) {
		p.Observe = models.Observations{"errors": {Selector: "testid=error", As: models.AsCount}}
		p.Rules = []models.Rule{{ID: "calm", Oracle: models.OracleSpecified, Condition: "errors + size(js_errors) == 0", Severity: models.SeverityMajor, Prior: 0.7}}
	}
	for why, change := range map[string]func(*models.Project){
		"the rule has been changed": func(p *models.Project) { p.Rules[0].Condition = "errors + size(js_errors) < 9" },
		"the observation errors has been changed": func(p *models.Project) {
			p.Observe["errors"] = models.Observation{Selector: ".other", As: models.AsCount}
		},
		"test_id has been changed": func(p *models.Project) { p.TestID = "data-qa" },
		"ignore_errors now hides":  func(p *models.Project) { p.IgnoreErrors = []string{"*is undefined"} },
		"third_party now covers":   func(p *models.Project) { p.ThirdParty = []string{"cdn.shop.example"} },
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			h := refereetest.New(t)
			h.Change(t, original)
			failsWhen(h, func(c judge.Case) bool {
				asBefore := c.Check.Rule.Condition == "errors + size(js_errors) == 0" && c.Check.Observe["errors"].Selector == "testid=error"
				return asBefore && c.Project.TestID == "" && len(c.Project.IgnoreErrors)+len(c.Project.ThirdParty) == 0
			})
			approved := h.Decide(t, h.Judged(t, refereetest.Bundle("Approved", "calm")).ID, models.ChoiceApprove).Finding.ID
			other := refereetest.Bundle("Waiting", "calm")
			h.Change(t, func(p *models.Project) {
				p.Accounts = map[string]models.Account{"a": {Headers: map[string]string{"x-user": "a"}}}
			})
			other.Setup.Account = "a"
			waiting := h.Judged(t, other).ID

			h.Change(t, change)
			equal(t, "the waiting finding", placeNow(t, h, waiting), "rejected not_reproduced")
			wantRecheck(t, h.Replayed(t, approved), models.StateFiled, models.RecheckUnverified, why)
			wantRecheck(t, h.Replayed(t, approved), models.StateFiled, models.RecheckUnverified, "as it was checked then it still fails")

			wantRecheck(t, deployed(t, h, "mended", "HHH", approved), models.StateFixed, models.RecheckFixed, "also passed as it was checked")
			wantRecheck(t, h.Replayed(t, approved), models.StateFixed, models.RecheckFixed, "Still fixed on version mended: all 3 attempts passed.")
		})
	}
}

func TestSettingsThatHideNothingLetAFixThrough(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	failsWhen(h, func(judge.Case) bool { return true })
	id := h.Judged(t, refereetest.Bundle("Throws", universal)).ID
	h.Change(t, func(p *models.Project) {
		p.TestID, p.IgnoreErrors, p.Block = "data-qa", []string{"*ResizeObserver*"}, []string{"ads.example"}
	})
	wantRecheck(t, deployed(t, h, "", "HHH", id), models.StateFixed, models.RecheckFixed, "Fixed")
}

func TestARecheckIsHeldAgainstThePageOfTheBug(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	var earlier sync.Map
	shows := func(marks, title, path string) {
		h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
			if c.Earlier != nil {
				earlier.Store("page", c.Earlier.Trail.Steps[0].To)
			}
			run := refereetest.Run(marks)
			for i := range run.Attempts {
				run.Attempts[i].Trail = models.Trail{Title: title, Status: 200, Steps: []models.StepTrail{{To: path}}}
			}
			return run
		})
	}
	shows("RRR", "Cart", "/cart")
	id := h.Judged(t, refereetest.AgentBundle("No total", "explorer")).ID
	for _, step := range []struct{ marks, title, path, want string }{
		{"RRR", "Back soon", "/maintenance", "/cart"},
		{"RRR", "Cart", "/basket", "/cart"},
		{"HHH", "Cart", "/basket", "/basket"},
		{"HHH", "Cart", "/basket", "/basket"},
	} {
		earlier.Clear()
		shows(step.marks, step.title, step.path)
		h.Replayed(t, id)
		got, _ := earlier.Load("page")
		equal[any](t, "the page that a run on "+step.path+" is held against", got, step.want)
	}
}

func TestAGroupIsNotFixedWhileAMergedReportReproduces(t *testing.T) {
	g := newGated(t)
	failsWhen(g.Harness, func(judge.Case) bool { return true })
	lead := g.Decide(t, g.Judged(t, throwsOn("a", "/a")).ID, models.ChoiceApprove).Finding.ID
	members := map[string]int64{}
	for _, name := range []string{"b", "c", "d"} {
		members[name] = g.Submit(t, throwsOn(name, "/"+name)).ID
		equal(t, "the finding that it joins", g.Verdict(t, members[name]).ID, lead)
	}

	g.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		return refereetest.Run(map[bool]string{true: "BBB", false: "HHH"}[c.Check.Bundle.Source == "b"])
	})
	wantRecheck(t, g.Replayed(t, lead), models.StateFiled, models.RecheckUnverified, fmt.Sprintf("finding %d, which was merged into it, could not be verified", members["b"]))

	failsWhen(g.Harness, func(c judge.Case) bool { return c.Check.Bundle.Source == "c" || c.Check.Bundle.Source == "d" })
	wantRecheck(t, g.Replayed(t, lead), models.StateFiled, models.RecheckUnverified, "still reproduces, and has been split off")
	rest := g.Verdict(t, members["d"])
	equal(t, "those that still reproduce", []any{rest.State, rest.Sources}, []any{models.StateQueued, []string{"c", "d"}})
	wantRecheck(t, g.Replayed(t, lead), models.StateFixed, models.RecheckFixed, "1 of 1 were replayed, and passed")
}

func TestTheReplaysOfALargeGroupAreBounded(t *testing.T) {
	g := newGated(t)
	lead := g.Judged(t, throwsOn("first", "/")).ID
	for i := range 23 {
		g.Judged(t, throwsOn("agent", fmt.Sprintf("/%c", 'a'+i)))
	}
	g.shows("HHH", "")
	g.runs.Store(0)
	wantRecheck(t, g.Replayed(t, lead), models.StateFixed, models.RecheckFixed, "20 of 23 were replayed")
	equal(t, "runs", g.runs.Load(), 21)
}

func TestGateAccountsKeepReportsApart(t *testing.T) {
	g := newGated(t)
	g.Change(t, func(p *models.Project) {
		p.Accounts = map[string]models.Account{"a": {Headers: map[string]string{"x-user": "a"}}, "b": {Headers: map[string]string{"x-user": "b"}}}
	})
	as := func(account string, bundle models.Bundle) models.Finding {
		bundle.Setup.Account = account
		return g.Judged(t, bundle)
	}
	first := as("a", freeOn("first", "/product/1"))
	equal(t, "the same account on another product", as("a", freeOn("second", "/product/2")).ID, first.ID)
	g.Decide(t, first.ID, models.ChoiceWontFix)
	equal(t, "another account, after a dismissal", as("b", freeOn("third", "/product/1")).Sources, []string{"third"})
	anonymous := as("", freeOn("fourth", "/product/1"))
	equal(t, "no account", []any{anonymous.Sources, anonymous.Reason == models.ReasonMemory}, []any{[]string{"fourth"}, false})
	equal(t, "one script error", as("a", throwsOn("one", "/a")).ID, as("b", throwsOn("two", "/b")).ID)
}

func TestGateRepeatOfABlockedFindingIsReplayed(t *testing.T) {
	g := newGated(t)
	g.shows("BBB", "notice")
	id := g.Judged(t, freeOn("first", "/seeds")).ID
	g.shows("RRR", "list", 0, 5)
	again := g.Judged(t, freeOn("second", "/seeds"))
	equal(t, "the repeat", []any{again.ID, again.State}, []any{id, models.StateQueued})
}
