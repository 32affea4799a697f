package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/handlers/api"
	"referee/models"
)

func (s *server) agentRoutes() []route {
	v1 := api.New(s.Service, s.Store, s.PublicURL)
	return []route{
		// Each tool checks the project, and any further permission that it needs.
		{http.MethodPost, "/mcp", tokensAndPeople(models.PermRead), echo.WrapHandler(v1.MCP(s.Logger))},
	}
}
