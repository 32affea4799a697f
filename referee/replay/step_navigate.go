package replay

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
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

// requireArrival blocks an attempt whose step led off the site, or to no page at all.
func (a *attempt) requireArrival(step models.Step) error {
	if strayed := locked(a.watch, func() string { return a.watch.current.strayed }); strayed != "" {
		return offSite(strayed)
	}
	switch page := a.watch.page(); {
	case page.failure != "":
		return blocked(models.CauseNavigation, "%s did not load: %s", page.url, page.failure)
	case step.Action == models.ActionGoto && !a.job.AllowClientErrors && page.status/100 == 4:
		return blocked(models.CauseNavigation, "%s answered %d %s", page.url, page.status, http.StatusText(page.status))
	default:
		return nil
	}
}

func (a *attempt) requireOnSite() error {
	if a.watch.page().url == "about:blank" && len(a.watch.frames()) <= 1 {
		return blocked(models.CauseNavigation, "no page is open: begin with a goto step to a page of the site")
	}
	return a.requireArrival(models.Step{})
}
