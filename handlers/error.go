package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
	"referee/views"
)

// Error shows why a request failed, with the navigation around it for a person who is signed in.
func (p *Pages) Error(c echo.Context, problem models.Problem) error {
	shell, ok := p.shellForError(c, problem)
	if !ok {
		return render(c, problem.Status, views.ErrorPage(problem.Status, problem.Detail))
	}
	return render(c, problem.Status, views.ErrorInShell(shell, problem.Status, problem.Detail, referringPath(c)))
}

func (p *Pages) shellForError(c echo.Context, problem models.Problem) (shell views.Shell, ok bool) {
	// A picture that is missing must not use up the notice, and a database that is down cannot give a shell.
	if !strings.Contains(c.Request().Header.Get(echo.HeaderAccept), echo.MIMETextHTML) || problem.Status >= http.StatusInternalServerError {
		return shell, false
	}
	me, err := p.person(c)
	if err != nil {
		return shell, false
	}
	c.SetRequest(c.Request().WithContext(access.WithPrincipal(contextOf(c), me.Principal())))
	shell, err = p.shell(c, "")
	return shell, err == nil
}

// referringPath is the page that a request came from, or the home page.
func referringPath(c echo.Context) string {
	from := c.Request().Referer()
	if c.Request().Header.Get("Sec-Fetch-Site") == "cross-site" {
		return "/"
	}
	return localPath(strings.TrimPrefix(from, models.Origin(from)))
}
