package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
	"referee/views"
)

// Account shows a person their own account.
func (p *Pages) Account(c echo.Context) error { return p.showAccount(c, http.StatusOK, views.Form{}) }

// ChangePassword replaces a person's own password.
func (p *Pages) ChangePassword(c echo.Context) error {
	session, err := p.access.ChangePassword(contextOf(c), sessionSecret(c), c.FormValue("current"), c.FormValue("password"))
	if isRefusal(err) {
		return p.showAccount(c, refusalStatus(err), postedForm(c, err))
	}
	if err != nil {
		return err
	}
	c.SetCookie(session.Cookie(isHTTPS(c)))
	return redirectWith(c, views.AccountURL, views.Notice{Tone: views.ToneGood, Title: "Password changed.", Text: "You have been signed out everywhere else."})
}

func (p *Pages) showAccount(c echo.Context, status int, form views.Form) error {
	shell, err := p.shell(c, "")
	if err != nil {
		return err
	}
	me, err := p.person(c)
	if err != nil {
		return err
	}
	return render(c, status, views.Account(shell, me, form, access.MinPasswordLength))
}

// person is the account behind userOf.
func (p *Pages) person(c echo.Context) (models.User, error) {
	return p.access.SessionUser(contextOf(c), sessionSecret(c))
}

func sessionSecret(c echo.Context) string {
	cookie, err := c.Cookie(access.CookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}
