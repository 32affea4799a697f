package handlers

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
	"referee/views"
)

const handshakeCookie = "referee_handshake"

// StartProviderSignIn sends the browser to the identity provider.
func (p *Pages) StartProviderSignIn(c echo.Context) error {
	const seconds = 600
	address, handshake, err := p.access.StartSignIn(contextOf(c))
	if err != nil {
		return p.refuseProviderSignIn(c, c.QueryParam("next"), err)
	}
	kept := url.Values{"state": {handshake.State}, "nonce": {handshake.Nonce}, "verifier": {handshake.Verifier}, "next": {c.QueryParam("next")}}
	setHandshake(c, kept.Encode(), seconds)
	return c.Redirect(http.StatusSeeOther, address)
}

// FinishProviderSignIn receives the browser back from the identity provider.
func (p *Pages) FinishProviderSignIn(c echo.Context) error {
	var kept url.Values
	if cookie, err := c.Cookie(handshakeCookie); err == nil {
		// A cookie that cannot be read fails the check of the state.
		kept, _ = url.ParseQuery(cookie.Value)
	}
	setHandshake(c, "", -1)
	handshake := access.Handshake{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	session, err := p.access.FinishSignIn(contextOf(c), handshake, c.QueryParams())
	if err != nil {
		return p.refuseProviderSignIn(c, kept.Get("next"), err)
	}
	return setSession(c, session, localPath(kept.Get("next")))
}

// refuseProviderSignIn goes back to the sign-in page with the reason. It still returns err, so that the cause is logged.
func (p *Pages) refuseProviderSignIn(c echo.Context, next string, err error) error {
	status, known := map[models.ErrorKind]int{
		models.ErrUnauthorized: http.StatusUnauthorized,
		models.ErrForbidden:    http.StatusForbidden,
		models.ErrUnavailable:  http.StatusServiceUnavailable,
	}[models.KindOf(err)]
	if !known {
		return err
	}
	form := withFaults(views.Form{Values: url.Values{"next": {next}}}, err)
	return errors.Join(err, render(c, status, views.SignIn(form, p.access.ProviderName())))
}

func setHandshake(c echo.Context, value string, maxAge int) {
	// Lax, because the way back starts at the provider's site.
	c.SetCookie(&http.Cookie{
		Name: handshakeCookie, Value: value, Path: access.CallbackPath, MaxAge: maxAge,
		HttpOnly: true, Secure: isHTTPS(c), SameSite: http.SameSiteLaxMode,
	})
}
