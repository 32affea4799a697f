package handlers

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/referee/score"
	"referee/views"
)

// previewedField is posted by the button under a preview. It holds the digest of the form that was previewed.
const previewedField = "previewed"

// previewView shows a tab, with a preview if there is one.
type previewView func(views.Shell, views.Form, *score.Preview) templ.Component

func withoutPreview(view previewView) func(views.Shell, views.Form) templ.Component {
	return func(shell views.Shell, form views.Form) templ.Component { return view(shell, form, nil) }
}

// previewSettings saves a tab only as it was last previewed. Anything else gets a preview first.
func (p *Pages) previewSettings(c echo.Context, tab settingsTab, view previewView) error {
	draft, err := p.postedDraft(c, tab)
	if err != nil {
		return err
	}
	if draft.form.Values.Get(previewedField) == digestOf(draft.form.Values) {
		return p.saveSettings(c, tab)
	}
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	project, err := draft.applyTo(current)
	if err != nil {
		return p.refuseSettings(c, draft, err)
	}
	// The draft has changed the lists of that copy in place.
	if current, err = p.versionOf(c, strconv.Itoa(current.Version)); err != nil {
		return err
	}
	preview, err := p.service.PreviewProject(contextOf(c), current, project)
	if err != nil {
		return p.refuseSettings(c, draft, err)
	}
	draft.form.Values.Set(previewedField, digestOf(draft.form.Values))
	tab.view = func(shell views.Shell, form views.Form) templ.Component { return view(shell, form, &preview) }
	return p.renderSettings(c, http.StatusOK, tab, draft.form)
}

// digestOf is the same for a form as it is shown and as it comes back untouched.
func digestOf(values url.Values) string {
	filled := url.Values{}
	for name := range values {
		if value := strings.TrimSpace(values.Get(name)); value != "" && name != previewedField && name != views.OnceField {
			filled.Set(name, value)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(filled.Encode())))
}
