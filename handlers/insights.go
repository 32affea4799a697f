package handlers

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/referee/score"
	"referee/views"
)

// Insights shows what became of the reports of a period, and how long the queue has waited.
func (p *Pages) Insights(c echo.Context) error {
	ctx, slug := contextOf(c), c.Param("slug")
	shell, err := p.shell(c, slug)
	if err != nil {
		return err
	}
	page := views.InsightsPage{Days: 30}
	if days, err := strconv.Atoi(c.QueryParam("days")); err == nil && slices.Contains(views.InsightPeriods(), days) {
		page.Days = days
	}
	since := p.store.Now().AddDate(0, 0, -page.Days)
	tallies, err := p.store.Tallies(ctx, slug, since)
	if err != nil {
		return err
	}
	reports, err := p.store.CountSubmissions(ctx, slug, since)
	if err != nil {
		return err
	}
	if page.QueueByAge, err = p.store.QueueByAge(ctx, slug); err != nil {
		return err
	}
	if page.Suites, err = p.store.SuiteRecords(ctx, slug, since); err != nil {
		return err
	}
	page.Insights = score.Summarize(reports, tallies)
	return render(c, http.StatusOK, views.Insights(shell, page))
}
