package referee_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/internal/projects"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

const preview1, preview2, productionURL = "https://pr-1.shop.example", "https://pr-2.shop.example", "https://www.shop.example"

func withPreviews(p *models.Project) {
	p.Environments = map[string]models.Environment{
		"preview": {BaseURL: "https://pr-*.shop.example", Baseline: models.DefaultEnvironment}, "production": {BaseURL: productionURL},
	}
}

func newPreviews(t *testing.T, options ...func(*referee.Config)) *refereetest.Harness {
	h := refereetest.New(t, options...)
	h.Change(t, withPreviews)
	h.Replayer.Follow(throwsOnItsSite("RRR"))
	return h
}

// throwsOnItsSite has every finding meet one error, in a script of the site that it is about.
func throwsOnItsSite(marks string) refereetest.Script {
	return func(_ context.Context, c judge.Case) models.Run {
		run, site := refereetest.Run(marks), c.Project.At(c.Check.Site()).BaseURL
		for i := range run.Attempts {
			if run.Attempts[i].URL = site + "/cart"; run.Attempts[i].Result == models.ResultReproduced {
				run.Attempts[i].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "cart is undefined", URL: site + "/cart.js"}}
			}
		}
		return run
	}
}

func foundAt(baseURL, title string) models.Bundle {
	bundle := refereetest.Bundle(title, universal)
	bundle.Setup.BaseURL = baseURL
	return bundle
}

func deployAt(t *testing.T, h *refereetest.Harness, baseURL string) int {
	t.Helper()
	deployed, err := h.Service.DeployAt(t.Context(), refereetest.Project, baseURL, "v2", "ci")
	ok(t, err)
	return deployed.Checking
}

func TestAPreviewFilesNothingRaisesNoAlertAndShowsNoFix(t *testing.T) {
	t.Parallel()
	h := newPreviews(t)
	h.Change(t, fileAtOnce)
	withCriticalCart(t, h)
	waiting, approved := h.Judged(t, foundAt(preview1, "Throws")), h.Judged(t, foundAt(preview2, "Throws"))
	equal(t, "place", fmt.Sprint(placeOf(waiting), " ", waiting.Environment, " ", waiting.BaseURL, " ", waiting.Critical), "queued environment preview "+preview1+" true")
	equal(t, "alerts", len(alertsOf(t, h)), 0)
	h.Decide(t, approved.ID, models.ChoiceApprove)
	home := h.Judged(t, foundAt("", "Throws"))
	equal(t, "in default", fmt.Sprint(placeOf(home), " ", home.Environment, " ", home.BaseURL, " ", len(alertsOf(t, h))), "filed score default "+refereetest.BaseURL+" 1")

	h.Replayer.Follow(throwsOnItsSite(strings.Repeat("H", 12)))
	equal(t, "checked by each preview's deploy", []int{deployAt(t, h, preview1), deployAt(t, h, preview2)}, []int{1, 1})
	equal(t, "the undecided one", placeNow(t, h, waiting.ID), "rejected not_reproduced")
	approved = h.Verdict(t, approved.ID)
	equal(t, "the filed one", fmt.Sprint(approved.State, " ", approved.Recheck.Result), "filed passed")
	equal(t, "in default", h.Verdict(t, home.ID).State, models.StateFiled)
	equal(t, "checked by the default's deploy", deployAt(t, h, ""), 1)
	equal(t, "in default", h.Verdict(t, home.ID).State, models.StateFixed)

	_, err := h.Service.DeployAt(t.Context(), refereetest.Project, "https://evil.example", "", "ci")
	refused(t, err, models.ErrInvalid, "base_url")
}

func TestFindingsMergeWithinOneBaseURLAndShareOneVote(t *testing.T) {
	t.Parallel()
	h := newPreviews(t)
	home, first := h.Judged(t, foundAt("", "Throws")), h.Judged(t, foundAt(preview1, "Throws"))
	equal(t, "another way on the same preview", h.Judged(t, foundAt(preview1, "Throws too")).ID, first.ID)
	second := h.Judged(t, foundAt(preview2, "Throws"))
	equal(t, "rows", counts(t, h), map[models.State]int{models.StateQueued: 3, models.StateMerged: 1})
	same, err := h.Store.SameBugInDefault(t.Context(), first.ID)
	ok(t, err)
	equal(t, "the same bug in default", same, home.ID)
	_, err = h.Service.Merge(t.Context(), first.ID, home.ID, "reviewer")
	refused(t, err, models.ErrConflict)
	page, err := h.Store.FindingRows(t.Context(), models.FindingQuery{Project: refereetest.Project, State: models.StateQueued, FindingFilter: models.FindingFilter{Environment: "preview"}})
	ok(t, err)
	equal(t, "rows of the previews", len(page.Items), 2)

	for _, id := range []int64{first.ID, second.ID, home.ID} {
		h.Decide(t, id, models.ChoiceApprove)
	}
	equal(t, "record", standing(t, h, universal).Record, models.Record{Confirmed: 1})
}

