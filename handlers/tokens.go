package handlers

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Tokens lists the API's tokens. The query may fill in the form for a new one.
func (p *Pages) Tokens(c echo.Context) error {
	return p.showTokens(c, http.StatusOK, views.TokensPage{Form: views.Form{Values: url.Values{"project": {c.QueryParam("project")}}}})
}

// CreateToken makes a token, and shows it once.
func (p *Pages) CreateToken(c echo.Context) error {
	as := models.Principal{Name: c.FormValue("name"), Role: models.Role(c.FormValue("role")), Project: c.FormValue("project")}
	token, err := p.access.CreateToken(contextOf(c), as)
	if isRefusal(err) {
		return p.showTokens(c, refusalStatus(err), views.TokensPage{Form: postedForm(c, err)})
	}
	if err != nil {
		return err
	}
	return p.showTokens(c, http.StatusOK, views.TokensPage{Issued: views.Secret{For: as.Name, Value: token}})
}

// RevokeToken ends a token.
func (p *Pages) RevokeToken(c echo.Context) error {
	id, err := strconv.ParseInt(c.FormValue("token"), 10, 64)
	if err != nil {
		return models.Errorf(models.ErrInvalid, "the form names no token; go back and send it again")
	}
	revoked, err := p.store.DeleteToken(contextOf(c), id)
	if models.KindOf(err) == models.ErrNotFound {
		return redirectWith(c, views.TokensURL, views.RefusedNotice("that token had been revoked already"))
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.TokensURL, views.Notice{Tone: views.ToneGood, Title: "Revoked.", Text: "The token of " + revoked.Name + " no longer works."})
}

func (p *Pages) showTokens(c echo.Context, status int, page views.TokensPage) error {
	shell, err := p.shell(c, "")
	if err != nil {
		return err
	}
	if page.Tokens, err = p.store.Tokens(contextOf(c)); err != nil {
		return err
	}
	return render(c, status, views.Tokens(shell, page))
}
