package handlers_test

import (
	"context"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

// shop is a server with the project "shop", whose replays follow a script.
type shop struct {
	*webtest.Server
	replayer *refereetest.Replayer
}

func startShop(t *testing.T) shop {
	t.Helper()
	replayer := &refereetest.Replayer{}
	return shop{startShopWith(t, refereetest.Traced{Replayer: replayer}), replayer}
}

func startShopWith(t *testing.T, replayer referee.Replayer) *webtest.Server {
	t.Helper()
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", "name: Garden shop\nbase_url: "+refereetest.BaseURL)
	return server
}

// judged submits a finding of the rule no-js-error about a page of its own.
func (s shop) judged(t *testing.T, name string) models.Finding {
	t.Helper()
	return s.Judged(t, "shop", fmt.Sprintf("title: The %s throws\nsteps: [goto /%s]\nrule: no-js-error", name, url.PathEscape(name)))
}

func (s shop) finding(t *testing.T, id int64) models.Finding {
	t.Helper()
	finding, err := s.Store.Finding(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	return finding
}

func wantPage(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	if got.Status != status {
		t.Fatalf("got %d, want %d: %s", got.Status, status, got.Body)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(got.Body), text) {
			t.Errorf("the page lacks %q: %s", text, got.Body)
		}
	}
}

// holdReplays keeps the runs that start from now on from ending until release is called.
func (s shop) holdReplays(t *testing.T) (release func()) {
	held, release := context.WithCancel(t.Context())
	s.replayer.Follow(func(context.Context, judge.Case) models.Run {
		<-held.Done()
		return refereetest.Run("RRR")
	})
	return release
}

// checkedAgain waits until a finding has been replayed on the latest deploy.
func (s shop) checkedAgain(t *testing.T, id int64) {
	t.Helper()
	if finding, err := s.Service.AwaitVerdict(t.Context(), id, refereetest.Patience); err != nil || finding.Replaying {
		t.Fatalf("finding %d got no verdict: %v", id, err)
	}
}
