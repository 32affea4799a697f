package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// People lists everyone who can sign in.
func (p *Pages) People(c echo.Context) error {
	return p.showPeople(c, http.StatusOK, views.PeoplePage{Form: newPersonForm()})
}

// AddPerson gives a person an account, and shows their first password once.
func (p *Pages) AddPerson(c echo.Context) error {
	person := models.User{Name: c.FormValue("name"), Email: c.FormValue("email"), Role: models.Role(c.FormValue("role"))}
	password, err := p.access.Invite(contextOf(c), person, c.FormValue("provider_only") == "")
	switch {
	case isRefusal(err):
		return p.showPeople(c, refusalStatus(err), views.PeoplePage{Form: postedForm(c, err)})
	case err != nil:
		return err
	case password == "":
		return redirectWith(c, views.PeopleURL, views.Notice{Tone: views.ToneGood, Title: "Added.", Text: person.Email + " can now sign in with " + p.access.ProviderName() + "."})
	}
	return p.showPeople(c, http.StatusOK, views.PeoplePage{Form: newPersonForm(), Issued: views.Secret{For: person.Email, Value: password}})
}

// SetRole changes a person's role.
func (p *Pages) SetRole(c echo.Context) error {
	email, role := c.FormValue("person"), c.FormValue("role")
	return p.endPersonChange(c, p.access.SetRole(contextOf(c), email, models.Role(role)), email+" is now a "+role+".")
}

// RemovePerson ends a person's account.
func (p *Pages) RemovePerson(c echo.Context) error {
	email := c.FormValue("person")
	return p.endPersonChange(c, p.access.Remove(contextOf(c), email), email+" has been removed and signed out.")
}

// ResetPassword gives a person a new password, and shows it once.
func (p *Pages) ResetPassword(c echo.Context) error {
	email := c.FormValue("person")
	password, err := p.access.ResetPassword(contextOf(c), email)
	if err != nil {
		return p.endPersonChange(c, err, "")
	}
	return p.showPeople(c, http.StatusOK, views.PeoplePage{Form: newPersonForm(), Issued: views.Secret{For: email, Value: password}})
}

func (p *Pages) endPersonChange(c echo.Context, err error, done string) error {
	if isRefusal(err) {
		return p.showPeople(c, refusalStatus(err), views.PeoplePage{Form: newPersonForm(), Refusal: err.Error()})
	}
	if err != nil {
		return err
	}
	next := views.PeopleURL
	// Leads who have stepped down may no longer see the list.
	if me, err := p.person(c); err != nil || me.Role != models.RoleLead {
		next = "/"
	}
	return redirectWith(c, next, views.Notice{Tone: views.ToneGood, Title: "Done.", Text: done})
}

func newPersonForm() views.Form {
	return views.Form{Values: url.Values{"role": {string(models.RoleReviewer)}}}
}

func (p *Pages) showPeople(c echo.Context, status int, page views.PeoplePage) error {
	shell, err := p.shell(c, "")
	if err != nil {
		return err
	}
	if page.People, err = p.store.Users(contextOf(c)); err != nil {
		return err
	}
	page.Provider = p.access.ProviderName()
	return render(c, status, views.People(shell, page))
}
