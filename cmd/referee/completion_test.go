package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestCompletionOffersWhatEachPlaceTakes(t *testing.T) {
	const (
		project = " --project ../../docs/examples/project.yaml"
		files   = cobra.ShellCompDirectiveDefault
		noFiles = cobra.ShellCompDirectiveNoFileComp
	)
	for _, test := range []struct {
		typed, offers string
		directive     cobra.ShellCompDirective
	}{
		{"check", "", files},
		{"check a.yaml b.yaml", "", files},
		{"submit", "", noFiles},
		{"submit shop", "", files},
		{"apply shop project.yaml", "", noFiles},
		{"export playwright", "", files},
		{"schema", "project", noFiles},
		{"check --project", "yaml", cobra.ShellCompDirectiveFilterFileExt},
		{"check --junit", "", files},
		{"check --base-url", "", noFiles},
		{"demo --data", "", cobra.ShellCompDirectiveFilterDirs},
		{"token create --role", "reviewer", noFiles},
		{"token create --project", "", noFiles},
		{"worker --log-level", "warn", noFiles},
		{"review --format", "sarif", noFiles},
		{"review --fail-on", "medium", noFiles},
		{"import recorder --rule", "no-js-error", noFiles},
		{"import recorder" + project + " --rule", "vat-line", noFiles},
		{"scan" + project + " --account", "shopper", noFiles},
		{"scan --project missing.yaml --account", "", noFiles},
	} {
		got := runCommand(t, "", slices.Concat([]string{cobra.ShellCompNoDescRequestCmd}, strings.Fields(test.typed), []string{""})...)
		offered, ended := strings.CutSuffix(got.stdout, fmt.Sprintf(":%d\n", test.directive))
		if !ended || (test.offers == "") != (offered == "") || !strings.Contains(offered, test.offers) {
			t.Errorf("after %q: got %q, want %q and the directive %d", test.typed, got.stdout, test.offers, test.directive)
		}
	}
}
