package handlers

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee"
	"referee/views"
)

// PlaywrightTest downloads a finding as a test, or goes back to the finding and says why there is none.
func (p *Pages) PlaywrightTest(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	test, err := p.service.PlaywrightTest(contextOf(c), id)
	if models.KindOf(err) == models.ErrInvalid {
		return redirectWith(c, views.FindingURL(id), views.NoTestNotice(err.Error()))
	}
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="`+test.Name+`"`)
	// As plain text, no page can load it as a script.
	return c.Blob(http.StatusOK, echo.MIMETextPlainCharsetUTF8, test.Content)
}

// ImportForm asks for a recording.
func (p *Pages) ImportForm(c echo.Context) error {
	return p.showImportForm(c, http.StatusOK, views.Form{})
}

// Import shows the bundle of an uploaded flow, with its warnings. Nothing is replayed yet.
func (p *Pages) Import(c echo.Context) error {
	flow, err := uploadedFlow(c)
	if err != nil {
		return err
	}
	added := referee.RecorderImport{
		Title: c.FormValue("title"), Rule: c.FormValue("rule"), Condition: strings.TrimSpace(c.FormValue("condition")),
		Observe: strings.Split(c.FormValue("observe"), "\n"), Account: c.FormValue("setup.account"),
	}
	importer := p.service.ImportPlaywright
	if referee.IsRecorderFlow(flow) {
		importer = p.service.ImportRecording
	}
	imported, err := importer(contextOf(c), c.Param("slug"), flow, added)
	if models.KindOf(err) == models.ErrInvalid {
		form := postedForm(c, err)
		// A browser cannot be made to choose the file again, so a flow's text comes back instead. Playwright's files
		// are no text, or hold passwords.
		if referee.IsRecorderFlow(flow) {
			form.Values.Set("flow", strings.ToValidUTF8(string(flow), "\uFFFD"))
		}
		return p.showImportForm(c, http.StatusUnprocessableEntity, form)
	}
	if err != nil {
		return err
	}
	return p.showImported(c, http.StatusOK, views.Form{Values: url.Values{"bundle": {string(imported.Bundle)}}}, imported.Warnings)
}

// uploadedFlow is the chosen file, or else the pasted text.
func uploadedFlow(c echo.Context) ([]byte, error) {
	file, _, err := c.Request().FormFile("file")
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, err
	}
	if file == nil {
		return []byte(c.FormValue("flow")), nil
	}
	defer file.Close()
	return io.ReadAll(file)
}

// SubmitImported submits the bundle as the person has left it.
func (p *Pages) SubmitImported(c echo.Context) error {
	report := referee.Report{Project: c.Param("slug"), Body: []byte(c.FormValue("bundle")), Actor: userOf(c).Name}
	finding, err := p.service.Submit(contextOf(c), report)
	if models.KindOf(err) == models.ErrInvalid {
		return p.showImported(c, http.StatusUnprocessableEntity, postedForm(c, err), nil)
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.FindingURL(finding.ID), views.Notice{Tone: views.ToneGood, Title: "Submitted."})
}

func (p *Pages) showImportForm(c echo.Context, status int, form views.Form) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	choices, err := p.service.ImportChoices(contextOf(c), shell.Project.Slug)
	if err != nil {
		return err
	}
	return render(c, status, views.ImportPage(shell, form, choices.Rules, choices.Accounts))
}

func (p *Pages) showImported(c echo.Context, status int, form views.Form, warnings []string) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	return render(c, status, views.ImportedPage(shell, form, warnings))
}
