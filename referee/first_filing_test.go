package referee_test

import (
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
	"referee/referee/score"
)

// The first twelve replays are scripted. The two on either side of the threshold are made by a real browser.
func TestRuleEarnsItsFirstAutomaticFiling(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Shop</h1><script>throw new Error(%q)</script>`, "no total on "+r.URL.Path)
	}))
	defer site.Close()
	brokenPage := func(path string) models.Bundle {
		bundle := refereetest.Bundle("A script fails on "+path, universal)
		bundle.Steps[0].URL = path
		return bundle
	}

	scripted := refereetest.New(t)
	scripted.Change(t, func(p *models.Project) { p.BaseURL = site.URL })
	for i := range 12 {
		finding := scripted.Judged(t, brokenPage(fmt.Sprintf("/%c", 'a'+i)))
		equal(t, "precision", finding.Score.Precision, (float64(i)+3.5)/(float64(i)+5))
		scripted.Decide(t, finding.ID, models.ChoiceApprove)
	}
	scripted.Stop()

	pool, err := replay.NewPool(replay.Config{Slots: 2})
	ok(t, err)
	t.Cleanup(pool.Close)
	h := scripted.Beside(t, func(config *referee.Config) { config.Replayer = judge.New(pool) })

	queued := h.Judged(t, brokenPage("/basket"))
	equal(t, "state after 12 confirmations", queued.State, models.StateQueued)
	equal(t, "replays while filing is out of reach", []int{queued.K, queued.N}, []int{3, 3})
	h.Decide(t, queued.ID, models.ChoiceApprove)

	filed := h.Judged(t, brokenPage("/wishlist"))
	equal(t, "state after 13 confirmations", filed.State, models.StateFiled)
	equal(t, "replays", []int{filed.K, filed.N}, []int{12, 12})
	equal(t, "score", score.Text(filed.Score.Value), "0.851")
	equal(t, "record", standing(t, h, universal).Record, models.Record{Confirmed: 13})

	markdown, err := h.Service.TicketMarkdown(t.Context(), filed.ID)
	ok(t, err)
	contains(t, markdown, "fails on /wishlist", "no total on /wishlist", "13 confirmed", "automatically", h.Service.FindingURL(filed.ID))
	screenshot, err := h.Service.OpenEvidence(t.Context(), filed.ID, filed.Attempts[0].Evidence.Screenshot)
	ok(t, err)
	defer screenshot.Close()
	_, err = jpeg.Decode(screenshot)
	ok(t, err)
}
