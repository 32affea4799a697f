package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Decide takes a person's decision on a finding.
func (p *Pages) Decide(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	decision := models.Decision{Choice: models.Choice(c.FormValue("decision")), Note: c.FormValue("note"), By: userOf(c).Name}
	// The three buttons share a form, so the tick for a false positive comes along with the other two.
	if decision.Choice == models.ChoiceFalsePositive {
		decision.Cause = c.FormValue("cause")
	}
	decided, err := p.service.Decide(contextOf(c), id, decision)
	// Repeating a colleague's decision is no error, but the person should learn that theirs was not recorded.
	if err == nil && decided.Finding.Decision.By != decision.By {
		err = models.Errorf(models.ErrConflict, "%s has already decided on this finding, as you did", decided.Finding.Decision.By)
	}
	if err != nil {
		return p.refuseDecision(c, err)
	}
	return redirectWith(c, views.FindingURL(id), views.DecidedNotice(decided))
}

// Undo takes back the decision that stands on a finding.
func (p *Pages) Undo(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	decided, err := p.service.Undo(contextOf(c), id, userOf(c).Name)
	if err != nil {
		return p.refuseDecision(c, err)
	}
	return redirectWith(c, views.FindingURL(id), views.DecidedNotice(decided))
}

// refuseDecision shows the finding as it stands now, with the reason and with what the person had typed.
func (p *Pages) refuseDecision(c echo.Context, refusal error) error {
	kind := models.KindOf(refusal)
	if kind != models.ErrConflict && kind != models.ErrInvalid {
		return refusal
	}
	shell, detail, err := p.findingPage(c)
	if err != nil {
		return err
	}
	shell.Notice, detail.Form = views.RefusedNotice(refusal.Error()), postedForm(c, refusal)
	if kind == models.ErrConflict {
		return render(c, http.StatusConflict, views.FindingPage(shell, detail))
	}
	return render(c, http.StatusUnprocessableEntity, views.FindingPage(shell, detail))
}
