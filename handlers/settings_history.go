package handlers

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// SettingsHistory lists the changes to a project, newest first, from the version in the query or the current one.
func (p *Pages) SettingsHistory(c echo.Context) error {
	const pageSize = 20
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	from := current
	if c.QueryParam("from") != "" {
		if from, err = p.versionOf(c, c.QueryParam("from")); err != nil {
			return err
		}
	}
	changes, err := p.service.ProjectHistory(contextOf(c), current.Slug, from.Version, pageSize)
	if err != nil {
		return err
	}
	shell, err := p.shell(c, current.Slug)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.SettingsHistory(shell, changes, current.Version))
}

// RollBackForm shows what going back to a version would do.
func (p *Pages) RollBackForm(c echo.Context) error {
	if c.QueryParam("to") == "" {
		return c.Redirect(http.StatusSeeOther, views.ProjectURL(c.Param("slug"), "settings/history"))
	}
	return p.showRollBack(c, http.StatusOK, views.Form{})
}

// RollBack makes an earlier version the current one.
func (p *Pages) RollBack(c echo.Context) error {
	seen, err := strconv.Atoi(c.FormValue(versionField))
	if err != nil {
		return models.Errorf(models.ErrInvalid, "the form names no version; go back and send it again")
	}
	to, err := p.versionOf(c, c.QueryParam("to"))
	if err != nil {
		return err
	}
	saved, err := p.service.RollBackProject(contextOf(c), to.Slug, to.Version, seen, userOf(c).Name)
	if isRefusal(err) {
		return p.showRollBack(c, refusalStatus(err), postedForm(c, err))
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.ProjectURL(to.Slug, "settings/history"),
		views.Notice{Tone: views.ToneGood, Title: "Rolled back.", Text: fmt.Sprintf("The settings are again as in version %d.", to.Version)}.WithWarnings(saved.Warnings))
}

func (p *Pages) showRollBack(c echo.Context, status int, form views.Form) error {
	to, err := p.versionOf(c, c.QueryParam("to"))
	if err != nil {
		return err
	}
	current, err := p.store.Project(contextOf(c), to.Slug)
	if err != nil {
		return err
	}
	preview, err := p.service.PreviewRollBack(contextOf(c), current, to)
	if err != nil {
		return err
	}
	shell, err := p.shell(c, to.Slug)
	if err != nil {
		return err
	}
	return render(c, status, views.RollBack(shell, form, to, current.Version, preview))
}
