package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Promote makes a project rule of a finding's own condition, or shows the form again with its faults.
func (p *Pages) Promote(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	promoted, refusal := p.service.Promote(contextOf(c), id, models.Promotion{
		ID: c.FormValue("id"), Title: c.FormValue("title"), Match: c.FormValue("match"),
		Oracle: models.Oracle(c.FormValue("oracle")), Severity: models.Severity(c.FormValue("severity")),
	}, userOf(c).Name)
	if refusal == nil {
		return redirectWith(c, views.FindingURL(id), views.PromotedNotice(promoted))
	}
	if models.KindOf(refusal) != models.ErrInvalid {
		return refusal
	}
	finding, err := p.store.Finding(contextOf(c), id)
	if err != nil {
		return err
	}
	shell, err := p.shell(c, finding.Project)
	if err != nil {
		return err
	}
	return render(c, http.StatusUnprocessableEntity, views.PromotePage(shell, finding, postedForm(c, refusal)))
}
