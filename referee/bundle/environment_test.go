package bundle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

const withEnvironments = `
base_url: https://staging.shop.example
origins: [https://api.staging.shop.example]
headers: {X-Gate: staging-gate}
basic_auth: {username: gate, password: staging-password}
accounts: {sam: {login: ["goto https://staging.shop.example/login"]}}
reset: {url: /reset}
baseline: production
environments:
  production: {base_url: "https://shop.example/", origins: [https://api.shop.example], headers: {}, basic_auth: {}, accounts: {}}
  preview: {base_url: "https://pr-*.shop.example", baseline: default, headers: {X-Gate: preview-gate}}
  pinned: {base_url: "https://pr-1.shop.example"}
  local: {base_url: "http://localhost:*/app"}
`

func readWithEnvironments(t *testing.T) models.Project {
	t.Helper()
	project, err := ReadProject([]byte(withEnvironments))
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func TestABaseURLFindsItsEnvironmentAndNoOtherHost(t *testing.T) {
	project := readWithEnvironments(t)
	for address, want := range map[string]string{
		"https://staging.shop.example/":  "default ",
		"https://SHOP.example:443":       "production https://shop.example/",
		"https://PR-12.shop.example/":    "preview https://pr-12.shop.example",
		"https://pr-1.shop.example":      "pinned https://pr-1.shop.example",
		"http://localhost:3000/app/":     "local http://localhost:3000/app",
		"http://pr-12.shop.example":      "",
		"https://pr-.shop.example":       "",
		"https://pr-12.shop.example:444": "",
		"https://pr-12.shop.example/x":   "",
		"https://pr-12.shop.example?x":   "",
		"http://localhost:3000":          "",

		"https://pr-1.evil.example/.shop.example":  "",
		"https://pr-1.evil.example#.shop.example":  "",
		"https://pr-1.evil.example?.shop.example":  "",
		`https://pr-1.evil.example\.shop.example`:  "",
		"https://pr-1.evil.shop.example":           "",
		"https://pr-2.shop.example.evil.example":   "",
		"https://pr-2.shop.example@evil.example":   "",
		"https://evil.example@pr-2.shop.example":   "",
		"https://pr-2%2eevil.shop.example":         "",
		"https://pr-2xshop.example":                "",
		"http://localhost:80@evil.example/app":     "",
		"http://localhost:3000.evil.example/app":   "",
		"https://pr-2.shop.example\n.evil.example": "",
	} {
		var got string
		if site, found := project.SiteAt(address); found {
			got = site.Name() + " " + site.BaseURL
		}
		if got != want {
			t.Errorf("%q is at %q, want %q", address, got, want)
		}
	}
}

func TestAnEnvironmentHasItsOwnSettingsAndTheRestFromTheProject(t *testing.T) {
	// What is given empty must outlast being written and read again.
	project, err := ReadProject([]byte(WriteProject(readWithEnvironments(t))))
	if err != nil {
		t.Fatal(err)
	}
	type settings struct {
		Origins                      []string
		Gate, Password, Login, Reset string
	}
	for address, want := range map[string]settings{
		"https://shop.example": {Origins: []string{"https://shop.example", "https://api.shop.example"}},
		"https://pr-7.shop.example": {
			[]string{"https://pr-7.shop.example", "https://api.staging.shop.example"}, "preview-gate", "staging-password", "https://pr-7.shop.example/login", "/reset",
		},
	} {
		site, _ := project.SiteAt(address)
		// By way of another site, which must leave nothing behind.
		at := project.At(models.Site{Environment: "preview", BaseURL: "https://pr-9.shop.example"}).At(site)
		got := settings{Origins: at.FirstPartyOrigins(), Gate: at.Headers["X-Gate"], Password: at.BasicAuth.Password, Reset: at.Reset.URL}
		if sam, has := at.Accounts["sam"]; has {
			got.Login = sam.Login[0].URL
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", address, diff)
		}
	}
	gone := project.At(models.Site{Environment: "old", BaseURL: "https://old.example"})
	if len(gone.Headers)+len(gone.Accounts) > 0 || gone.BasicAuth.Password != "" {
		t.Errorf("an environment that is gone would be sent %+v", gone)
	}
}

func TestABundleIsBoundToItsEnvironment(t *testing.T) {
	project := readWithEnvironments(t)
	for setup, want := range map[string]string{
		`{base_url: "https://PR-7.shop.example/", account: sam}`: "preview https://pr-7.shop.example",
		`{base_url: "https://staging.shop.example"}`:             " ",
		`{base_url: "https://user:hunter2@evil.example"}`:        "setup.base_url: is not the address of one of the project's environments",
		`{base_url: "https://shop.example", account: sam}`:       "setup.account: the project has no account",
	} {
		entries, err := ReadFor([]byte("title: t\nrule: no-js-error\nsteps: [goto /]\nsetup: "+setup), project, "test")
		if err != nil {
			t.Fatal(err)
		}
		got := entries[0].Check.Environment + " " + entries[0].Check.Bundle.Setup.BaseURL
		if entries[0].Err != nil {
			got = entries[0].Err.Error()
		}
		if !strings.Contains(got, want) || want == " " && got != want || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", setup, got, want)
		}
	}
}

