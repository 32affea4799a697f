package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Samples shows the samples of a project's rejected findings, and what they say about real bugs lost.
func (p *Pages) Samples(c echo.Context) error {
	return p.renderSamples(c, http.StatusOK, views.Form{Values: url.Values{"size": {"30"}, "reason": {c.QueryParam("reason")}}})
}

// DrawSample draws rejected findings at random, for review.
func (p *Pages) DrawSample(c echo.Context) error {
	form := postedForm(c, nil)
	size := wholeIn(&form, "size")
	// To the service, zero stands for the usual size.
	if size == 0 && len(form.Faults) == 0 {
		form.Faults = []models.Fault{{Field: "size", Message: "give 1 or more"}}
	}
	if len(form.Faults) == 0 {
		_, err := p.service.DrawSample(contextOf(c), c.Param("slug"), models.Reason(form.Values.Get("reason")), size, userOf(c).Name)
		if err == nil {
			notice := views.Notice{Tone: views.ToneGood, Title: "Drawn.", Text: "Decide its findings from the top down."}
			return redirectWith(c, views.ProjectURL(c.Param("slug"), "samples"), notice)
		}
		if models.KindOf(err) != models.ErrInvalid {
			return err
		}
		form = withFaults(form, err)
	}
	return p.renderSamples(c, http.StatusUnprocessableEntity, form)
}

func (p *Pages) renderSamples(c echo.Context, status int, form views.Form) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	samples, err := p.service.Samples(contextOf(c), shell.Project.Slug)
	if err != nil {
		return err
	}
	return render(c, status, views.SamplesPage(shell, samples, form))
}
