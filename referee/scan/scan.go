// Package scan goes through a site with the rules, and writes a bundle for each failure. It judges nothing: its
// bundles are replayed like anyone's.
package scan

import (
	"context"
	"maps"
	"time"

	"referee/models"
	"referee/referee/replay"
	"referee/referee/scan/internal/walk"
)

// Source is the source of the bundles that a scan writes.
const Source = "scan"

const triesPerVisit = 3

// Browser visits a page in a clean context. A judge.Judge is one.
type Browser interface {
	Survey(ctx context.Context, project models.Project, check models.Check) (replay.Recording, error)
}

// Driver is a Browser that can also be given one step after another. With any other, a scan only opens addresses.
type Driver interface {
	Browser
	Drive(ctx context.Context, project models.Project, check models.Check, driver replay.Driver) (replay.Recording, error)
}

// Report is what a scan has seen and found.
type Report struct {
	Coverage models.ScanCoverage
	Findings []Finding
}

// Run looks at the site's pages first, and acts on them afterwards if the project lets it. Progress hears of every few
// pages or actions. Beside an error, the report has what was found until then.
func Run(ctx context.Context, browser Browser, project models.Project, progress func(models.ScanCoverage)) (Report, error) {
	c, err := newCrawl(browser, project, progress)
	if err != nil {
		return Report{}, err
	}
	defer c.pace.Stop()
	err = c.run(ctx)
	c.reportSuspects(ctx)
	c.reportBrokenLinks()
	return Report{Coverage: c.coverage(), Findings: c.found.list()}, err
}

// crawl is a scan under way. Only its surveys run side by side.
type crawl struct {
	browser Browser
	// driver is nil if the browser is none.
	driver   Driver
	project  models.Project
	rules    rulebook
	pace     *time.Ticker
	progress func(models.ScanCoverage)
	login    login
	frontier *frontier
	walk     *walk.Walk
	// acting is set once the looking is over. clicks counts the links that were followed by a click until then.
	acting bool
	clicks int
	// examined has the addresses that visits ended on, since several links may lead to one page.
	examined map[string]bool
	// gotPastSignIn is set once a page has been about anything else.
	gotPastSignIn bool
	missing       []missingPage
	// causes has those of the failures so far, and suspects the failures whose steps are yet to be shortened.
	causes   map[models.Fingerprint]bool
	suspects []suspect
	listed   listed
	found    findings
	covered  models.ScanCoverage
}

func newCrawl(browser Browser, project models.Project, progress func(models.ScanCoverage)) (*crawl, error) {
	project.Scan = project.Scan.WithDefaults()
	driver, canDrive := browser.(Driver)
	c := &crawl{
		browser: browser, driver: driver, progress: progress, frontier: newFrontier(project), examined: map[string]bool{},
		causes: map[models.Fingerprint]bool{}, listed: listed{}, found: findings{byEvidence: map[models.Fingerprint]*Finding{}},
	}
	if project.Scan.Act && project.IsReadOnly() {
		c.covered.AddGap("/", "its buttons and forms were left alone, since this site is a baseline that is only read")
	}
	project.Scan.Act = project.Scan.Act && canDrive && !project.IsReadOnly()
	rules, err := newRulebook(project)
	if err != nil {
		return nil, err
	}
	c.project, c.rules, c.covered.Applied, c.covered.Acted = project, rules, rules.tally(), project.Scan.Act
	c.pace = time.NewTicker(time.Duration(float64(time.Second) / project.Scan.Rate))
	return c, nil
}

func (c *crawl) run(ctx context.Context) error {
	if err := c.begin(ctx); err != nil {
		return err
	}
	if err := c.look(ctx); err != nil {
		return err
	}
	if len(c.examined) == 0 {
		return models.Errorf(models.ErrUnavailable, "no page could be scanned: %s", c.whyNothing())
	}
	for c.acting = c.project.Scan.Act; c.acting && c.hasRoom() && c.walk.HasWork(true); {
		if err := c.makeTrip(ctx); err != nil {
			return err
		}
	}
	if !c.gotPastSignIn {
		return models.Errorf(models.ErrUnavailable, "the scan saw only a sign-in page; %s", c.howToSignIn())
	}
	return nil
}

// look spends the visits on pages of a new kind first, then on what only a click leads to, and the rest on more of the same.
func (c *crawl) look(ctx context.Context) (err error) {
	for err == nil && c.covered.Pages < c.project.Scan.Pages {
		mayClick := c.driver != nil && c.hasRoom() && c.walk.HasWork(false)
		switch batch := c.frontier.take(min(atOnce, c.project.Scan.Pages-c.covered.Pages), mayClick); {
		case len(batch) > 0:
			err = c.visitAll(ctx, batch)
		case mayClick:
			err = c.makeTrip(ctx)
		default:
			return nil
		}
		c.progress(c.coverage())
	}
	return err
}

// persist ends the scan when our side keeps failing, as the next page would fare no better.
func (c *crawl) persist(ctx context.Context, page string, browse func() (replay.Recording, error)) (replay.Recording, error) {
	for try := 1; ; try++ {
		if err := c.awaitPace(ctx); err != nil {
			return replay.Recording{}, err
		}
		seen, err := browse()
		if err != nil {
			return seen, err
		}
		if seen.Attempt.Result != models.ResultError {
			return seen, nil
		}
		// A site may lock an account whose login it keeps refusing.
		if try == triesPerVisit || seen.Attempt.Cause == models.CauseLogin && try == models.RefusalsToPause {
			return seen, models.Errorf(models.ErrUnavailable, "the scan stopped at %s: %s", page, seen.Attempt.Message)
		}
	}
}

func (c *crawl) awaitPace(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case <-c.pace.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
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
	sofar.Kinds, sofar.Failures = len(c.frontier.kinds.shapes), len(c.found.all)+len(c.suspects)
	if c.walk != nil {
		sofar.UntriedControls, sofar.AvoidedControls = c.walk.Left()
	}
	return sofar
}

func goTo(address string) models.Step { return models.Step{Action: models.ActionGoto, URL: address} }
