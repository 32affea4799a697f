package referee_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// Every secret in this file has the word "hush" in it.
const fileWithSecrets = `
base_url: https://shop.example
accounts:
  shopper:
    login: ["goto /login?token=hush1", 'fill [name=pass] "hush2"', click text=Sign in]
    headers: {X-Staging: hush3}
    basic_auth: {username: qa, password: hush4}
  admin:
    storage_state:
      cookies: [{name: sid, value: hush5, domain: shop.example, path: /}]
      origins: [{origin: "https://shop.example", localStorage: [{name: jwt, value: hush6}]}]
jira: {url: "https://jira.example", project: SHOP, token: hush7}
notify:
  - slack: https://hooks.slack.example/services/hush8
  - slack: https://hooks.slack.example/services/hush9
  - {webhook: "https://hooks.example/qa", secret: hushhushhushhushhushhushhushhush}
`

func applySecrets(t *testing.T, h *refereetest.Harness) models.ProjectVersion {
	t.Helper()
	version, err := h.Service.ApplyProjectFile(t.Context(), refereetest.Project, []byte(fileWithSecrets), "lead")
	ok(t, err)
	return version
}

// replayedWith returns the project that a replay is given.
func replayedWith(t *testing.T, h *refereetest.Harness) models.Project {
	t.Helper()
	given := make(chan models.Project, 1)
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		given <- c.Project
		return refereetest.Run("HHH")
	})
	h.Judged(t, refereetest.Bundle("Needs the secrets, and repeats nothing: "+rand.Text(), universal))
	return <-given
}

func TestSecretsReachReplaysAndNobodyElse(t *testing.T) {
	h := refereetest.New(t)
	applied := applySecrets(t, h)
	stored, sealed, err := h.Store.SealedProject(t.Context(), refereetest.Project)
	ok(t, err)
	equal(t, "stored version", stored, applied)
	shown, err := json.Marshal(stored)
	ok(t, err)
	if strings.Contains(string(shown)+string(sealed), "hush") {
		t.Errorf("a secret can be read in %s or in %q", shown, sealed)
	}
	real, err := json.Marshal(replayedWith(t, h))
	ok(t, err)
	equal(t, "secrets given to the replay", strings.Count(string(real), "hush"), strings.Count(fileWithSecrets, "hush"))
}

func TestMaskedProjectKeepsItsSecrets(t *testing.T) {
	h := refereetest.New(t)
	applied := applySecrets(t, h)
	want := replayedWith(t, h)

	again, err := h.Service.ApplyProject(t.Context(), refereetest.Project, applied.Project, "another lead")
	ok(t, err)
	equal(t, "version after no change", again, applied)

	edit := func(p *models.Project) {
		slices.Reverse(p.Notify)
		p.Notify = p.Notify[:2]
		p.BaseURL += "/en/"
		p.Accounts["shopper"].Headers["X-New"] = "fresh"
	}
	h.Change(t, edit)
	edit(&want)
	equal(t, "project", replayedWith(t, h), want)
}

func TestSecretDoesNotFollowItsAddress(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	applied := applySecrets(t, h)
	accounts := []string{
		"accounts.admin.storage_state.cookies[1].value", "accounts.admin.storage_state.origins[1].localStorage[1].value",
		"accounts.shopper.login[1].url", "accounts.shopper.login[2].value",
		"accounts.shopper.headers.X-Staging", "accounts.shopper.basic_auth.password",
	}
	for _, c := range []struct {
		edit   func(*models.Project)
		fields []string
	}{
		{func(p *models.Project) { p.Jira.URL = "https://other.example" }, []string{"jira.token"}},
		{func(p *models.Project) { p.Notify[2].Webhook = "https://other.example/qa" }, []string{"notify[3].secret"}},
		{func(p *models.Project) { p.Notify[0].Slack = "https://other.example/" + models.Masked }, []string{"notify[1].slack"}},
		{func(p *models.Project) { p.Accounts["shopper"].Login[1].Selector = "[name=q]" }, []string{"accounts.shopper.login[2].value"}},
		{func(p *models.Project) { p.BaseURL, p.Origins = "https://other.example", []string{p.BaseURL} }, accounts},
		{func(p *models.Project) { p.Origins = []string{"https://other.example"} }, accounts},
	} {
		_, err := h.Service.ChangeProject(t.Context(), refereetest.Project, "lead", c.edit)
		refused(t, err, models.ErrInvalid, c.fields...)
	}
	_, err := h.Service.ApplyProject(t.Context(), "copy", applied.Project, "lead")
	refused(t, err, models.ErrInvalid)
}

