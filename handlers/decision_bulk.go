package handlers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// mostAtOnce is a page of a list. The notice that can undo them all must fit a cookie.
const mostAtOnce = 50

// DecideSelected takes one decision on each finding that is selected in a list.
func (p *Pages) DecideSelected(c echo.Context) error {
	form, err := c.FormParams()
	if err != nil {
		return err
	}
	return p.changeEach(c, form["finding"], func(name string) (models.Decided, error) {
		id, err := models.ParseFindingID(name)
		if err == nil {
			err = p.checkInProject(c, id)
		}
		if err != nil {
			return models.Decided{}, err
		}
		decided, err := p.decide(c, id)
		return decided, about(id, err)
	})
}

// Undo takes back the decisions that the form names, where they still stand.
func (p *Pages) Undo(c echo.Context) error {
	return p.changeEach(c, strings.Fields(c.FormValue("decisions")), func(name string) (models.Decided, error) {
		id, at, err := views.ReadUndoName(name)
		if err == nil {
			err = p.checkInProject(c, id)
		}
		if err != nil {
			return models.Decided{}, err
		}
		undone, err := p.service.UndoTakenAt(contextOf(c), id, userOf(c).Name, at)
		if err == nil && undone.Unchanged {
			err = models.Errorf(models.ErrConflict, "that decision has been undone already")
		}
		return undone, about(id, err)
	})
}

// changeEach goes on past a finding that is refused, and ends on the form's page with a notice of both kinds.
func (p *Pages) changeEach(c echo.Context, names []string, change func(name string) (models.Decided, error)) error {
	back := localPath(c.FormValue("back"))
	if len(names) == 0 || len(names) > mostAtOnce {
		return redirectWith(c, back, views.RefusedNotice(fmt.Sprintf("select from 1 to %d findings", mostAtOnce)))
	}
	var changes []models.Decided
	var refusals []string
	for _, name := range names {
		switch changed, err := change(name); {
		case err == nil:
			changes = append(changes, changed)
		case slices.Contains([]models.ErrorKind{models.ErrConflict, models.ErrInvalid, models.ErrNotFound}, models.KindOf(err)):
			refusals = append(refusals, err.Error())
		default:
			return err
		}
	}
	return redirectWith(c, back, views.DecidedNotice(changes, refusals))
}

// checkInProject does for a finding in a form what the guard does for one in a path.
func (p *Pages) checkInProject(c echo.Context, id int64) error {
	project, err := p.store.ProjectOfFinding(contextOf(c), id)
	if err == nil && project != c.Param("slug") {
		return models.Errorf(models.ErrNotFound, "there is no finding %d", id)
	}
	return err
}

func about(id int64, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("#%d: %w", id, err)
}
