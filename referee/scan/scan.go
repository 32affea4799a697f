// Package scan crawls a site with the rules, and writes a bundle for each failure. It judges nothing: its bundles
// are replayed like anyone's.
package scan

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/replay"
)

// Source is the source of the bundles that a scan writes.
const Source = "scan"

const (
	atOnce        = 3
	triesPerVisit = 3
)

// Browser visits a page in a clean context. A judge.Judge is one.
type Browser interface {
	Survey(ctx context.Context, project models.Project, check models.Check) (replay.Recording, error)
}

// Report is what a scan has seen and found.
type Report struct {
	Coverage models.ScanCoverage
	Findings []Finding
}

// Run crawls breadth first, so that each failure is reported on the page nearest to the start. Progress hears of
// every few pages. Beside an error, the report has what was found until then.
func Run(ctx context.Context, browser Browser, project models.Project, progress func(models.ScanCoverage)) (Report, error) {
	project.Scan = project.Scan.WithDefaults()
	rules, err := newRulebook(project)
	if err != nil {
		return Report{}, err
	}
	pace := time.NewTicker(time.Duration(float64(time.Second) / project.Scan.Rate))
	defer pace.Stop()
	c := &crawl{
		browser: browser, project: project, rules: rules, pace: pace.C,
		frontier: newFrontier(project), examined: map[string]bool{}, covered: models.ScanCoverage{Applied: rules.tally()},
		found: findings{byEvidence: map[models.Fingerprint]*Finding{}},
	}
	for err == nil {
		batch := c.frontier.take(min(atOnce, project.Scan.Pages-c.covered.Pages))
		if len(batch) == 0 {
			break
		}
		err = c.visitAll(ctx, batch)
		progress(c.coverage())
	}
	if err == nil && len(c.examined) == 0 {
		err = models.Errorf(models.ErrUnavailable, "no page could be scanned: %s", c.whyNothing())
	}
	c.reportBrokenLinks()
	return Report{Coverage: c.coverage(), Findings: c.found.list()}, err
}

// crawl is a scan under way. Only its surveys run side by side.
type crawl struct {
	browser  Browser
	project  models.Project
	rules    rulebook
	pace     <-chan time.Time
	frontier *frontier
	// examined has the addresses that visits ended on, since several links may lead to one page.
	examined map[string]bool
	missing  []missingPage
	found    findings
	covered  models.ScanCoverage
}

// visit is one list of steps, and what it led to.
type visit struct {
	target *target
	// page is the address that the target led to.
	page  string
	steps []models.Step
	rules []rule
	seen  replay.Recording
}

func (c *crawl) visitAll(ctx context.Context, batch []*target) error {
	visits := make([]visit, len(batch))
	for i, target := range batch {
		visits[i] = visit{target: target, steps: []models.Step{goTo(target.address)}, rules: c.rules.onAnyPage}
	}
	if err := c.surveyAll(ctx, visits); err != nil {
		return err
	}
	var sorts []visit
	for _, v := range visits {
		c.covered.Pages++
		v.page = c.frontier.addressOf(v.seen.Attempt.URL)
		if c.arrived(v) {
			c.frontier.follow(v.target, v.seen.Links)
			c.applyRules(v)
			sorts = append(sorts, c.rules.sortsOf(v)...)
		}
	}
	if err := c.surveyAll(ctx, sorts); err != nil {
		return err
	}
	for _, v := range sorts {
		if attempt := v.seen.Attempt; attempt.Result == models.ResultBlocked {
			c.covered.AddGap(v.target.address, "the sort could not be tried: "+attempt.Message)
		} else {
			c.applyRules(v)
		}
	}
	return nil
}

func (c *crawl) surveyAll(ctx context.Context, visits []visit) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	if c.rules.setup.Account != "" {
		// They would take turns anyway, and this way none logs in after a refusal.
		group.SetLimit(1)
	}
	for i := range visits {
		group.Go(func() (err error) {
			visits[i].seen, err = c.survey(ctx, visits[i].steps)
			return err
		})
	}
	return group.Wait()
}

// survey ends the scan when our side keeps failing, as the next page would fare no better.
func (c *crawl) survey(ctx context.Context, steps []models.Step) (replay.Recording, error) {
	check := models.Check{Bundle: models.Bundle{Setup: c.rules.setup, Steps: steps}, Observe: c.rules.observations()}
	for try := 1; ; try++ {
		if err := ctx.Err(); err != nil {
			return replay.Recording{}, err
		}
		select {
		case <-c.pace:
		case <-ctx.Done():
			return replay.Recording{}, ctx.Err()
		}
		seen, err := c.browser.Survey(ctx, c.project, check)
		if err != nil {
			return seen, err
		}
		if seen.Attempt.Result != models.ResultError {
			return seen, nil
		}
		// A site may lock an account whose login it keeps refusing.
		if try == triesPerVisit || seen.Attempt.Cause == models.CauseLogin && try == models.RefusalsToPause {
			return seen, models.Errorf(models.ErrUnavailable, "the scan stopped at %s: %s", steps[0].URL, seen.Attempt.Message)
		}
	}
}

// arrived reports whether a visit ended on a page that is new, and that the rules can be held against.
func (c *crawl) arrived(v visit) bool {
	attempt, page := v.seen.Attempt, v.page
	switch {
	case attempt.Status == http.StatusNotFound || attempt.Status == http.StatusGone:
		if v.target.depth > 0 {
			c.missing = append(c.missing, missingPage{v.target, attempt.Status})
			return false
		}
		fallthrough
	case attempt.Status/100 == 4:
		c.covered.AddGap(v.target.address, fmt.Sprintf("it answers %d %s", attempt.Status, http.StatusText(attempt.Status)))
	case attempt.Result == models.ResultBlocked && page == "" && attempt.Step == 0:
		c.covered.AddGap(v.target.address, "it is a download or an empty answer, and not a page")
	case attempt.Result == models.ResultBlocked:
		c.covered.AddGap(v.target.address, attempt.Message)
	case page == "":
		c.covered.AddGap(v.target.address, "it leads to another origin, "+models.Origin(attempt.URL))
	case !c.examined[page] && !c.frontier.excludes(page):
		c.examined[page] = true
		c.frontier.reached(page)
		return true
	}
	return false
}

func (c *crawl) whyNothing() string {
	if len(c.covered.Gaps) == 0 {
		return "scan.exclude covers every start page; narrow it, or set scan.start"
	}
	return c.covered.Gaps[0].Page + ": " + c.covered.Gaps[0].Reason
}

func (c *crawl) coverage() models.ScanCoverage {
	sofar := c.covered
	sofar.Applied = maps.Clone(sofar.Applied)
	sofar.Unvisited, sofar.Avoided = c.frontier.left()
	return sofar
}

func goTo(address string) models.Step { return models.Step{Action: models.ActionGoto, URL: address} }
