package handlers

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Findings lists a project's findings in a state, narrowed by the query.
func (p *Pages) Findings(state models.State) echo.HandlerFunc {
	return func(c echo.Context) error {
		shell, err := p.shell(c, c.Param("slug"))
		if err != nil {
			return err
		}
		list := views.FindingList{ListPlace: views.PlaceIn(shell.Project.Slug, state, c.QueryParams())}
		if list.Counts = shell.Suspects; state != models.StateSuspect {
			if list.Counts, err = p.store.CountList(contextOf(c), list.Project, state); err != nil {
				return err
			}
		}
		list.ListPlace = list.OpenedOn(list.Counts)
		rows, err := p.service.FindingRows(contextOf(c), list.Query())
		if err != nil {
			return err
		}
		list.Findings, list.Next = rows.Items, rows.Next
		if wanted, err := models.ParseFindingID(c.QueryParam("row")); err == nil {
			if err := p.turnTo(contextOf(c), &list, wanted); err != nil {
				return err
			}
			shell.URL = list.URL()
		}
		if !shell.HasFindings() {
			if list.FirstSteps, err = p.firstSteps(contextOf(c), shell); err != nil {
				return err
			}
		}
		return render(c, http.StatusOK, views.FindingListPage(shell, list))
	}
}

// turnTo begins the page with a finding that a person has stepped to, if the list has it on another page.
func (p *Pages) turnTo(ctx context.Context, list *views.FindingList, id int64) (err error) {
	if slices.ContainsFunc(list.Findings, func(row models.FindingRow) bool { return row.ID == id }) {
		return nil
	}
	from := list.ListPlace
	if from.Cursor, err = p.store.CursorFrom(ctx, from.Query(), id); err != nil {
		return err
	}
	rows, err := p.service.FindingRows(ctx, from.Query())
	if len(rows.Items) > 0 && rows.Items[0].ID == id {
		list.ListPlace, list.Findings, list.Next = from, rows.Items, rows.Next
	}
	return err
}
