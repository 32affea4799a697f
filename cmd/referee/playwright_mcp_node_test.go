//go:build node

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"referee/cmd/referee/shop"
	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
	"referee/web/webtest"
)

// browsing is an explorer at the real Playwright MCP. It keeps the lines of code that it is given.
type browsing struct {
	agent
	lines []string
}

var ranCode = regexp.MustCompile("(?s)### Ran Playwright code\n```js\n(.*?)\n```")

func (b *browsing) do(tool, arguments string) string {
	b.t.Helper()
	result, err := b.CallTool(b.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		b.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		b.t.Fatalf("%s: %s", tool, text)
	}
	if code := ranCode.FindStringSubmatch(text); code != nil {
		b.lines = append(b.lines, code[1])
	}
	return text
}

// ref finds a line of the page's snapshot by how it begins.
func (b *browsing) ref(start string) string {
	b.t.Helper()
	snapshot := b.do("browser_snapshot", `{}`)
	ref := regexp.MustCompile(`- ` + start + `.*?\[ref=(\w+)\]`).FindStringSubmatch(snapshot)
	if ref == nil {
		b.t.Fatalf("there is no %s in %s", start, snapshot)
	}
	return ref[1]
}

func TestTheLinesOfPlaywrightMCPGoStraightIn(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	site, err := shop.Start(shop.Config{})
	check(err)
	defer site.Close()
	browser, err := replay.FindBrowser(os.Getenv("REFEREE_BROWSER"))
	check(err)
	program, err := filepath.Abs("../../scripts/node/node_modules/@playwright/mcp/cli.js")
	check(err)
	saved := t.TempDir()
	playwright := exec.Command("node", program, "--headless", "--isolated", "--no-sandbox", "--executable-path", browser,
		"--caps", "devtools", "--save-session", "--output-dir", saved)
	playwright.Dir = saved
	b := &browsing{agent: connectAgent(t, &mcp.CommandTransport{Command: playwright})}

	b.do("browser_start_tracing", `{}`)
	b.do("browser_navigate", fmt.Sprintf(`{"url": %q}`, site.URL()))
	b.do("browser_click", fmt.Sprintf(`{"target": %q}`, b.ref(`link "Garden"`)))
	b.do("browser_select_option", fmt.Sprintf(`{"target": %q, "values": ["Lowest price"]}`, b.ref("combobox")))
	b.do("browser_stop_tracing", `{}`)
	lines := strings.Join(b.lines, "\n")
	t.Log(lines)

	pool, err := replay.NewPool(replay.Config{Browser: browser})
	check(err)
	t.Cleanup(pool.Close)
	server := webtest.Start(t, judge.New(pool))
	token, err := server.Access.CreateToken(t.Context(), models.Principal{Name: "explorer", Role: models.RoleAgent})
	check(err)
	referee := overStandardInput(t, server.URL, token)
	for _, release := range []struct {
		shop.Release
		underRule, withExpect string
		exitCode              int
	}{{shop.Buggy, `"route":"queue"`, `"k":3`, 1}, {shop.Fixed, `"reason":"not_reproduced"`, `"reason":"not_reproduced"`, 0}} {
		check(site.Deploy(t.Context(), release.Release))
		slug := string(release.Release)
		server.Apply(t, slug, "base_url: "+site.URL())
		referee.call("submit_finding", fmt.Sprintf(`{"project": %q, "wait_seconds": 300, "bundle": {"title": "Unsorted", "script": %q, "rule": "sorted-ascending",
			"observe": {"values": {"selector": "getByTestId('price')", "as": "numbers"}}}}`, slug, lines), release.underRule)
		referee.call("submit_finding", fmt.Sprintf(`{"project": %q, "wait_seconds": 300, "bundle": {"title": "Not the cheapest first", "script": %q}}`,
			slug, lines+"\nawait expect(page.getByTestId('price').first()).toHaveText(/^£\\d\\./);"), release.withExpect)

		// What it has saved, as a session and as a trace, says the same.
		for _, folder := range []string{saved, filepath.Join(saved, "traces")} {
			got := runCommand(t, "", "submit", slug, folder, "--wait", "--rule", "sorted-ascending", "--observe", "values=numbers:getByTestId('price')")
			if got.code != release.exitCode {
				t.Errorf("%s on the %s shop: %+v", folder, slug, got)
			}
		}
	}
}