func TestWrongKeyIsReportedAndApplyingAgainMendsIt(t *testing.T) {
	first := refereetest.New(t, refereetest.NoWorkers)
	applySecrets(t, first)
	key, err := referee.LoadKey(t.TempDir(), "")
	ok(t, err)
	h := first.Beside(t, func(config *referee.Config) { config.Key = key })

	finding := h.Until(t, h.Submit(t, refereetest.Bundle("Locked out", universal)).ID, failed)
	contains(t, finding.Attempts[0].Message, "another key")
	applySecrets(t, h)
	equal(t, "state", h.Replayed(t, finding.ID).State, models.StateQueued)
}

func TestKeyFileIsMadeOnceAndServesAsTheSecret(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	keys, errs := make([]referee.Key, 4), make([]error, 4)
	atOnce(len(keys), func(i int) { keys[i], errs[i] = referee.LoadKey(dir, "") })
	info, err := os.Stat(filepath.Join(dir, "key"))
	ok(t, err)
	equal(t, "mode", info.Mode().Perm(), 0o600)
	secret, err := os.ReadFile(filepath.Join(dir, "key"))
	ok(t, err)
	fromSecret, err := referee.LoadKey("", string(secret))
	ok(t, err)

	h := refereetest.New(t, refereetest.NoWorkers, func(config *referee.Config) { config.Key = fromSecret })
	applySecrets(t, h)
	for i, key := range keys {
		ok(t, errs[i])
		h.Beside(t, refereetest.NoWorkers, func(config *referee.Config) { config.Key = key }).
			Change(t, func(p *models.Project) { p.MaxPerDay++ })
	}
	_, err = referee.LoadKey(dir, "short")
	refused(t, err, models.ErrInvalid)
}

func TestEveryChangeIsAVersionAndNoneIsLost(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	errs := make([]error, 6)
	atOnce(len(errs), func(i int) {
		_, errs[i] = h.Service.ChangeProject(t.Context(), refereetest.Project, fmt.Sprint("lead ", i), func(p *models.Project) { p.MaxPerDay++ })
	})
	equal(t, "errors", errs, make([]error, 6))
	_, err := h.Service.ChangeProject(t.Context(), refereetest.Project, "lead", func(p *models.Project) { p.Thresholds.File = 7 })
	refused(t, err, models.ErrInvalid, "thresholds.file")
	_, err = h.Service.ApplyProject(t.Context(), "Not a slug", models.NewProject(refereetest.BaseURL), "lead")
	refused(t, err, models.ErrInvalid)

	versions, err := h.Service.ProjectHistory(t.Context(), refereetest.Project, 7, 10)
	ok(t, err)
	authors := map[string]bool{}
	for i, version := range versions {
		equal(t, "version", version.Version, 7-i)
		equal(t, "max_per_day", version.Project.MaxPerDay, 16-i)
		authors[version.Author] = true
	}
	equal(t, "authors", len(authors), 7)
	current, err := h.Store.Projects(t.Context())
	ok(t, err)
	equal(t, "current projects", current, []models.ProjectVersion{versions[0].ProjectVersion})
}

func TestAProjectsShortNameIsMadeOfAnyName(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	for name, want := range map[string]string{"Bäckerei Müller": "backerei-muller", "Große Straße": "grosse-strasse", "園芸店": "garden-example"} {
		project := models.NewProject("https://garden.example")
		project.Name = name
		equal(t, name, orFail(h.Service.CreateProject(t.Context(), "", project, "lead"))(t).Slug, want)
	}
}
