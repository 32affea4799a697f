package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Decide takes a person's decision on a finding, and moves on to the next in its list.
func (p *Pages) Decide(c echo.Context) error {
	finding, err := p.findingIn(c)
	if err != nil {
		return err
	}
	// Read first: the decision takes the finding out of the list.
	place := placeOf(finding, c.QueryParams())
	around, err := p.store.Neighbours(contextOf(c), place.Query(), finding.ID)
	if err != nil {
		return err
	}
	decided, err := p.decide(c, finding.ID)
	if err != nil {
		return p.refuseChange(c, err)
	}
	onward := place.URL()
	if next := cmp.Or(around.Next, around.Previous); next != 0 {
		onward = place.FindingURL(next)
	}
	notice := views.DecidedNotice([]models.Decided{decided}, nil)
	notice.Return = place.FindingURL(finding.ID)
	if decided.Finding.State == models.StateFiled && views.MayPromote(userOf(c), decided.Finding) {
		notice.Promote = finding.ID
	}
	return redirectWith(c, onward, notice)
}

// decide takes the posted decision.
func (p *Pages) decide(c echo.Context, id int64) (models.Decided, error) {
	decision := models.Decision{Choice: models.Choice(c.FormValue("decision")), Note: c.FormValue("note"), By: userOf(c).Name, UserID: userOf(c).UserID}
	// The three buttons share a form, so the tick for a false positive comes along with the other two.
	if decision.Choice == models.ChoiceFalsePositive {
		decision.Cause = c.FormValue("cause")
	}
	decided, err := p.service.DecideAsSeen(contextOf(c), id, decision, models.State(c.FormValue("seen")))
	if err != nil {
		return decided, err
	}
	// Repeating a colleague's decision is no error, but the person should learn that theirs was not recorded.
	if standing := decided.Finding.Decision; standing != nil && standing.UserID != decision.UserID {
		return decided, models.Errorf(models.ErrConflict, "%s has already decided on this finding, as you did", standing.By)
	}
	return decided, nil
}

// refuseChange shows the finding as it stands now, with the reason and with what the person had typed.
func (p *Pages) refuseChange(c echo.Context, refusal error) error {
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
