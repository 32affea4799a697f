package handlers

import (
	"context"
	"fmt"
	"mime"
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

// placeOf is the list that holds a finding, as the query narrows it. A blocked suspect is among its kind.
func placeOf(finding models.Finding, query url.Values) views.ListPlace {
	place := views.PlaceIn(finding.Project, finding.State, query)
	if finding.Reason == models.ReasonBlocked && place.Query().WithoutBlocked {
		place.Reason, place.Show = models.ReasonBlocked, ""
	}
	return place
}

// readRecord adds to a finding its place in its list, its runs and history, and the decisions that bear on it.
func (p *Pages) readRecord(ctx context.Context, detail *views.FindingDetail, query url.Values) (err error) {
	detail.Place = placeOf(detail.Finding, query)
	if detail.Around, err = p.store.Neighbours(ctx, detail.Place.Query(), detail.ID); err != nil {
		return err
	}
	if detail.History, err = p.store.History(ctx, detail.ID); err != nil {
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
	content, err := p.service.Ticket(ctx, detail.ID)
	if err != nil {
		return err
	}
	detail.Command = content.Command
	detail.Traces, err = p.traces(ctx, detail.Finding, query)
	return err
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

func (p *Pages) traces(ctx context.Context, finding models.Finding, query url.Values) ([]views.Trace, error) {
	traces := views.TracesIn(finding.Run, query)
	for i, trace := range traces {
		timeline, err := p.service.Timeline(ctx, finding.ID, trace.Attempt)
		if err != nil && models.KindOf(err) != models.ErrNotFound {
			return nil, err
		}
		traces[i].Timeline = timeline
	}
	return traces, nil
}

func (p *Pages) findingIn(c echo.Context) (models.Finding, error) {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return models.Finding{}, err
	}
	return p.store.Finding(contextOf(c), id)
}

// Bundle downloads a finding's bundle, under the name that its command expects.
func (p *Pages) Bundle(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	content, err := p.service.Ticket(contextOf(c), id)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": content.BundleName}))
	return c.JSONBlob(http.StatusOK, fmt.Appendln(nil, content.Bundle))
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
