//go:build dump

package referee_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/models/localpg"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/access"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

// TestMakeTheDumpOfThisRelease names the dump after the schema, so that it leaves those of earlier schemas alone.
func TestMakeTheDumpOfThisRelease(t *testing.T) {
	ctx, url := t.Context(), storetest.URL(t)
	var ahead atomic.Int64
	settings := func(config *referee.Config) {
		config.Key = orFail(referee.LoadKey("", releasedKey))(t)
		// An hour behind, so that the job which is left waiting is due even after the clock has been put on.
		config.Store = config.Store.WithClock(func() time.Time { return time.Now().Add(time.Duration(ahead.Load()) - time.Hour) })
	}
	h := refereetest.On(t, url, settings)
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer hook.Close()
	orFail(h.Service.ApplyProjectFile(ctx, refereetest.Project, fmt.Appendf(nil, `{name: Garden shop, base_url: %q,
accounts: {shopper: {basic_auth: {username: sam, password: %q}}}, notify: [{webhook: %q, secret: the-secret-of-the-webhook}],
rules: [{id: titled, title: The cart has its title, oracle: specified, condition: 'title == "Cart"', severity: critical}]}`,
		refereetest.BaseURL, releasedSecret, hook.URL), "lead"))(t)
	jira := jiratest.New(t, jiratest.Cloud)
	h.Change(t, func(p *models.Project) { p.Jira = jira.Settings() })

	judged := func(title, marks string) int64 {
		h.Replayer.Always(marks)
		return h.Judged(t, refereetest.Bundle(title, "no-js-error")).ID
	}
	deployed(t, h, "v2", "HHHHHHHH", judged("Fixed", "RRR"))
	filed := judged("Filed", "RRR")
	h.Decide(t, filed, models.ChoiceApprove)
	orFail(h.Service.Merge(ctx, judged("Merged", "RRR"), judged("Queued", "RRR"), "reviewer"))(t)
	judged("Suspect", "RHH")
	judged("Rejected", "HHH")
	h.Replayer.Always("RRR")
	h.Judged(t, refereetest.Bundle("Critical", "titled"))
	submitReview(t, h, "{title: Reviewed, path: store.go, line: 7, snippet: query + name, pattern: sql-concatenation}")
	orFail(h.Service.DrawSample(ctx, refereetest.Project, "", 1, "lead"))(t)
	ahead.Store(int64(30 * time.Minute))
	h.Until(t, filed, func(f models.Finding) bool { return f.Ticket.Key != "" })
	h.Decide(t, judged("Dismissed", "RRR"), models.ChoiceFalsePositive)

	orFail(access.New(h.Store).AddUser(ctx, access.NewUser{Email: releasedEmail, Name: "Lead", Password: releasedPassword}, models.RoleLead))(t)
	hash := sha256.Sum256([]byte(releasedToken))
	if err := h.Store.AddToken(ctx, hash[:], models.Principal{Name: "explorer", Role: models.RoleAgent, Project: refereetest.Project}); err != nil {
		t.Fatal(err)
	}
	h.Stop()
	h.Submit(t, refereetest.Bundle("Pending", "no-js-error"))

	var dump bytes.Buffer
	if err := localpg.Dump(ctx, url, &dump, "--inserts", "--exclude-table-data=river_leader"); err != nil {
		t.Fatal(err)
	}
	// Only psql knows the backslash commands, and the comments say nothing.
	plain := regexp.MustCompile(`(?m)^(\\(un)?restrict .*|--.*|)\n`).ReplaceAll(dump.Bytes(), nil)
	// The job queue names its workers after the machine.
	plain = regexp.MustCompile(`\{[^{}]*_\d{4}_\d\d_\d\dT[\d_]+\}`).ReplaceAll(plain, []byte("{worker}"))
	migrations := orFail(filepath.Glob("../migrations/*.sql"))(t)
	file := filepath.Join(releasesFolder, "schema-"+filepath.Base(migrations[len(migrations)-1])[:5]+".sql")
	if err := os.WriteFile(file, append([]byte("-- Made by `make release-dump`. Once released, it is never changed.\n"), plain...), 0o644); err != nil {
		t.Fatal(err)
	}
}
