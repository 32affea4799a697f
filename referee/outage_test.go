package referee_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

func TestFindingsSitOutAnOutageAndAreJudgedWhenItEnds(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer site.Close()
	h := refereetest.New(t, func(config *referee.Config) { config.Workers, config.Probe = 1, replay.Probe })
	h.Change(t, func(p *models.Project) { p.BaseURL = site.URL })
	var replaysWhileDown atomic.Int32
	h.Replayer.Follow(func(context.Context, judge.Case) models.Run {
		if up.Load() {
			return refereetest.Run("RRR")
		}
		replaysWhileDown.Add(1)
		return refereetest.Run("EEE")
	})
	outage := func() string {
		outage, err := h.Store.Outage(t.Context(), refereetest.Project)
		ok(t, err)
		return outage.Message
	}

	var ids []int64
	for i := range 6 {
		ids = append(ids, h.Submit(t, throwing(i)).ID)
	}
	for _, id := range ids {
		equal(t, "place", placeOf(h.Until(t, id, func(f models.Finding) bool { return f.Reason != "" })), "pending error")
	}
	contains(t, outage(), "answers 503")
	equal(t, "replays while the site was down", replaysWhileDown.Load(), 1)

	up.Store(true)
	for _, id := range ids {
		equal(t, "place", placeNow(t, h, id), "queued score")
		equal(t, "history", history(t, h, id), []string{"submitted agent > pending", "replay_failed  > pending", "judged  > queued"})
	}
	equal(t, "the outage", outage(), "")
}