func TestADismissalInDefaultHoldsOnPreviewsButNotTheOtherWay(t *testing.T) {
	t.Parallel()
	h := newPreviews(t)
	h.Decide(t, h.Judged(t, foundAt(preview1, "Throws")).ID, models.ChoiceWontFix)
	home := h.Judged(t, foundAt("", "Throws"))
	equal(t, "in default, at the precision that the dismissal has left", placeOf(home), "suspect score")

	h.Decide(t, home.ID, models.ChoiceWontFix)
	later := h.Judged(t, foundAt(preview2, "Throws"))
	equal(t, "on a later preview", placeOf(later), "rejected memory")
	_, err := h.Service.Undo(t.Context(), home.ID, "reviewer")
	ok(t, err)
	back := h.Verdict(t, later.ID)
	equal(t, "after the undo", fmt.Sprint(back.ID, " ", back.Route == models.RouteRejected), fmt.Sprint(later.ID, " false"))
}

func TestAPreviewThatIsDownOrRefusesALoginHoldsUpNoOtherSite(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	h := newPreviews(t, func(config *referee.Config) {
		config.Probe = func(_ context.Context, site models.Project) error {
			if site.BaseURL == preview1 && !up.Load() {
				return errors.New("the site is down")
			}
			return nil
		}
	})
	h.Replayer.Follow(func(ctx context.Context, c judge.Case) models.Run {
		if c.Check.Site().BaseURL == preview1 && !up.Load() {
			return refereetest.Run("EEE")
		}
		return throwsOnItsSite("RRR")(ctx, c)
	})
	version := h.Change(t, func(p *models.Project) {
		p.Accounts = map[string]models.Account{"sam": {Login: []models.Step{{Action: models.ActionGoto, URL: "/login"}}}}
	})
	for range models.RefusalsToPause {
		ok(t, projects.LoginsOf(h.Store, version).Tried(t.Context(), "sam at "+preview2, "no such user"))
	}
	asSam := func(baseURL string) int64 {
		bundle := foundAt(baseURL, "Throws")
		bundle.Setup.Account = "sam"
		return h.Submit(t, bundle).ID
	}
	down, paused := asSam(preview1), asSam(preview2)
	for _, id := range []int64{down, paused} {
		h.Until(t, id, func(f models.Finding) bool { return f.Reason == models.ReasonError })
	}
	equal(t, "in default", placeNow(t, h, asSam("")), "queued score")

	up.Store(true)
	ok(t, h.Service.ResumeAccount(t.Context(), refereetest.Project, "sam at "+preview2))
	equal(t, "places", []string{placeNow(t, h, down), placeNow(t, h, paused)}, []string{"queued score", "queued score"})
}

func TestTheFindingsOfAQuietPreviewExpire(t *testing.T) {
	t.Parallel()
	h := newPreviews(t)
	ids := map[string]int64{}
	for _, baseURL := range []string{"", preview1, preview2, productionURL, "https://pr-3.shop.example"} {
		ids[baseURL] = h.Judged(t, foundAt(baseURL, "Throws")).ID
	}
	h.Decide(t, ids["https://pr-3.shop.example"], models.ChoiceApprove)
	h.Stop()
	neverReplayed := h.Submit(t, foundAt(preview1, "Never replayed")).ID
	after := func(days time.Duration) *refereetest.Harness {
		later := h.Beside(t, refereetest.NoWorkers, ahead(days*24*time.Hour))
		later.Stop()
		ok(t, later.Service.ExpirePreviews(t.Context()))
		return later
	}
	deployAt(t, after(13), preview2)
	equal(t, "after 13 days", counts(t, h), map[models.State]int{models.StateQueued: 4, models.StateFiled: 1, models.StatePending: 1})
	after(15)
	equal(t, "after 15 days", counts(t, h), map[models.State]int{models.StateQueued: 3, models.StateFiled: 1, models.StateRejected: 2})
	equal(t, "places", []string{placeNow(t, h, ids[preview1]), placeNow(t, h, neverReplayed)}, []string{"rejected expired", "rejected expired"})

	again := h.Beside(t).Judged(t, foundAt(preview1, "Throws"))
	equal(t, "reported again", fmt.Sprint(again.ID, " ", again.State), fmt.Sprint(ids[preview1], " queued"))
}