func TestABaseURLOnTheCommandLineChoosesAnEnvironment(t *testing.T) {
	path := filepath.Join(t.TempDir(), "project.yaml")
	if err := os.WriteFile(path, []byte(strings.Replace(withEnvironments, "https://staging.shop.example/login", "/login", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{"https://pr-7.shop.example": "preview preview-gate", "http://127.0.0.1:3000": "default staging-gate"} {
		project, err := LoadProject(path, address)
		if got := project.Site().Name() + " " + project.Headers["X-Gate"]; err != nil || got != want || project.BaseURL != address {
			t.Errorf("%s: got %q at %s, %v", address, got, project.BaseURL, err)
		}
	}
}

func TestBadEnvironmentsAndTrackersAreRefusedByName(t *testing.T) {
	const notOurs = "would match hosts that are not yours"
	for settings, want := range map[string]string{
		`environments: {p: {base_url: "https://*"}}`:                        notOurs,
		`environments: {p: {base_url: "https://pr-*.com"}}`:                 notOurs,
		`environments: {p: {base_url: "https://shop*.co.uk"}}`:              notOurs,
		`environments: {p: {base_url: "https://pr.shop.*"}}`:                notOurs,
		`environments: {p: {base_url: "http://10.*.0.1"}}`:                  notOurs,
		`environments: {p: {base_url: "https://shop.example/pr-*"}}`:        "may have a * for part of one label",
		`environments: {p: {base_url: "http://localhost:80*"}}`:             "may have a * for part of one label",
		`environments: {p: {base_url: "https://staging.shop.example/"}}`:    "is the address of the environment default too",
		`environments: {default: {base_url: "https://a.example"}}`:          "environments.default: is the name of",
		`environments: {p: {base_url: "https://a.example", baseline: p}}`:   "cannot be its own baseline",
		`environments: {p: {base_url: "https://a.example", baseline: def}}`: "no environment is called",
		"baseline: p\nenvironments: {p: {base_url: 'https://*.a.example'}}": "stands for many addresses",
		`baseline_reads: [graphql]`:                                         "write one such as /graphql",
		`tracker: {kind: gitlab, repo: a/b}`:                                "tracker.kind",
		`tracker: {kind: gitea, repo: a/b}`:                                 "tracker.url",
		`tracker: {kind: github, repo: a/..}`:                               "tracker.repo",
		`notify: [{slack: "https://hooks.example/a", events: [queud]}]`:     "queued",
		`notify: [{slack: "https://hooks.example/a", events: []}]`:          "would hear nothing",

		"tracker: {kind: github, repo: a/b}\njira: {url: 'https://j.example', project: A}": "go to one place",
	} {
		if _, err := ReadProject([]byte("base_url: https://staging.shop.example\n" + settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
	for _, pattern := range []string{"https://shop-*-team.vercel.app", "http://*.localhost:3000", "http://127.0.0.1:*"} {
		if _, err := ReadProject([]byte("base_url: https://a.example\nenvironments: {p: {base_url: '" + pattern + "'}}")); err != nil {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
