package admin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
)

// examineSites tries each environment that has an address. A pattern has none until a preview is deployed.
func (d *doctor) examineSites(ctx context.Context, name string, project models.Project) {
	d.examineSite(ctx, name, project)
	for _, key := range slices.Sorted(maps.Keys(project.Environments)) {
		if environment := project.Environments[key]; !environment.IsPattern() {
			d.examineSite(ctx, name+", "+key, project.At(models.Site{Environment: key, BaseURL: environment.BaseURL}))
		}
	}
}

// examineSite says whether a project's replays would get to its site, and be signed in there.
func (d *doctor) examineSite(ctx context.Context, name string, project models.Project) {
	reached := d.check(ctx, "site", func(ctx context.Context) (string, error) {
		found, err := trySite(ctx, project)
		return about(name, found, err)
	})
	if settings := settingsInForce(project); settings != "" {
		d.say("note", "settings", name+": "+settings)
	}
	for _, account := range slices.Sorted(maps.Keys(project.Accounts)) {
		switch subject := name + ": " + account; {
		case !reached:
			d.say("skipped", "account", subject+": mend the way to the site first")
		case !d.hasBrowser:
			d.say("skipped", "account", subject+": it takes a browser")
		default:
			d.check(ctx, "account", func(ctx context.Context) (string, error) {
				found, err := tryAccount(ctx, project, account)
				return about(subject, found, err)
			})
		}
	}
}

func about(subject, found string, err error) (string, error) {
	if err != nil {
		return "", fmt.Errorf("%s: %w", subject, err)
	}
	return subject + ": " + found, nil
}

// trySite asks for the health page last: a gate that refuses us fails that too, which would pass for an outage.
func trySite(ctx context.Context, project models.Project) (string, error) {
	entrance := project
	entrance.Health = models.Health{}
	found := howReached(project)
	switch err := replay.Reach(ctx, entrance); {
	case err == nil:
	case models.KindOf(err) == models.ErrForbidden && len(project.Accounts) > 0 && !hasGate(project):
		found = project.BaseURL + " answers, but refuses a visitor without an account"
	case replay.Probe(ctx, entrance) != nil:
		return "", fmt.Errorf("%w; start it, let this machine reach it, or correct the project's base_url", err)
	default:
		return "", err
	}
	if project.Health.URL == "" {
		return found, nil
	}
	if err := replay.Reach(ctx, project); models.KindOf(err) == models.ErrUnavailable {
		return "", fmt.Errorf("%w; mend the site, or correct the project's health", err)
	}
	return found + ", and its health page passes", nil
}

func hasGate(project models.Project) bool {
	return len(project.Headers) > 0 || project.BasicAuth != (models.BasicAuth{})
}

func howReached(project models.Project) string {
	parts := []string{project.BaseURL + " answers"}
	if project.Proxy.URL != "" && !models.HostsCover(project.Proxy.Bypass, models.Endpoint(project.BaseURL)) {
		parts = append(parts, "through the proxy "+models.Origin(project.Proxy.URL))
	}
	switch {
	case !strings.HasPrefix(models.Origin(project.BaseURL), "https:"):
	case project.TLS.Insecure:
		parts = append(parts, "with a certificate that is not checked (tls.insecure)")
	default:
		parts = append(parts, "with a trusted certificate")
	}
	if hasGate(project) {
		parts = append(parts, "past its gate")
	}
	return strings.Join(parts, ", ")
}

// settingsInForce names those that change what a replay sees.
func settingsInForce(project models.Project) string {
	var overlays []string
	for _, overlay := range project.Overlays {
		overlays = append(overlays, overlay.When)
	}
	var parts []string
	add := func(setting string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			parts = append(parts, setting+" "+text)
		}
	}
	add("block keeps out", project.Block...)
	add("ignore_errors leaves out", project.IgnoreErrors...)
	add("overlays puts away", overlays...)
	add("test_id is", project.TestID)
	return strings.Join(parts, "; ")
}

// tryAccount signs in once, since a second refusal could have the site lock the account.
func tryAccount(ctx context.Context, project models.Project, name string) (string, error) {
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: 1})
	if err != nil {
		return "", err
	}
	defer pool.Close()
	// A reset would wipe the data from under a running server's attempt.
	project.Reset = models.Reset{}
	home := models.Bundle{Setup: models.Setup{Account: name}, Steps: []models.Step{{Action: models.ActionGoto, URL: project.BaseURL}}}
	seen, err := judge.New(pool).Survey(ctx, project, models.Check{Bundle: home})
	if err != nil {
		return "", err
	}
	switch attempt, signedIn := seen.Attempt, project.Accounts[name].SignedIn; {
	case attempt.Result != models.ResultHeld:
		return "", errors.New(attempt.Message)
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}, attempt.Status):
		return "", fmt.Errorf("%s answers %d %s; check the account's login, storage_state, headers or basic_auth",
			project.BaseURL, attempt.Status, http.StatusText(attempt.Status))
	case signedIn == "":
		return "the site did not refuse it; give it signed_in to be sure that it is signed in", nil
	default:
		return "it is signed in, and " + signedIn + " is visible", nil
	}
}