func TestTheBaselineBacksAClaimAndTheReportTellsNewFromOld(t *testing.T) {
	t.Parallel()
	h := newPreviews(t)
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		title := c.Check.Bundle.Title
		if marks, ends := map[string]string{"Blocked": "BBB", "Passes": "HHH"}[title]; ends {
			return refereetest.Run(marks)
		}
		run := refereetest.Run("RRR")
		run.Baseline = &models.Baseline{Result: models.BaselineAlreadyThere, Why: "it also failed there", Attempts: refereetest.Run("RRR").Attempts}
		if title != "Old" {
			run.ForBacking, run.Baseline = refereetest.Run("RR").Attempts, &models.Baseline{Result: models.BaselineNew, Attempts: refereetest.Run("HHH").Attempts}
		}
		return run
	})
	findings := map[string]models.Finding{}
	for _, title := range []string{"New, says @sam", "Old", "Blocked", "Passes"} {
		report := refereetest.Report(t, refereetest.AgentBundle(title, "explorer"))
		report.BaseURL, report.IdempotencyKey = preview1, title
		submitted, err := h.Service.Submit(t.Context(), report)
		ok(t, err)
		findings[title] = h.Verdict(t, submitted.ID)
	}
	backed := findings["New, says @sam"]
	equal(t, "the new one", fmt.Sprintf("%s %s %d of %d %.2f", backed.State, backed.Rule, backed.K, backed.N, backed.Score.Value), "queued same-as-baseline 5 of 5 0.51")
	equal(t, "the old one", findings["Old"].State, models.StateSuspect)

	h.Change(t, func(p *models.Project) { p.Thresholds.Queue = 0.45 })
	equal(t, "its condition after a rescoring", h.Verdict(t, backed.ID).Condition, `title == "Cart"`)
	report, err := h.Service.PullRequestReport(t.Context(), refereetest.Project, preview1)
	ok(t, err)
	contains(t, report, "## Referee: 1 new, 1 already there, 1 could not be judged", "### New\n\n- `New, says @sam` ([evidence](<"+h.Service.FindingURL(backed.ID)+">))",
		"On the baseline, it passed in all 3 replays.", "### Already there\n\n- Old", "no element matches .missing", "Rejected, or passing now: 1.")
	report, err = h.Service.PullRequestReport(t.Context(), refereetest.Project, preview2)
	ok(t, err)
	contains(t, report, "## Referee: no findings")

	h.Decide(t, backed.ID, models.ChoiceApprove)
	equal(t, "records", []models.Record{standing(t, h, "same-as-baseline").Record, standing(t, h, "agent:explorer").Record}, []models.Record{{Confirmed: 1}, {Confirmed: 1}})
	ticket, err := h.Service.Ticket(t.Context(), backed.ID)
	ok(t, err)
	contains(t, ticket.Command, "--base-url "+preview1)
}

func TestAStoredSecretFollowsNoNewEnvironment(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	saved := h.Change(t, func(p *models.Project) {
		p.Headers, p.Tracker = map[string]string{"X-Gate": "staging-secret"}, models.Tracker{Kind: models.TrackerGitHub, Repo: "shop/web", Token: "tracker-secret"}
		p.Environments = map[string]models.Environment{"production": {
			BaseURL: productionURL, Headers: map[string]string{"X-Gate": "production-secret"}, BasicAuth: &models.BasicAuth{Username: "u", Password: "gate-secret"},
			Accounts: map[string]models.Account{"sam": {Headers: map[string]string{"Cookie": "account-secret"}}},
		}}
	})
	if shown, _ := json.Marshal(saved.Project); strings.Contains(string(shown), "-secret") {
		t.Fatalf("a secret is shown: %s", shown)
	}
	production := func(edit func(*models.Environment)) func(*models.Project) {
		return func(p *models.Project) {
			environment := p.Environments["production"]
			edit(&environment)
			p.Environments["production"] = environment
		}
	}
	own := []string{"environments.production.headers.X-Gate", "environments.production.basic_auth.password", "environments.production.accounts.sam.headers.Cookie"}
	for _, change := range []struct {
		edit   func(*models.Project)
		blamed []string
	}{
		{func(p *models.Project) {
			p.Environments["mine"] = models.Environment{BaseURL: "https://*.evil.example"}
		}, []string{"headers.X-Gate"}},
		{production(func(e *models.Environment) { e.Headers = nil }), []string{"headers.X-Gate"}},
		{production(func(e *models.Environment) { e.BaseURL = "https://evil.example" }), own},
		{production(func(e *models.Environment) { e.TLS = &models.TLS{Insecure: true} }), own},
		{func(p *models.Project) { p.Tracker.URL = "https://evil.example" }, []string{"tracker.token"}},
	} {
		_, err := h.Service.ChangeProject(t.Context(), refereetest.Project, "lead", change.edit)
		refused(t, err, models.ErrInvalid, change.blamed...)
	}
	h.Change(t, func(p *models.Project) {
		p.Environments["preview"] = models.Environment{BaseURL: "https://pr-*.shop.example", Headers: map[string]string{}}
	})
}
