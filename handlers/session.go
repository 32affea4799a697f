package handlers

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
	"referee/views"
)

// SignInForm asks for a password, or says how to make the first account.
func (p *Pages) SignInForm(c echo.Context) error {
	hasPasswords, err := p.store.HasPasswords(contextOf(c))
	if err != nil {
		return err
	}
	if !hasPasswords && p.access.ProviderName() == "" {
		return render(c, http.StatusOK, views.NoLeadYet())
	}
	return render(c, http.StatusOK, views.SignIn(views.Form{Values: url.Values{"next": {c.QueryParam("next")}}}, p.access.ProviderName()))
}

// HoldForm answers a form that was sent with no session. The sign-in form carries it on, so that nothing typed is lost.
func (p *Pages) HoldForm(c echo.Context) error {
	request := c.Request()
	if err := request.ParseForm(); err != nil {
		return err
	}
	held := url.Values{"next": {referringPath(c)}, views.HeldAction: {request.URL.RequestURI()}, views.HeldFields: {request.PostForm.Encode()}}
	return render(c, http.StatusUnauthorized, views.SignIn(views.Form{Values: held}, p.access.ProviderName()))
}

// SignIn checks a password, and goes on to the page that the person had asked for, or to the form that was held.
func (p *Pages) SignIn(c echo.Context) error {
	session, err := p.access.SignIn(contextOf(c), c.FormValue("email"), c.FormValue("password"), c.RealIP())
	form := postedForm(c, err)
	for _, name := range []string{"next", views.HeldAction} {
		if form.Values.Has(name) {
			form.Values.Set(name, localPath(form.Values.Get(name)))
		}
	}
	switch refusal, _ := errors.AsType[*models.Error](err); {
	case models.KindOf(err) == models.ErrUnauthorized:
		return render(c, http.StatusUnauthorized, views.SignIn(form, p.access.ProviderName()))
	case models.KindOf(err) == models.ErrRateLimited:
		c.Response().Header().Set(echo.HeaderRetryAfter, refusal.RetrySeconds())
		return render(c, http.StatusTooManyRequests, views.SignIn(form, p.access.ProviderName()))
	case err != nil:
		return err
	case form.Values.Has(views.HeldAction):
		c.SetCookie(session.Cookie(isHTTPS(c)))
		return render(c, http.StatusOK, views.SendHeld(form))
	default:
		return setSession(c, session, localPath(form.Values.Get("next")))
	}
}

// SignInByLink uses up a one-time link. Someone who is signed in already may follow it again.
func (p *Pages) SignInByLink(c echo.Context) error {
	session, err := p.access.UseSignInLink(contextOf(c), c.QueryParam("key"))
	if models.KindOf(err) != "" && p.isSignedIn(c) {
		return c.Redirect(http.StatusSeeOther, "/")
	}
	if err != nil {
		return err
	}
	return setSession(c, session, "/")
}

// SignOut ends the browser's session.
func (p *Pages) SignOut(c echo.Context) error {
	if cookie, err := c.Cookie(access.CookieName); err == nil {
		if err := p.access.SignOut(contextOf(c), cookie.Value); err != nil {
			return err
		}
	}
	return setSession(c, access.Session{}, "/sign-in")
}

// FirstLeadForm asks the holder of the one-time link for a name and a password.
func (p *Pages) FirstLeadForm(c echo.Context) error {
	if err := p.access.CheckFirstLeadLink(contextOf(c), c.QueryParam("key")); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.FirstLead(views.Form{}, access.MinPasswordLength))
}

// CreateFirstLead makes the first account and signs it in.
func (p *Pages) CreateFirstLead(c echo.Context) error {
	person := access.NewUser{Email: c.FormValue("email"), Name: c.FormValue("name"), Password: c.FormValue("password")}
	session, err := p.access.CreateFirstLead(contextOf(c), c.FormValue("key"), person)
	if models.KindOf(err) == models.ErrInvalid {
		return render(c, http.StatusUnprocessableEntity, views.FirstLead(postedForm(c, err), access.MinPasswordLength))
	}
	if err != nil {
		return err
	}
	return setSession(c, session, "/")
}

// isSignedIn is for public routes, whose requests carry no principal.
func (p *Pages) isSignedIn(c echo.Context) bool {
	_, err := p.person(c)
	return err == nil
}

func setSession(c echo.Context, session access.Session, next string) error {
	c.SetCookie(session.Cookie(isHTTPS(c)))
	return c.Redirect(http.StatusSeeOther, next)
}

// localPath keeps a link to the sign-in page from leading on to another site. Browsers read \ as /.
func localPath(next string) string {
	_, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}
