package web_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web"
	"referee/web/browsertest"
	"referee/web/webtest"
)

// TestEveryPageIsAccessible takes its pages from the route table, so a new page is checked with no word here,
// unless its path has a parameter of a new name.
func TestEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	replayer := &refereetest.Replayer{}
	server := webtest.Start(t, refereetest.Traced{Replayer: replayer})
	server.Apply(t, "shop", projectFile)
	server.Apply(t, "empty", projectFile)
	findings := findingsOfEveryKind(t, server, replayer)
	lead, tab := server.Person(t, models.RoleLead), browsertest.Start(t).NewTab(t)
	tab.Open(server.SignInURL(t, models.RoleLead))

	paths := []string{"/projects/empty/queue", "/projects/shop/queue?q=nothing", "/nowhere"}
	for _, id := range findings[1:] {
		paths = append(paths, fmt.Sprint("/findings/", id))
	}
	fill := strings.NewReplacer(":slug", "shop", ":id", fmt.Sprint(findings[0]), ":rule", "no-js-error", ":version", "1")
	for _, row := range web.Rows(web.Config{Store: server.Store, Service: server.Service, Access: server.Access}) {
		path := fill.Replace(row.Path)
		if row.Method != http.MethodGet || !isPagePath(path) {
			continue
		}
		answer := lead.Get(t, path)
		if answer.Status == http.StatusNotFound && strings.Contains(path, ":") {
			t.Errorf("%s has a parameter that this test cannot fill", row.Path)
		}
		if strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html") && answer.Header.Get("Location") == "" {
			paths = append(paths, path)
		}
	}

	for _, path := range paths {
		tab.Open(server.URL + path)
		tab.Eval(`document.querySelectorAll("main details").forEach(details => details.open = true)`)
		wantAccessible(t, tab, path)
		const unmarked = `[...document.querySelectorAll("form[method=post]:not([enctype], :has([name=once]))")].map(form => form.action).join()`
		if forms := tab.Eval(unmarked); forms != "" {
			t.Errorf("on %s, these forms would act twice: %s", path, forms)
		}
	}

	tab.Open(server.URL + "/projects/shop/queue")
	tab.Press('j', 'x')
	wantAccessible(t, tab, "a list with a selection")
	tab.FollowKey('w')
	wantAccessible(t, tab, "a list with a notice")
	tab.Press('?')
	tab.Sees("#keys:popover-open", "Approve")
	wantAccessible(t, tab, "the help")

	tab.Eval(`document.querySelector("main").append(document.createElement("img"))`)
	if faults := tab.AccessibilityFaults(); len(faults) != 1 || !strings.HasPrefix(faults[0], "image-alt") {
		t.Errorf("a picture with no text gave the faults %q", faults)
	}
}

func isPagePath(path string) bool {
	return !regexp.MustCompile(`^/(api/|mcp$)|\*`).MatchString(path)
}

func wantAccessible(t *testing.T, tab *browsertest.Tab, page string) {
	t.Helper()
	for _, theme := range []browsertest.Theme{browsertest.Dark, browsertest.Light} {
		tab.Prefer(theme)
		for _, fault := range tab.AccessibilityFaults() {
			t.Errorf("%s, %s: %s", page, theme, fault)
		}
	}
	tab.Resize(360, 740)
	if excess := tab.Eval(`document.documentElement.scrollWidth - document.documentElement.clientWidth`); excess != "0" {
		t.Errorf("%s is %s pixels too wide for a phone", page, excess)
	}
	const cutOff = `[...document.querySelectorAll(".table")].filter(table => table.scrollWidth > table.clientWidth).map(table => table.ariaLabel).join()`
	if tables := tab.Eval(cutOff); tables != "" {
		t.Errorf("on %s, these tables run off a phone's edge: %s", page, tables)
	}
	tab.Resize(1280, 800)
}

// findingsOfEveryKind fills the lists, and returns a queued, an intermittent, a filed and a code-review finding.
func findingsOfEveryKind(t *testing.T, server *webtest.Server, replayer *refereetest.Replayer) []int64 {
	t.Helper()
	judged := func(page, marks string) int64 {
		replayer.Follow(func(context.Context, judge.Case) models.Run {
			run := refereetest.Run(marks)
			for i := range run.Attempts {
				run.Attempts[i].URL = refereetest.BaseURL + "/" + page
				if run.Attempts[i].Result == models.ResultReproduced {
					run.Attempts[i].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "TypeError: " + page + " is undefined"}}
				}
			}
			return run
		})
		return server.Judged(t, "shop", fmt.Sprintf("title: The %s throws\nsteps: [goto /%[1]s, click button]\nrule: no-js-error", page)).ID
	}
	decided := func(page string, choice models.Choice) int64 {
		id := judged(page, "RRR")
		if _, err := server.Service.Decide(t.Context(), id, models.Decision{Choice: choice, By: "Reviewer", Note: "Seen by hand"}); err != nil {
			t.Fatal(err)
		}
		return id
	}
	decided("basket", models.ChoiceApprove)
	filed := decided("cart", models.ChoiceApprove)
	decided("search", models.ChoiceFalsePositive)
	judged("login", "BBB")
	judged("account", "HHH")
	code, err := server.Service.SubmitReview(t.Context(), referee.Report{Project: "shop", Actor: "linter", Body: []byte(
		`{title: SQL from strings, path: store.go, line: 3, snippet: "db.Query(query + id)", pattern: sql-concatenation, factors: [theoretical]}`)})
	if err != nil {
		t.Fatal(err)
	}
	return []int64{judged("checkout", "RRR"), judged("delivery", "RHB"), filed, code[0].ID}
}
