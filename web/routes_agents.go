package web

import (
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"referee/handlers/api"
	"referee/models"
)

func (s *server) agentRoutes() []route {
	v1 := api.New(s.Service, s.Store, s.PublicURL)
	return []route{
		// Each tool checks the project, and any further permission that it needs.
		{http.MethodPost, "/mcp", tokensAndPeople(models.PermRead), echo.WrapHandler(v1.MCP(s.Logger))},
		{http.MethodGet, "/api/v1/openapi.json", anyone(), s.openAPI(v1)},
	}
}

// openAPI describes the table on the first request, when that is complete.
func (s *server) openAPI(v1 *api.API) echo.HandlerFunc {
	describe := sync.OnceValues(func() ([]byte, error) {
		var routes []api.Route
		for _, row := range s.routes() {
			if strings.HasPrefix(row.path, "/api/v1/") || row.path == "/metrics" {
				routes = append(routes, api.Route{Method: row.method, Path: row.path, Permission: row.who.permission})
			}
		}
		return v1.OpenAPI(routes)
	})
	return func(c echo.Context) error {
		document, err := describe()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, document)
	}
}
