package handlers

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Settings shows a project's thresholds.
func (p *Pages) Settings(c echo.Context) error {
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	thresholds := current.Project.Thresholds
	return p.showThresholds(c, http.StatusOK, views.Form{Values: url.Values{
		"thresholds.queue": {strconv.FormatFloat(thresholds.Queue, 'f', -1, 64)},
		"thresholds.file":  {strconv.FormatFloat(thresholds.File, 'f', -1, 64)},
	}})
}

// SaveThresholds changes a project's thresholds, or shows the form again with its faults.
func (p *Pages) SaveThresholds(c echo.Context) error {
	slug, form := c.Param("slug"), postedForm(c, nil)
	thresholds := models.Thresholds{Queue: numberIn(&form, "thresholds.queue"), File: numberIn(&form, "thresholds.file")}
	if len(form.Faults) > 0 {
		return p.showThresholds(c, http.StatusUnprocessableEntity, form)
	}
	_, err := p.service.ChangeProject(contextOf(c), slug, userOf(c).Name, func(project *models.Project) {
		project.Thresholds = thresholds
	})
	if models.KindOf(err) == models.ErrInvalid {
		return p.showThresholds(c, http.StatusUnprocessableEntity, postedForm(c, err))
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.ProjectURL(slug, "settings"), views.Notice{Tone: views.ToneGood, Title: "Saved.", Text: "The new thresholds apply from now on."})
}

func (p *Pages) showThresholds(c echo.Context, status int, form views.Form) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	return render(c, status, views.ThresholdSettings(shell, form))
}
