package handlers

import (
	"net/http"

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
		rows, err := p.store.FindingRows(contextOf(c), list.Query())
		if err != nil {
			return err
		}
		list.Findings, list.Next = rows.Items, rows.Next
		return render(c, http.StatusOK, views.FindingListPage(shell, list))
	}
}
