package handlers

import (
	"net/http"
	"slices"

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
	// The person stays in the list that they saw, wherever the finding has gone since.
	if seen := models.State(c.FormValue("seen")); slices.Contains(models.States(), seen) {
		finding.State = seen
	}
	place := placeOf(finding, c.QueryParams())
	cursor, err := p.store.CursorAfter(contextOf(c), place.Query(), finding.ID)
	if err != nil {
		return err
	}
	decided, err := p.decide(c, finding.ID)
	if err != nil {
		return p.refuseChange(c, err)
	}
	// Only now, since the decision may have rescored the neighbours into another list.
	onward, err := p.onward(contextOf(c), place, cursor)
	if err != nil {
		return err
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
	// Repeating a decision is no error to a program, but a person should learn that nothing was recorded.
	switch standing := decided.Finding.Decision; {
	case !decided.Unchanged || standing == nil:
		return decided, nil
	case standing.UserID == decision.UserID:
		return decided, models.Errorf(models.ErrConflict, "you have already decided so on this finding")
	default:
		return decided, models.Errorf(models.ErrConflict, "%s has already decided on this finding, as you did", standing.By)
	}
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
