package handlers

import (
	"fmt"
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// Bundle downloads a finding's bundle, under the name that its command expects.
func (p *Pages) Bundle(c echo.Context) error {
	content, err := p.ticketIn(c)
	if err != nil {
		return err
	}
	return download(c, content.BundleName, echo.MIMEApplicationJSON, fmt.Appendln(nil, content.Bundle))
}

// ReplayProject downloads as much of the project as a finding's command needs, with variables for its secrets.
func (p *Pages) ReplayProject(c echo.Context) error {
	content, err := p.ticketIn(c)
	if err != nil {
		return err
	}
	if content.ProjectName == "" {
		return models.Errorf(models.ErrNotFound, "this finding needs no project file")
	}
	return download(c, content.ProjectName, "application/yaml", []byte(content.Project))
}

func (p *Pages) ticketIn(c echo.Context) (models.TicketContent, error) {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return models.TicketContent{}, err
	}
	return p.service.Ticket(contextOf(c), id)
}

func download(c echo.Context, name, mediaType string, content []byte) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return c.Blob(http.StatusOK, mediaType, content)
}
