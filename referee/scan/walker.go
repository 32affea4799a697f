package scan

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
	"referee/referee/scan/internal/walk"
)

// actionsPerReport spaces the reports of progress, each of which the server stores.
const actionsPerReport = 4

// walker is the scan as its walk sees it.
type walker struct{ *crawl }

// Address implements walk.Scan.
func (w walker) Address(link string) string {
	if address := w.frontier.addressOf(link); !w.frontier.excludes(address) {
		return address
	}
	return ""
}

// Wants implements walk.Scan. Once the looking is over, only a page that acting has brought about is worth an action.
func (w walker) Wants(link inventory.Control) bool {
	address := w.frontier.addressOf(link.URL)
	if w.login.clicksOnly {
		return !w.examined[address]
	}
	return w.acting && w.frontier.known[address] == nil && w.frontier.kinds.sameness(address) == 0 && w.covered.Pages < w.project.Scan.Pages
}

// Allow implements walk.Scan.
func (w walker) Allow(ctx context.Context) (bool, error) {
	if !w.hasRoom() {
		return false, nil
	}
	if w.acting {
		w.covered.Actions++
	} else {
		w.clicks++
	}
	if (w.covered.Actions+w.clicks)%actionsPerReport == 0 {
		w.progress(w.coverage())
	}
	err := w.awaitPace(ctx)
	return err == nil, err
}

func (c *crawl) hasRoom() bool {
	if c.acting {
		return c.covered.Actions < c.project.Scan.Actions
	}
	return max(c.clicks, c.covered.Pages) < c.project.Scan.Pages
}

// Examine implements walk.Scan.
func (w walker) Examine(trial walk.Trial) {
	attempt := trial.Seen.Attempt
	page := w.Address(attempt.URL)
	switch {
	case page == "":
	case len(attempt.RefusedWrites) > 0:
		// An application may read by POST. Its page can still be loaded.
		w.frontier.add(attempt.URL, trial.Depth)
	case attempt.Status == http.StatusNotFound, attempt.Status == http.StatusGone:
		w.suspectBrokenLink(page, trial)
	case attempt.Status/100 != 4:
		isNew := w.countPage(page, trial)
		w.holdRules(trial, isNew)
		w.readOrder(trial)
		w.readLists(page, trial.Seen, trial.Ways)
	}
}

// countPage reports whether a step has led to a page that had not been seen. The same page with other values is none.
func (c *crawl) countPage(page string, trial walk.Trial) bool {
	isAtNewAddress := !c.examined[page] && (!c.acting || !trial.MadeUp && patternOf(page) != patternOf(trial.Page))
	if !isAtNewAddress && (c.acting || c.frontier.kinds.shapes[trial.Seen.Inventory.Shape]) {
		c.gotPastSignIn = c.gotPastSignIn || !isAboutSigningIn(page, trial.Seen)
		return false
	}
	c.covered.Pages++
	c.frontier.kinds.learn(page, trial.Seen.Inventory.Shape)
	c.notePage(page, trial.Seen)
	if !c.acting && !c.login.clicksOnly {
		c.frontier.follow(&target{address: page, depth: trial.Depth, way: trial.Way}, trial.Seen.Links)
	}
	return true
}

func (c *crawl) suspectBrokenLink(page string, trial walk.Trial) {
	isKnown := slices.ContainsFunc(c.missing, func(m missingPage) bool { return m.target.address == page })
	if c.rules.brokenLink == nil || trial.MadeUp || isKnown || page == trial.Page || !c.isNewCause(causeOf(brokenLinkRule, patternOf(page))) {
		return
	}
	c.suspects = append(c.suspects, suspect{
		rule: *c.rules.brokenLink, page: trial.Page, ways: trial.Ways, kept: trial.Kept, wrote: trial.Wrote,
		title: fmt.Sprintf("On %.120s, %s leads to %.120s, which answers %d", trial.Page, trial.Deed, page, trial.Seen.Attempt.Status),
	})
}

// makeTrip has the walk go on for a while, and then shortens the steps of what it has found.
func (c *crawl) makeTrip(ctx context.Context) error {
	before, lost := c.covered.Actions+c.clicks, false
	ended, err := c.drive(ctx, "its controls", c.keepingLogin(), models.Check{Observe: c.rules.observations()}, replay.Driver{
		ReadOnly: !c.acting,
		Drive: func(ctx context.Context, session *replay.Session) error {
			err := c.walk.Trip(ctx, session, c.acting)
			if lost = errors.Is(err, walk.ErrLoginLost); lost {
				return nil
			}
			return err
		},
	})
	switch {
	case err != nil:
		return err
	case lost && c.stopKeepingLogin():
		return nil
	case lost:
		return models.Errorf(models.ErrUnavailable, "the scan stopped, since the login of account %s now ends on a sign-in page", c.project.Scan.Account)
	case c.covered.Actions+c.clicks == before:
		return models.Errorf(models.ErrUnavailable, "the scan stopped before it could use a control: %s", ended.Attempt.Message)
	}
	if err := c.shortenSuspects(ctx); err != nil {
		return err
	}
	c.progress(c.coverage())
	return nil
}

func (c *crawl) drive(ctx context.Context, where string, project models.Project, check models.Check, driver replay.Driver) (replay.Recording, error) {
	check.Bundle.Setup = c.rules.setup
	return c.persist(ctx, where, func() (replay.Recording, error) { return c.driver.Drive(ctx, project, check, driver) })
}
