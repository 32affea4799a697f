package web

import (
	"net/http"

	"referee/handlers"
	"referee/models"
)

func (s *server) convertRoutes() []route {
	pages, submitters := handlers.New(s.Service, s.Store, s.Access), people(models.PermSubmit)
	return []route{
		{http.MethodGet, "/projects/:slug/import", people(models.PermRead), pages.ImportForm},
		{http.MethodPost, "/projects/:slug/import", submitters, pages.Import},
		{http.MethodPost, "/projects/:slug/import/submit", submitters, pages.SubmitImported},
		{http.MethodGet, "/findings/:id/playwright", people(models.PermRead), pages.PlaywrightTest},
	}
}
