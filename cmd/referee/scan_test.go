package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/shop"
)

func TestScanOfTheDemoShop(t *testing.T) {
	site, err := shop.Start(shop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	folder := t.TempDir()
	project := filepath.Join(folder, "project.yaml")
	writeInput(t, project, string(site.ProjectFile())+"replays: {max: 3}\n")
	// The products and the bulbs would only add time, and one request in three of the delivery page fails.
	scan := func(more ...string) checked {
		var stdout, stderr strings.Builder
		args := append([]string{"scan", "--project", project, "--rate", "100", "--exclude", "/product/*",
			"--exclude", "*/bulbs", "--exclude", "/delivery"}, more...)
		return checked{run(t.Context(), args, nil, &stdout, &stderr), stdout.String(), stderr.String()}
	}

	buggy := scan("--json", "--out", folder)
	var found []string
	for _, verdict := range buggy.verdicts(t) {
		if verdict.K != verdict.N || verdict.Grade != "high" {
			t.Errorf("%s: %s", verdict.Title, verdict.Why)
		}
		found = append(found, verdict.Rule+": "+verdict.Title)
	}
	slices.Sort(found)
	want := []string{
		"no-broken-image: A broken image on /category/tools",
		"no-duplicates: An item is listed twice on /category/pots",
		"no-server-error: A server error on /checkout",
		"price-above-zero: A price of zero or less on /category/seeds",
		`sorted-ascending: Prices do not run from low to high on /category/garden after choosing "Lowest price"`,
		"total-adds-up: The total is not the sum of its parts on /gift-set",
		"vat-line: Not so on /gift-set: A list of things to pay for shows the VAT line",
		"vat-line: Not so on /tomato-kit: A list of things to pay for shows the VAT line",
	}
	if buggy.code != cli.ExitFailed || !slices.Equal(found, want) {
		t.Errorf("exit code %d, with\n%s\n%s", buggy.code, strings.Join(found, "\n"), buggy.stderr)
	}
	if kept := runCommand(t, "", "validate", "--project", project, filepath.Join(folder, "bundles.jsonl")); kept.code != 0 || !strings.Contains(kept.stdout, "8 bundles") {
		t.Errorf("the kept bundles: %+v", kept)
	}

	if err := site.Deploy(t.Context(), shop.Fixed); err != nil {
		t.Fatal(err)
	}
	if fixed := scan(); fixed.code != 0 || fixed.stdout != "No rule failed.\n" || strings.Contains(fixed.stderr, "no page") {
		t.Errorf("on the fixed shop: %+v", fixed)
	}
}

func TestScanRefusesBadBounds(t *testing.T) {
	got := runCommand(t, "", "scan", "--base-url", priceSite(t, nil), "--pages", "0", "--rate", "NaN", "--account", "sam", "--exclude", "admin", "--actions", "0")
	for _, flag := range []string{"--actions", "--pages", "--rate", "--account", "--exclude"} {
		if got.code != cli.ExitBadInput || !strings.Contains(got.stderr, flag+": ") {
			t.Errorf("nothing on %s: %+v", flag, got)
		}
	}
}

func TestAScanThatSawOnlyASignInPageIsNoPass(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><form><input name="user"><input type="password"><button>Sign in</button></form>`)
	}))
	defer site.Close()
	if got := runCommand(t, "", "scan", "--base-url", site.URL); got.code != 3 || !strings.Contains(got.stderr, "only a sign-in page") || strings.Contains(got.stdout, "No rule failed") {
		t.Errorf("got %+v", got)
	}
}
