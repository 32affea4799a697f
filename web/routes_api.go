package web

import (
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"referee/handlers/api"
	"referee/models"
)

// apiRoutes are those for programs.
func (s *server) apiRoutes() []route {
	v1 := api.New(s.Service, s.Store, s.PublicURL)
	return []route{
		{http.MethodPut, "/api/v1/projects/:slug", tokensAndPeople(models.PermManage), v1.PutProject},
		{http.MethodGet, "/api/v1/projects/:slug", tokensAndPeople(models.PermRead), v1.GetProject},
		{http.MethodGet, "/api/v1/projects/:slug/rules", tokensAndPeople(models.PermRead), v1.ListRules},
		{http.MethodPost, "/api/v1/projects/:slug/findings", tokensAndPeople(models.PermSubmit), v1.SubmitFinding},
		{http.MethodPost, "/api/v1/projects/:slug/import/playwright", tokensAndPeople(models.PermSubmit), v1.SubmitPlaywright},
		{http.MethodPost, "/api/v1/projects/:slug/reviews", tokensAndPeople(models.PermSubmit), v1.SubmitReview},
		{http.MethodGet, "/api/v1/projects/:slug/findings", tokensAndPeople(models.PermRead), v1.ListFindings},
		{http.MethodGet, "/api/v1/findings/:id", tokensAndPeople(models.PermRead), v1.GetFinding},
		{http.MethodGet, "/api/v1/findings/:id/runs", tokensAndPeople(models.PermRead), v1.ListRuns},
		{http.MethodPost, "/api/v1/findings/:id/replay", tokensAndPeople(models.PermReplay), v1.ReplayFinding},
		{http.MethodPost, "/api/v1/findings/:id/decision", tokensAndPeople(models.PermDecide), v1.Decide},
		{http.MethodDelete, "/api/v1/findings/:id/decision", tokensAndPeople(models.PermDecide), v1.UndoDecision},

		{http.MethodPost, "/api/v1/projects/:slug/deploys", tokensAndPeople(models.PermReplay), v1.ReportDeploy},
		{http.MethodGet, "/api/v1/projects/:slug/report", tokensAndPeople(models.PermRead), v1.GetReport},
		{http.MethodGet, "/api/v1/projects/:slug/alerts", tokensAndPeople(models.PermRead), v1.ListAlerts},
		{http.MethodPost, "/api/v1/projects/:slug/alerts/:alert/acknowledge", tokensAndPeople(models.PermDecide), v1.AcknowledgeAlert},

		{http.MethodPost, "/api/v1/findings/:id/merge", tokensAndPeople(models.PermDecide), v1.MergeFinding},
		{http.MethodPost, "/api/v1/findings/:id/split", tokensAndPeople(models.PermDecide), v1.SplitFinding},
		{http.MethodGet, "/api/v1/projects/:slug/memory", tokensAndPeople(models.PermRead), v1.ListMemory},
		{http.MethodDelete, "/api/v1/projects/:slug/memory/:entry", tokensAndPeople(models.PermManage), v1.ForgetMemory},

		{http.MethodPost, "/api/v1/findings/:id/promote", tokensAndPeople(models.PermManage), v1.Promote},
		{http.MethodGet, "/api/v1/projects/:slug/outage", tokensAndPeople(models.PermRead), v1.GetOutage},
		{http.MethodPost, "/api/v1/projects/:slug/accounts/resume", tokensAndPeople(models.PermManage), v1.ResumeAccount},
		{http.MethodGet, "/api/v1/projects/:slug/export", tokensAndPeople(models.PermRead), v1.Export},
		{http.MethodGet, "/api/v1/projects/:slug/samples", tokensAndPeople(models.PermRead), v1.ListSamples},
		{http.MethodPost, "/api/v1/projects/:slug/samples", tokensAndPeople(models.PermManage), v1.DrawSample},

		{http.MethodPost, "/api/v1/projects/:slug/scans", tokensAndPeople(models.PermSubmit), v1.RequestScan},
		{http.MethodGet, "/api/v1/projects/:slug/scans", tokensAndPeople(models.PermRead), v1.ListScans},

		// Their signatures stand in for a token.
		{http.MethodPost, "/hooks/jira/:slug", anyone(), v1.JiraWebhook},
		{http.MethodPost, "/hooks/tracker/:slug", anyone(), v1.TrackerWebhook},

		// Each tool checks the project, and any further permission that it needs.
		{http.MethodPost, "/mcp", tokensAndPeople(models.PermRead), echo.WrapHandler(v1.MCP(s.Logger))},
		{http.MethodGet, "/api/v1/openapi.json", anyone(), s.openAPI(v1)},
		{http.MethodGet, "/metrics", tokensAndPeople(models.PermRead), v1.Metrics},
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
