package referee_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

// Every page of this shop throws as it loads, which harms nothing. Add throws too, and Like does nothing.
const suiteShop = `<!doctype html><link rel="icon" href="data:,"><script>banner.show()</script>
	<button onclick="cart.add()">Add</button><button>Like</button><b id="badge">0</b><b id="total">0</b><b id="likes">0</b>`

func TestASuitesFailuresAreToldApartAndFiledOnce(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, suiteShop) }))
	defer site.Close()
	pool := orFail(replay.NewPool(replay.Config{}))(t)
	t.Cleanup(pool.Close)
	h := refereetest.New(t, func(config *referee.Config) { config.Replayer = judge.New(pool) })
	h.Change(t, func(p *models.Project) { p.BaseURL, p.Suites, p.Thresholds.File = site.URL, []string{"ci"}, 0.55 })
	send := func(token, page, button, id, text string) models.Finding {
		body := fmt.Sprintf(`{"title": "A test", "source": "ci", "script": "page.goto('%s'); page.getByText('%s').click(); `+
			`expect(page.locator('#%s')).toHaveText('%s', { timeout: 100 })"}`, page, button, id, text)
		sent := orFail(h.Service.Submit(t.Context(), referee.Report{Project: refereetest.Project, Body: []byte(body), Actor: "ci", Token: token}))(t)
		h.Verdict(t, sent.ID)
		return gated{Harness: h}.stored(t, sent.ID)
	}

	// The dead button would back the reports that are no suite's.
	h.Change(t, func(p *models.Project) { p.Backing = new(false) })
	first := send("ci", "/seeds", "Add", "badge", "1")
	equal(t, "the first", fmt.Sprint(first.Rule, " ", first.Score.Oracle, " ", first.State), "suite:ci specified filed")
	contains(t, first.Why+first.Condition+first.Seen, "A test of the suite ci", "expect(locator('#badge')).toHaveText('1')", `has the text "0"`)
	equal(t, "another expect with the same error", send("ci", "/tools", "Add", "total", "9").DuplicateOf, &first.ID)
	other := send("ci", "/seeds", "Like", "likes", "1")
	equal(t, "another bug on the same page", other.State, models.StateFiled)
	equal(t, "another expect of what it shows", send("ci", "/seeds", "Like", "likes", "one").DuplicateOf, &other.ID)
	equal(t, "a test that passes here", placeOf(send("ci", "/seeds", "Like", "likes", "0")), "rejected not_reproduced")
	outdated := send("ci", "/seeds", "Like", "hearts", "1")
	equal(t, "a locator with no match", placeOf(outdated), "queued unproven")
	equal(t, "a person or a source of that name", send("", "/pots", "Like", "likes", "1").Rule, "agent:ci")

	records := orFail(h.Store.SuiteRecords(t.Context(), refereetest.Project, time.Time{}))(t)
	equal(t, "records", records, []models.SuiteRecord{{Suite: "ci", Failures: 6, Real: 5, Flaky: 1, Bugs: 3}})
	h.Decide(t, first.ID, models.ChoiceApprove)
	equal(t, "the suite's record", standing(t, h, "suite:ci").Record, models.Record{Confirmed: 1})

	h.Change(t, func(p *models.Project) { p.Suites = nil })
	demoted := h.Verdict(t, outdated.ID)
	equal(t, "once the token is no suite", demoted.Rule+" "+string(demoted.State), "agent:ci suspect")
}
