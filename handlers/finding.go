package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Finding shows one finding.
func (p *Pages) Finding(c echo.Context) error {
	shell, detail, err := p.findingPage(c)
	if err != nil {
		return err
	}
	// Only the digest asks, and only about suspects.
	if detail.State == models.StateSuspect {
		if err := p.store.NoteOpened(contextOf(c), detail.ID); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, views.FindingPage(shell, detail))
}

func (p *Pages) findingPage(c echo.Context) (shell views.Shell, detail views.FindingDetail, err error) {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return shell, detail, err
	}
	if detail, err = p.findingDetail(contextOf(c), id); err != nil {
		return shell, detail, err
	}
	if err := p.readRecord(contextOf(c), &detail, c.QueryParams()); err != nil {
		return shell, detail, err
	}
	shell, err = p.shell(c, detail.Project)
	shell.URL = detail.Place.FindingURL(id)
	return shell, detail, err
}

func (p *Pages) findingDetail(ctx context.Context, id int64) (detail views.FindingDetail, err error) {
	if detail.Finding, err = p.service.Finding(ctx, id); err != nil {
		return detail, err
	}
	if detail.Gates, err = p.findingGates(ctx, detail.Finding); err != nil {
		return detail, err
	}
	if detail.Ticket != nil {
		if detail.Diagnosis, err = p.store.Diagnosis(ctx, id); err != nil {
			return detail, err
		}
	}
	if detail.TicketState, err = p.ticketState(ctx, detail.Finding); err != nil {
		return detail, err
	}
	return detail, nil
}
