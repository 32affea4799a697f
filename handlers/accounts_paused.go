package handlers

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"referee/views"
)

// ResumeAccount has a paused account tried again, and leads back to the page that showed its banner.
func (p *Pages) ResumeAccount(c echo.Context) error {
	slug, account := c.Param("slug"), c.FormValue("account")
	if err := p.service.ResumeAccount(contextOf(c), slug, account); err != nil {
		return err
	}
	notice := views.Notice{
		Tone: views.ToneInfo, Title: "Trying " + cmp.Or(account, "each paused account") + " again.", Text: "If the site still refuses its login, it is paused again.",
	}
	return redirectWith(c, localPath(cmp.Or(c.FormValue("return"), views.ProjectURL(slug, "pending"))), notice)
}
