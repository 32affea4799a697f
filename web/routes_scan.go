package web

import (
	"net/http"

	"referee/handlers"
	"referee/handlers/api"
	"referee/models"
)

func (s *server) scanRoutes() []route {
	v1, pages := api.New(s.Service, s.Store, s.PublicURL), handlers.New(s.Service, s.Store, s.Access)
	return []route{
		{http.MethodPost, "/api/v1/projects/:slug/scans", tokensAndPeople(models.PermSubmit), v1.RequestScan},
		{http.MethodGet, "/api/v1/projects/:slug/scans", tokensAndPeople(models.PermRead), v1.ListScans},
		{http.MethodPost, "/projects/:slug/scans", people(models.PermSubmit), pages.RequestScan},
		{http.MethodGet, "/projects/:slug/scans", people(models.PermRead), pages.Scans},
	}
}
