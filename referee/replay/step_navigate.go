package replay

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/internal/arrival"
)

func (a *attempt) visit(ctx context.Context, address string) error {
	target, err := a.job.Project.Resolve(address)
	if err != nil || !a.job.Project.IsFirstParty(target.String()) {
		return offSite(address)
	}
	return a.navigate(ctx, proto.PageNavigate{URL: target.String()})
}

func offSite(address string) error {
	return blocked(models.CauseNavigation, "%s is not on a first-party origin; if it belongs to the site, list it under origins in the project file", address)
}

func (a *attempt) goThroughHistory(ctx context.Context, by int) error {
	history, err := ask[proto.PageGetNavigationHistoryResult](ctx, a, a.watch.tab(), proto.PageGetNavigationHistory{})
	if err != nil {
		return blocked(models.CauseNavigation, "the tab's history cannot be read: %v", err)
	}
	index := history.CurrentIndex + by
	if index < 0 || index >= len(history.Entries) || !a.job.Project.IsFirstParty(history.Entries[index].URL) {
		return blocked(models.CauseNavigation, "the tab's history has no page in that direction")
	}
	return a.navigate(ctx, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[index].ID})
}

// navigate sends a command that loads a page, and waits until that has been parsed. Settling waits for the rest.
func (a *attempt) navigate(ctx context.Context, command proto.Request) error {
	ctx, cancel := a.withinNavigation(ctx, time.Now())
	defer cancel()
	t := a.watch.tab()
	before := locked(a.watch, func() int { return t.navigations })
	reply, err := ask[struct {
		Error string `json:"errorText"`
	}](ctx, a, t, command)
	if errors.Is(err, errStale) {
		return blocked(models.CauseNavigation, "the browser could not load the page: %v", err)
	}
	// A download, an empty answer or a refusal leaves the tab where it was.
	if err != nil || reply.Error == aborted {
		return err
	}
	return a.watch.await(ctx, func() bool { return t.strayed != "" || (t.navigations > before && t.parsed) })
}

// requireLoaded blocks an attempt whose step led off the site, or to no page at all.
func (a *attempt) requireLoaded() error {
	if strayed := locked(a.watch, func() string { return a.watch.current.strayed }); strayed != "" {
		return offSite(strayed)
	}
	if page := a.watch.page(); page.failure != "" {
		return blocked(models.CauseNavigation, "%s did not load: %s", page.url, page.failure)
	}
	return nil
}

// requireAskedPage looks at where one of the bundle's own goto steps has landed.
func (a *attempt) requireAskedPage(ctx context.Context, steps []models.Step, i int) error {
	if arrival.Redirected(a.job.Project, steps[i].URL, a.watch.page().url) {
		a.watch.outage.suspect()
	}
	if v := a.visitor; !v.browsing {
		v.browsing = true
		typesNext := i+1 < len(steps) && (steps[i+1].Action == models.ActionFill || steps[i+1].Action == models.ActionType)
		if err := a.requireSession(ctx, steps[i].URL, typesNext); err != nil {
			return err
		}
	}
	page := a.watch.page()
	return missed(a.job.goal().AfterGoto(page.url, page.status))
}

// requireOnSite lets a check do without a page if it has made requests, and reads nothing else.
func (a *attempt) requireOnSite() error {
	blank := a.watch.isBlank()
	if blank && (a.calls == 0 || len(a.job.Check.Observe) > len(a.early) || a.job.reads("url") || a.job.reads("title") || a.job.reads("status")) {
		return blocked(models.CauseNavigation, "no page is open: begin with a goto step to a page of the site")
	}
	return a.requireLoaded()
}
