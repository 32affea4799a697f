package handlers

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// versionField says which version of the project a form was filled from.
const versionField = "version"

// settingsTab is a form over a part of the project. A field that is named by its path in the project file, such as
// jira.url or notify[1].slack, gets that path's faults.
type settingsTab struct {
	// path is where a saved form leads, below /projects/{slug}/.
	path string
	// fill gives the fields their values.
	fill func(models.Project) url.Values
	// read puts the fields into the masked project, and adds a fault to the form for each that it cannot read.
	read func(*views.Form, *models.Project)
	view func(views.Shell, views.Form) templ.Component
	// fieldOf, if set, turns the path of a fault into the name of a field that is not named by its path.
	fieldOf func(values url.Values, path string) string
}

func (p *Pages) showSettings(c echo.Context, tab settingsTab) error {
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	form := views.Form{Values: tab.fill(current.Project)}
	form.Values.Set(versionField, strconv.Itoa(current.Version))
	return p.renderSettings(c, http.StatusOK, tab, form)
}

// saveSettings stores a posted tab as the project's next version, or shows it again with its faults.
func (p *Pages) saveSettings(c echo.Context, tab settingsTab) error {
	slug := c.Param("slug")
	draft, err := p.postedDraft(c, tab)
	if err != nil {
		return err
	}
	saved, err := p.service.ReviseProject(contextOf(c), slug, userOf(c).Name, draft.applyTo)
	if err != nil {
		return p.refuseSettings(c, draft, err)
	}
	notice := views.Notice{Tone: views.ToneGood, Title: "Saved.", Text: "This is version " + strconv.Itoa(saved.Version) + " of the settings."}
	if saved.Version == draft.appliedTo {
		notice = views.Notice{Tone: views.ToneNeutral, Title: "Nothing to save.", Text: "The settings were like this already."}
	}
	return redirectWith(c, views.ProjectURL(slug, tab.path), notice.WithWarnings(saved.Warnings))
}

// refuseSettings shows a draft again with the faults of err, unless err is not the draft's fault.
func (p *Pages) refuseSettings(c echo.Context, draft *settingsDraft, err error) error {
	if !isRefusal(err) {
		return err
	}
	if draft.tab.fieldOf != nil {
		faults := faultsOf(err)
		for i := range faults {
			faults[i].Field = draft.tab.fieldOf(draft.form.Values, faults[i].Field)
		}
		err = &models.Error{Kind: models.KindOf(err), Faults: faults}
	}
	return p.renderSettings(c, refusalStatus(err), draft.tab, withFaults(draft.form, err))
}

func (p *Pages) renderSettings(c echo.Context, status int, tab settingsTab, form views.Form) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	return render(c, status, tab.view(shell, form))
}
