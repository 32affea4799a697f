package web

import (
	"net/http"

	"referee/handlers"
	"referee/handlers/api"
	"referee/models"
)

// gradingRoutes are those by which people check on the referee and correct it.
func (s *server) gradingRoutes() []route {
	v1, pages := api.New(s.Service, s.Store, s.PublicURL), handlers.New(s.Service, s.Store, s.Access)
	return []route{
		{http.MethodPost, "/api/v1/findings/:id/promote", tokensAndPeople(models.PermManage), v1.Promote},
		{http.MethodGet, "/api/v1/projects/:slug/outage", tokensAndPeople(models.PermRead), v1.GetOutage},
		{http.MethodGet, "/api/v1/projects/:slug/export", tokensAndPeople(models.PermRead), v1.Export},
		{http.MethodGet, "/api/v1/projects/:slug/samples", tokensAndPeople(models.PermRead), v1.ListSamples},
		{http.MethodPost, "/api/v1/projects/:slug/samples", tokensAndPeople(models.PermManage), v1.DrawSample},

		{http.MethodPost, "/findings/:id/promote", people(models.PermManage), pages.Promote},
		{http.MethodGet, "/projects/:slug/samples", people(models.PermRead), pages.Samples},
		{http.MethodPost, "/projects/:slug/samples", people(models.PermManage), pages.DrawSample},
	}
}
