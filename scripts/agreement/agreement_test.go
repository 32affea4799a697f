//go:build node

package agreement_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
)

// question is an expect, with what Playwright made of it.
type question struct {
	Selector, Matcher, Result string
	// Action and Value are set instead for a control that works.
	Action models.Action
	Value  string
}

type page struct {
	Path, Ready string
	Questions   []question
	Hosts       []string
}

// APP_PAGES names other pages, each as PACKAGE@VERSION/PAGE.
func TestPlaywrightsLocatorsFindTheSameElements(t *testing.T) {
	t.Parallel()
	others := strings.Fields(os.Getenv("APP_PAGES"))
	asked, differences := compare(t, append([]string{"locators.mjs"}, others...)...)
	t.Logf("%d of %d locators find the same element\n%s", asked-len(differences), asked, strings.Join(differences, "\n"))
	if asked < 500 && len(others) == 0 || len(differences)*100 > asked {
		t.Error("want 99% of at least 500")
	}
}

func TestEachMatcherGivesPlaywrightsAnswer(t *testing.T) {
	t.Parallel()
	asked, differences := compare(t, "matchers.mjs")
	t.Logf("%d of %d answers agree", asked-len(differences), asked)
	if asked == 0 || len(differences) > 0 {
		t.Error(strings.Join(differences, "\n"))
	}
}

// compare asks Referee what a script has asked Playwright.
func compare(t *testing.T, script ...string) (asked int, differences []string) {
	base, pages := askPlaywright(t, script)
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: 1})
	must(t, err)
	defer pool.Close()
	once := judge.Options{Pace: func(sofar models.Run) judge.Pace { return []judge.Pace{judge.Another, judge.Stop}[len(sofar.Attempts)] }}
	for _, page := range pages {
		run, err := judge.New(pool).Replay(t.Context(), judge.Case{Project: models.NewProject(base), Check: page.check()}, once)
		must(t, err)
		attempt := run.Attempts[0]
		if len(attempt.Observed) == 0 {
			t.Fatalf("nothing was read on %s: %s", page.Path, attempt.Message)
		}
		for i, q := range page.Questions {
			seen, read := attempt.Observed[fmt.Sprint("q", i)]
			result := map[bool]string{true: "passed", false: "failed"}[seen.Text == models.AsExpected]
			if !read {
				result = "blocked"
			}
			if asked++; result != q.Result {
				differences = append(differences, fmt.Sprintf("%s: expect(%s).%s %s in Playwright, and %s here: %s", page.Path, q.Selector, q.Matcher, q.Result, result, seen.Text))
			}
		}
	}
	return asked, differences
}

func (p page) check() models.Check {
	check := models.Check{Rule: models.Rule{Oracle: models.OracleAgent, Condition: "true"}, Observe: models.Observations{}}
	check.Bundle.Steps = []models.Step{{Action: models.ActionGoto, URL: p.Path}, {Action: models.ActionWaitFor, Selector: p.Ready, State: models.ElementAttached}}
	for i, q := range p.Questions {
		check.Observe[fmt.Sprint("q", i)] = models.Observation{Selector: q.Selector, As: models.AsExpect, Matcher: q.Matcher, TimeoutMS: 1}
	}
	return check
}

// askPlaywright returns the address of the pages, which are served until the test ends.
func askPlaywright(t *testing.T, script []string) (base string, pages []page) {
	browser, err := replay.FindBrowser(os.Getenv("REFEREE_BROWSER"))
	must(t, err)
	node := exec.Command("node", script...)
	node.Env, node.Stderr = append(os.Environ(), "REFEREE_BROWSER="+browser), os.Stderr
	input, err := node.StdinPipe()
	must(t, err)
	output, err := node.StdoutPipe()
	must(t, err)
	must(t, node.Start())
	t.Cleanup(func() {
		input.Close()
		must(t, node.Wait())
	})
	var answers struct {
		Base  string
		Pages []page
	}
	must(t, json.NewDecoder(output).Decode(&answers))
	return answers.Base, answers.Pages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
