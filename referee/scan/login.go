package scan

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"referee/models"
	"referee/referee/replay"
	"referee/referee/scan/internal/caution"
	"referee/referee/scan/internal/walk"
)

// login is what a scan has learnt of its account's.
type login struct {
	// landing is the address that it leaves open, or empty if the account has no login steps.
	landing string
	// isKept is set while one login serves every visit.
	isKept bool
	// clicksOnly is set if loading an address loses the session, or finds no page.
	clicksOnly bool
}

// keepingLogin is the project as the scan's own visits see it. Replays log in as the project says.
func (c *crawl) keepingLogin() models.Project {
	project := c.project
	if c.login.isKept {
		account := project.Accounts[project.Scan.Account]
		account.ReuseLogin, project.Accounts = true, maps.Clone(project.Accounts)
		project.Accounts[project.Scan.Account] = account
	}
	return project
}

// stopKeepingLogin is for a site whose session cannot be carried to another browser. It reports whether that is news.
func (c *crawl) stopKeepingLogin() (wasKept bool) {
	wasKept, c.login.isKept = c.login.isKept, false
	return wasKept
}

// begin logs in, and finds the pages to start at.
func (c *crawl) begin(ctx context.Context) error {
	settings := c.project.Scan
	var landed replay.Recording
	var loads bool
	if c.driver != nil && len(c.project.Accounts[settings.Account].Login) > 0 {
		// A reset may end the session.
		c.login.isKept = c.project.Reset.URL == ""
		_, err := c.drive(ctx, "the login", c.keepingLogin(), models.Check{}, replay.Driver{Drive: func(ctx context.Context, session *replay.Session) (err error) {
			landed, loads, err = c.tryLanding(ctx, session)
			return err
		}})
		if err != nil {
			return err
		}
	}
	c.walk = walk.New(walker{c}, walk.Settings{
		Act: settings.Act, Seed: settings.Seed, Depth: *settings.Depth,
		SignedIn: settings.Account != "", Landing: c.login.landing, ClicksOnly: c.login.clicksOnly,
	})

	if c.login.clicksOnly {
		c.login.isKept = false
		c.noteLanding(landed)
		return nil
	}
	start := settings.Start
	switch {
	case len(start) > 0:
	case c.login.landing == "":
		start = []string{c.project.BaseURL}
	case loads:
		start = []string{c.login.landing, c.project.BaseURL}
	default:
		start = []string{c.project.BaseURL}
		c.frontier.follow(&target{address: c.login.landing, way: []models.Step{}}, landed.Links)
		c.noteLanding(landed)
	}
	c.frontier.startAt(start)
	return nil
}

// tryLanding returns the page that the login leaves open, and whether loading its address shows that page again.
func (c *crawl) tryLanding(ctx context.Context, session *replay.Session) (landed replay.Recording, loads bool, err error) {
	if landed, err = session.Do(ctx); err != nil {
		return landed, false, err
	}
	// A login may end on another origin, or keep its form in view.
	if c.login.landing = (walker{c}).Address(landed.Attempt.URL); c.login.landing == "" || landed.Inventory.SignIn {
		c.login.landing = ""
		return landed, false, nil
	}
	opens := func(address string) (bool, error) {
		seen, err := session.Do(ctx, goTo(address))
		return !seen.Inventory.SignIn && seen.Attempt.Status/100 != http.StatusBadRequest/100, err
	}
	if loads, err = opens(c.login.landing); loads || err != nil {
		return landed, loads, err
	}
	// The page may be the answer to the login's form, on a site whose other addresses load.
	other := slices.IndexFunc(landed.Links, func(link replay.Link) bool {
		address := (walker{c}).Address(link.URL)
		return link.Visible && address != "" && address != c.login.landing && !isUnsafe(address, link)
	})
	othersLoad := false
	if other >= 0 {
		othersLoad, err = opens(c.frontier.addressOf(landed.Links[other].URL))
	}
	c.login.clicksOnly = !othersLoad
	return landed, false, err
}

func (c *crawl) noteLanding(landed replay.Recording) {
	c.covered.Pages++
	c.frontier.kinds.learn(c.login.landing, landed.Inventory.Shape)
	c.notePage(c.login.landing, landed)
	c.walk.NoteLanding(landed.Inventory)
}

var aboutAccess = regexp.MustCompile(` (?:log ?in|sign ?(?:in|up)|register|registration|forgot|password|recover|recovery) `)

// isAboutSigningIn is also true of the pages that a sign-in page has links to.
func isAboutSigningIn(page string, seen replay.Recording) bool {
	return seen.Inventory.SignIn || aboutAccess.MatchString(caution.Words(models.PathOf(page)))
}

func (c *crawl) howToSignIn() string {
	if c.project.Scan.Account != "" {
		return "check the login of account " + c.project.Scan.Account + ", or name a page behind it in scan.start"
	}
	return "add an account to the project, and name it in scan.account or with --account"
}
