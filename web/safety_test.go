package web_test

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

// markupKeeper keeps HTML under every kind of name, as the steps of its first attempt.
type markupKeeper struct{}

func (markupKeeper) Replay(ctx context.Context, _ judge.Case, options judge.Options) (models.Run, error) {
	run := refereetest.Run("RRR")
	for _, name := range []string{"a.jpg", "a.json", "a.zip", "a.html", "a.svg"} {
		key, err := options.Keep(ctx, name, []byte("<!doctype html><h1>A page</h1>"))
		if err != nil {
			return models.Run{}, err
		}
		run.Attempts[0].Evidence.Steps = append(run.Attempts[0].Evidence.Steps, key)
	}
	return run, nil
}

func TestEvidenceIsNeverAPageNorAnotherFindings(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, markupKeeper{})
	server.Apply(t, "shop", projectFile)
	server.Apply(t, "other", projectFile)
	ours, theirs := server.Judged(t, "shop", goodBundle), server.Judged(t, "other", goodBundle)
	viewer := server.Token(t, models.RoleViewer, "shop")

	types := map[string]string{
		".jpg": "image/jpeg", ".json": "application/json", ".zip": "application/zip",
		".html": "application/octet-stream", ".svg": "application/octet-stream",
	}
	keys := ours.Attempts[0].Evidence.Steps
	if len(keys) != len(types) {
		t.Fatalf("kept %v, want a file of each kind", keys)
	}
	for _, key := range keys {
		got := viewer.Get(t, models.EvidencePath(ours.ID, key))
		if got.Status != 200 || got.Header.Get("Content-Type") != types[path.Ext(key)] || got.Header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: got %d with %v", key, got.Status, got.Header)
		}
	}
	foreign := theirs.Attempts[0].Evidence.Steps[0]
	for _, key := range []string{foreign, fmt.Sprint(ours.ID, "/../", foreign), fmt.Sprint(ours.ID, "/\x00"), path.Dir(keys[0]), ""} {
		if got := viewer.Get(t, models.EvidencePath(ours.ID, key)); got.Status != http.StatusNotFound {
			t.Errorf("%q: got %d, want 404", key, got.Status)
		}
	}
}

func TestErrorPagesEscapeAndCarryThePolicy(t *testing.T) {
	server := startShop(t)
	got := server.Person(t, models.RoleViewer).Get(t, "/findings/%3Cb%3E/evidence/x")
	if got.Status != 404 || !strings.HasPrefix(got.Header.Get("Content-Type"), "text/html") || !strings.Contains(got.Body, "&lt;b&gt;") {
		t.Errorf("got %d as %s, want an error page that quotes the ID as text: %s", got.Status, got.Header.Get("Content-Type"), got.Body)
	}
	policy := server.Nobody().Get(t, "/nothing").Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q, want a strict one", policy)
	}
}

func TestWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, nil)
	lead := server.Token(t, models.RoleLead, "")
	if got := server.Nobody().Get(t, "/readyz"); got.Status != 200 {
		t.Fatalf("/readyz answers %d with the database there", got.Status)
	}
	server.Store.Close()
	if got := server.Nobody().Get(t, "/healthz"); got.Status != 200 {
		t.Errorf("/healthz answers %d, want 200", got.Status)
	}
	webtest.Decode[models.Problem](t, server.Nobody().Get(t, "/readyz"), 503)
	if problem := webtest.Decode[models.Problem](t, lead.Get(t, findingsPath), 500); strings.Contains(problem.Detail, "sql") {
		t.Errorf("the cause is shown: %s", problem.Detail)
	}
}
