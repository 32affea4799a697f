package web

import (
	"net/http"

	"referee/handlers"
	"referee/handlers/api"
	"referee/models"
)

func (s *server) gateRoutes() []route {
	v1, pages := api.New(s.Service, s.Store, s.PublicURL), handlers.New(s.Service, s.Store, s.Access)
	return []route{
		{http.MethodPost, "/api/v1/findings/:id/merge", tokensAndPeople(models.PermDecide), v1.MergeFinding},
		{http.MethodPost, "/api/v1/findings/:id/split", tokensAndPeople(models.PermDecide), v1.SplitFinding},
		{http.MethodGet, "/api/v1/projects/:slug/memory", tokensAndPeople(models.PermRead), v1.ListMemory},
		{http.MethodDelete, "/api/v1/projects/:slug/memory/:entry", tokensAndPeople(models.PermManage), v1.ForgetMemory},

		{http.MethodPost, "/findings/:id/merge", people(models.PermDecide), pages.Merge},
		{http.MethodPost, "/findings/:id/split", people(models.PermDecide), pages.Split},
		{http.MethodGet, "/projects/:slug/memory", people(models.PermRead), pages.Memory},
		{http.MethodPost, "/projects/:slug/memory/:entry/forget", people(models.PermManage), pages.Forget},
	}
}
