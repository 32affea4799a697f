//go:build node && alarms

package agreement_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
)

// Playwright has seen each of these actions work. APP_PAGES names other pages, each as PACKAGE@VERSION/PAGE.
func TestTheRulesKeepQuietOnControlsThatWork(t *testing.T) {
	others := strings.Fields(os.Getenv("APP_PAGES"))
	base, pages := askPlaywright(t, append([]string{"controls.mjs"}, others...))
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER")})
	must(t, err)
	defer pool.Close()
	project := models.NewProject(base)
	project.Block = hostsNamedIn(pages)
	once := judge.Options{Pace: func(sofar models.Run) judge.Pace { return []judge.Pace{judge.Another, judge.Stop}[len(sofar.Attempts)] }}

	var all models.Run
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(2)
	for _, page := range pages {
		for _, q := range page.Questions {
			group.Go(func() error {
				run, err := judge.New(pool).Replay(t.Context(), judge.Case{Project: project, Check: q.underEveryRule(page.Path)}, once)
				if err != nil {
					return err
				}
				if attempt := run.Attempts[0]; attempt.Result != models.ResultHeld {
					t.Logf("%s: %s %s: %s %s %.300s", page.Path, q.Action, q.Selector[len(q.Selector)-8:], attempt.Result, attempt.Message, fmt.Sprint(attempt.Signals))
				}
				mu.Lock()
				defer mu.Unlock()
				all.Attempts = append(all.Attempts, run.Attempts...)
				return nil
			})
		}
	}
	must(t, group.Wait())
	actions, alarms := len(all.Attempts), all.Count(models.ResultReproduced)
	judged := alarms + all.Count(models.ResultHeld)
	t.Logf("%d actions, %d judged, %d alarms", actions, judged, alarms)
	if actions < 100 && len(others) == 0 || judged*10 < actions*9 || alarms*100 > actions {
		t.Error("want at least 100 actions, 90% of them judged, and at most 1 alarm in 100")
	}
}

// hostsNamedIn lists the other hosts that the pages ask for something, so that no replay leaves the machine.
func hostsNamedIn(pages []page) (hosts []string) {
	for _, page := range pages {
		hosts = append(hosts, page.Hosts...)
	}
	return hosts
}

func (q question) underEveryRule(path string) models.Check {
	own := map[models.Action]string{models.ActionClick: "dead_controls", models.ActionFill: "lost_inputs"}[q.Action]
	check := models.Check{Rule: models.Rule{
		Oracle: models.OracleSpecified, Condition: "size(" + own + " + garbled_texts + wide_elements + missing_resources + failed_requests) == 0",
	}}
	check.Bundle.Steps = []models.Step{{Action: models.ActionGoto, URL: path}, {Action: q.Action, Selector: q.Selector, Value: q.Value}}
	return check
}
