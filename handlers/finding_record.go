package handlers

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

const (
	similarShown = 3
	countedShown = 20
)

// readRecord adds to a finding its place in its list, its runs and history, and the decisions that bear on it.
func (p *Pages) readRecord(ctx context.Context, detail *views.FindingDetail, query url.Values) (err error) {
	detail.Place = placeOf(detail.Finding, query)
	if detail.Around, err = p.neighbours(ctx, detail.Place, detail.ID); err != nil {
		return err
	}
	if detail.History, err = p.store.LatestEvents(ctx, detail.ID, views.EventsShown); err != nil {
		return err
	}
	if detail.LastRun, err = p.store.LastRun(ctx, detail.ID); err != nil {
		return err
	}
	open, _, err := p.store.OpenRun(ctx, detail.ID)
	if err != nil {
		return err
	}
	detail.Progress = open.Progress
	if detail.Similar, err = p.store.SimilarDecisions(ctx, detail.Finding, similarShown); err != nil {
		return err
	}
	if decided := detail.Score.Record.Decided(); decided > 0 {
		if detail.Counted, err = p.store.CountedDecisions(ctx, detail.Finding, scoredAt(detail.Finding, p.store.Now()), min(decided, countedShown)); err != nil {
			return err
		}
	}
	if detail.Command, err = p.service.ReplayCommand(ctx, detail.Finding); err != nil {
		return err
	}
	return p.readRuns(ctx, detail, query)
}

// scoredAt is when a finding's score last followed its rule's record. That of a waiting finding still does.
func scoredAt(finding models.Finding, now time.Time) time.Time {
	switch {
	case finding.Route != models.RouteQueue && finding.Route != models.RouteSuspect:
		return finding.JudgedAt
	case finding.Decision != nil && finding.Decision.At.After(finding.JudgedAt):
		return finding.Decision.At.Add(-time.Microsecond)
	case finding.State == models.StateQueued || finding.State == models.StateSuspect:
		return now
	default:
		return finding.JudgedAt
	}
}

func (p *Pages) findingIn(c echo.Context) (models.Finding, error) {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return models.Finding{}, err
	}
	return p.service.Finding(contextOf(c), id)
}

// ReplayAgain asks for a new run of a finding, and returns to its page to watch.
func (p *Pages) ReplayAgain(c echo.Context) error {
	finding, err := p.findingIn(c)
	if err != nil {
		return err
	}
	if _, err := p.service.ReplayAgain(contextOf(c), finding.ID, userOf(c).Name); err != nil {
		return p.refuseChange(c, err)
	}
	return c.Redirect(http.StatusSeeOther, placeOf(finding, c.QueryParams()).FindingURL(finding.ID))
}
