package web

import (
	"net/http"

	"referee/handlers/api"
	"referee/models"
)

func (s *server) checkingRoutes() []route {
	v1 := api.New(s.Service, s.Store, s.PublicURL)
	return []route{
		{http.MethodPost, "/api/v1/projects/:slug/deploys", tokensAndPeople(models.PermReplay), v1.ReportDeploy},
	}
}
