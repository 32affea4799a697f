package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"referee/cmd/referee/shop"
	"referee/models"
)

const (
	scanPatience = 2 * time.Minute
	// shopAccount is all that the scan is told of the shop, besides its address.
	shopAccount = `
accounts:
  shopper:
    login: [goto /login, 'fill [name=user] "shopper"', 'fill [name=pass] "mulch-and-marigolds"', 'click [data-testid=sign-in]']
scan: {account: shopper}
`
)

// plantedBug is known by the rule that fails, and by a part of the finding's title or of what it saw.
type plantedBug struct{ name, rule, sign string }

// The review widget's error is a third party's, and so no bug of the shop's.
func plantedBugs() []plantedBug {
	return []plantedBug{
		{"prices sorted as text", "sorted-ascending", "/category/garden"},
		{"a broken picture", "no-broken-image", "202.png"},
		{"a product listed twice", "no-duplicates", ""},
		{"every price zero", "price-above-zero", ""},
		{"a price a hundred times too high", "no-outlier", ""},
		{"two prices for one product", "same-value", "/product/601"},
		{"a total that leaves out a part", "total-adds-up", "/gift-set"},
		{"no VAT line", "vat-line", ""},
		{"a checkout that answers 500", "no-server-error", "/checkout"},
		{"a button that throws", "no-js-error", "/calculator"},
		{"a dead button", "no-dead-control", "Reserve"},
		{"a field that overwrites another", "input-is-kept", "/saplings"},
		{"a total that is not rounded", "no-garbled-text", "/saplings"},
		{"a request that fails one time in three", "no-server-error", "/delivery"},
	}
}

func (b plantedBug) isShownBy(v models.Verdict) bool {
	return v.Rule == b.rule && v.K > 0 && strings.Contains(v.Title+v.Seen, b.sign)
}

func reachesPeople(v models.Verdict) bool {
	return v.Route == models.RouteQueue || v.Route == models.RouteFile
}

// soundApps are pages of the gauntlet's applications, below the folder that they are installed in.
func soundApps() []string {
	return []string{
		"todomvc-0.1.1/examples/vanillajs/", "todomvc-0.1.1/examples/react/", "todomvc-0.1.1/examples/backbone/", "todomvc-0.1.1/examples/angularjs/",
		"startbootstrap-sb-admin-2-4.1.4/",
	}
}

// evaluateScan lets `referee scan --act` loose on the shop's two releases.
func evaluateScan(ctx context.Context, out io.Writer, binary string) ([]target, error) {
	site, err := shop.Start(shop.Config{})
	if err != nil {
		return nil, err
	}
	defer site.Close()
	project := "base_url: " + site.URL() + shopAccount

	first, took, err := scanWith(ctx, out, binary, "The buggy shop", project)
	if err != nil {
		return nil, err
	}
	bugs, found := plantedBugs(), 0
	for _, bug := range bugs {
		if slices.ContainsFunc(first, bug.isShownBy) {
			found++
		} else {
			fmt.Fprintln(out, "  Not found:", bug.name)
		}
	}
	second, _, err := scanWith(ctx, io.Discard, binary, "", project)
	if err != nil {
		return nil, err
	}
	if err := site.Deploy(ctx, shop.Fixed); err != nil {
		return nil, err
	}
	fixed, _, err := scanWith(ctx, out, binary, "The fixed shop", project)
	if err != nil {
		return nil, err
	}
	queued := len(slices.DeleteFunc(fixed, func(v models.Verdict) bool { return !reachesPeople(v) }))
	return []target{
		{found*5 >= len(bugs)*4, fmt.Sprintf("a scan finds 80%% of the shop's bugs: %d of %d", found, len(bugs))},
		{took <= scanPatience, fmt.Sprintf("it finds and judges them in two minutes: %.0f s", took.Seconds())},
		{slices.Equal(steadyTitles(first), steadyTitles(second)), "a second scan with that seed finds the same"},
		{queued == 0, fmt.Sprintf("nothing of the fixed shop is queued: %d", queued)},
	}, nil
}

// steadyTitles leaves out what fails only now and then, since the site is then not the same twice.
func steadyTitles(verdicts []models.Verdict) (titles []string) {
	for _, v := range verdicts {
		if v.K == v.N {
			titles = append(titles, v.Title)
		}
	}
	return titles
}

// scanApps only lists what it finds. Whether that is a real fault of theirs takes a look at the application.
func scanApps(ctx context.Context, out io.Writer, binary, folder string) error {
	for _, app := range soundApps() {
		if _, err := os.Stat(filepath.Join(folder, app)); err != nil {
			fmt.Fprintf(out, "\n%s is not in %s, and is left out; make gauntlet installs it.\n", app, folder)
			continue
		}
		root, page, _ := strings.Cut(app, "/")
		files := http.FileServer(http.Dir(filepath.Join(folder, root)))
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// Their fonts and pictures lie on other hosts, which the browser is not to ask.
			w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
			files.ServeHTTP(w, r)
		}))
		_, _, err := scanWith(ctx, out, binary, app, "base_url: "+site.URL+"/"+page)
		site.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func scanWith(ctx context.Context, out io.Writer, binary, name, project string) (verdicts []models.Verdict, took time.Duration, err error) {
	folder, err := os.MkdirTemp("", "referee-eval-scan")
	if err != nil {
		return nil, 0, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "project.yaml")
	if err := os.WriteFile(file, []byte(project), 0o600); err != nil {
		return nil, 0, err
	}
	var covered bytes.Buffer
	command := exec.CommandContext(ctx, binary, "scan", "--project", file, "--act", "--json")
	command.Stderr = &covered
	began := time.Now()
	lines, err := command.Output()
	took = time.Since(began)
	// 1 says that something was found.
	if exit, ended := errors.AsType[*exec.ExitError](err); err != nil && (!ended || exit.ExitCode() != 1) {
		return nil, 0, fmt.Errorf("scanning %s: %w: %s", name, err, &covered)
	}
	fmt.Fprintf(out, "\n%s, in %.0f s. %s\n", name, took.Seconds(), strings.TrimSpace(covered.String()))
	for line := range bytes.Lines(lines) {
		var v models.Verdict
		if err := json.Unmarshal(line, &v); err != nil {
			return nil, 0, fmt.Errorf("reading a verdict of %s: %w", name, err)
		}
		verdicts = append(verdicts, v)
		fmt.Fprintf(out, "  %-8s %d/%d  %s\n", v.Route, v.K, v.N, v.Title)
	}
	return verdicts, took, nil
}
