package scan

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/replay"
)

const atOnce = 3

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
		c.frontier.kinds.learn(v.target.address, v.seen.Inventory.Shape)
		if c.arrived(v) {
			c.frontier.follow(v.target, v.seen.Links)
			c.notePage(v.page, v.seen)
			c.walk.Note(v.page, v.target.depth, v.seen.Inventory)
			c.applyRules(v)
			c.readLists(v.page, v.seen, [][]models.Step{v.steps})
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

func (c *crawl) survey(ctx context.Context, steps []models.Step) (replay.Recording, error) {
	check := models.Check{Bundle: models.Bundle{Setup: c.rules.setup, Steps: steps}, Observe: c.rules.observations()}
	return c.persist(ctx, steps[0].URL, func() (replay.Recording, error) {
		seen, err := c.browser.Survey(ctx, c.keepingLogin(), check)
		if err == nil && steps[0].URL == c.login.landing && seen.Inventory.SignIn && c.stopKeepingLogin() {
			return c.browser.Survey(ctx, c.project, check)
		}
		return seen, err
	})
}

// arrived reports whether a visit ended on a page that is new, and that the rules can be held against.
func (c *crawl) arrived(v visit) bool {
	attempt, page := v.seen.Attempt, v.page
	switch {
	case attempt.Status == http.StatusNotFound || attempt.Status == http.StatusGone:
		if v.target.depth > 0 {
			c.missing = append(c.missing, missingPage{v.target, attempt.Status})
			c.walk.Click(v.target.address)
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
		return true
	}
	return false
}

// notePage takes note of a page that the rules are held against, however it was reached.
func (c *crawl) notePage(page string, seen replay.Recording) {
	c.examined[page] = true
	c.frontier.reached(page)
	c.gotPastSignIn = c.gotPastSignIn || !isAboutSigningIn(page, seen)
	if failure := seen.Inventory.Failure; failure != "" {
		c.covered.AddGap(page, "its controls could not be listed: "+failure)
	}
}
