package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Ticket shows what a finding's ticket says or would say, and offers to link an issue instead.
func (p *Pages) Ticket(c echo.Context) error { return p.renderTicket(c, http.StatusOK, views.Form{}) }

// LinkTicket makes an existing issue a finding's ticket.
func (p *Pages) LinkTicket(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	linked, err := p.service.LinkTicketAs(contextOf(c), id, c.FormValue("issue"), userOf(c))
	switch models.KindOf(err) {
	case models.ErrInvalid, models.ErrUnavailable:
		return p.renderTicket(c, http.StatusUnprocessableEntity, postedForm(c, err))
	case models.ErrConflict:
		return p.renderTicket(c, http.StatusConflict, postedForm(c, err))
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.FindingURL(id),
		views.Notice{Tone: views.ToneGood, Title: "Linked.", Text: "The steps and the evidence go to " + linked.Finding.Ticket.Key + "."})
}

// RetryTicket has a waiting ticket tried at once.
func (p *Pages) RetryTicket(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	if err := p.service.RetryTicket(contextOf(c), id, userOf(c).Name, c.FormValue("resend") != ""); err != nil {
		return err
	}
	return redirectWith(c, views.FindingURL(id), views.Notice{Tone: views.ToneNeutral, Title: "Trying again.", Text: "The ticket’s panel shows how it goes."})
}

// CloseTicket has the issue of a dismissed finding closed.
func (p *Pages) CloseTicket(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	if err := p.service.CloseTicket(contextOf(c), id, userOf(c).Name); err != nil {
		return p.refuseChange(c, err)
	}
	return redirectWith(c, views.FindingURL(id), views.Notice{Tone: views.ToneNeutral, Title: "Closing the issue.", Text: "The ticket’s panel shows how it goes."})
}

func (p *Pages) renderTicket(c echo.Context, status int, form views.Form) error {
	finding, err := p.findingIn(c)
	if err != nil {
		return err
	}
	preview := views.TicketPreview{Finding: finding, Form: form}
	if preview.TicketState, err = p.ticketState(contextOf(c), finding); err != nil {
		return err
	}
	if preview.Content, err = p.service.Ticket(contextOf(c), finding.ID); err != nil {
		return err
	}
	shell, err := p.shell(c, finding.Project)
	if err != nil {
		return err
	}
	return render(c, status, views.TicketPage(shell, preview))
}

func (p *Pages) ticketState(ctx context.Context, finding models.Finding) (state views.TicketState, err error) {
	project, err := p.store.Project(ctx, finding.Project)
	if err != nil {
		return state, err
	}
	state.Tracker = project.Project.TrackerName()
	state.HasJira = state.Tracker != ""
	if finding.Ticket == nil {
		return state, nil
	}
	if state.Markdown, err = p.service.TicketMarkdown(ctx, finding.ID); err == nil && state.HasJira {
		state.Wait, err = p.service.TicketWait(ctx, finding)
	}
	return state, err
}
