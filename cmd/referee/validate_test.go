package main

import (
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
)

func TestValidateAndSchema(t *testing.T) {
	const good = "title: It throws\nsteps: ['goto https://shop.example/cart']\nrule: no-js-error\n"
	for _, c := range []struct {
		args, stdin string
		code        int
		says        string
	}{
		{"validate -", good, 0, "standard input: a valid bundle"},
		{"validate - --base-url https://other.example", good, cli.ExitBadInput, "standard input:2: steps[1].url: "},
		{"validate -", good + "---\ntitle: t\nsteps: [goto /]\ncondition: total > 0\n", cli.ExitBadInput, "standard input:7: condition: "},
		{"validate --project ../../docs/examples/project.yaml ../../docs/examples/history", "", 0, "a valid project file"},
		{"validate ../../docs/examples/history", "", cli.ExitBadInput, "no rule is called"},
		{"validate no-such-file.yaml", "", cli.ExitBadInput, "cannot be read"},
		{"validate", "", cli.ExitBadInput, "name a file"},
		{"schema", "", 0, `"title": "Referee Bundle"`},
		{"schema project", "", 0, `"base_url"`},
		{"schema verdict", "", cli.ExitBadInput, "one of bundle and project"},
	} {
		if got := runCommand(t, c.stdin, strings.Fields(c.args)...); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%s: got %+v, want %d and %q", c.args, got, c.code, c.says)
		}
	}
}
