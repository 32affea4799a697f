package web

import (
	"net/http"

	"referee/handlers"
	"referee/handlers/api"
	"referee/models"
)

// checkingRoutes are those of deploys and alerts.
func (s *server) checkingRoutes() []route {
	v1, pages := api.New(s.Service, s.Store, s.PublicURL), handlers.New(s.Service, s.Store, s.Access)
	return []route{
		{http.MethodPost, "/api/v1/projects/:slug/deploys", tokensAndPeople(models.PermReplay), v1.ReportDeploy},
		{http.MethodGet, "/api/v1/projects/:slug/alerts", tokensAndPeople(models.PermRead), v1.ListAlerts},
		{http.MethodPost, "/api/v1/projects/:slug/alerts/:alert/acknowledge", tokensAndPeople(models.PermDecide), v1.AcknowledgeAlert},

		{http.MethodGet, "/projects/:slug/alerts", people(models.PermRead), pages.Alerts},
		{http.MethodPost, "/projects/:slug/alerts/:alert/acknowledge", people(models.PermDecide), pages.Acknowledge},
		{http.MethodGet, "/projects/:slug/settings/alerts", people(models.PermRead), pages.AlertSettings},
		{http.MethodPost, "/projects/:slug/settings/alerts", people(models.PermManage), pages.SaveAlertSettings},
		{http.MethodPost, "/projects/:slug/settings/alerts/test", people(models.PermManage), pages.SendTest},
	}
}
