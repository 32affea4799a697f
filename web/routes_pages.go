package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/handlers"
	"referee/models"
	"referee/static"
)

func (s *server) pageRoutes() []route {
	pages := handlers.New(s.Service, s.Store, s.Access)
	readers, deciders := people(models.PermRead), people(models.PermDecide)
	return []route{
		{http.MethodGet, static.Prefix + "*", anyone(), echo.WrapHandler(static.Handler())},

		{http.MethodGet, "/sign-in", anyone(), pages.SignInForm},
		{http.MethodPost, "/sign-in", anyone(), pages.SignIn},
		{http.MethodGet, "/sign-in/link", anyone(), pages.SignInByLink},
		{http.MethodPost, "/sign-out", readers, pages.SignOut},
		{http.MethodGet, "/first-lead", anyone(), pages.FirstLeadForm},
		{http.MethodPost, "/first-lead", anyone(), pages.CreateFirstLead},

		{http.MethodGet, "/", readers, pages.Home},
		{http.MethodGet, "/projects/:slug", readers, pages.Home},
		{http.MethodGet, "/projects/:slug/queue", readers, pages.Findings(models.StateQueued)},
		{http.MethodGet, "/projects/:slug/suspects", readers, pages.Findings(models.StateSuspect)},
		{http.MethodGet, "/projects/:slug/filed", readers, pages.Findings(models.StateFiled)},
		{http.MethodGet, "/projects/:slug/pending", readers, pages.Findings(models.StatePending)},
		{http.MethodGet, "/projects/:slug/rejected", readers, pages.Findings(models.StateRejected)},
		{http.MethodGet, "/projects/:slug/dismissed", readers, pages.Findings(models.StateDismissed)},
		{http.MethodGet, "/projects/:slug/fixed", readers, pages.Findings(models.StateFixed)},

		{http.MethodGet, "/findings/:id", readers, pages.Finding},
		{http.MethodPost, "/findings/:id/decision", deciders, pages.Decide},
		{http.MethodGet, "/findings/:id/bundle", readers, pages.Bundle},
		{http.MethodPost, "/findings/:id/replay", people(models.PermReplay), pages.ReplayAgain},
		{http.MethodPost, "/projects/:slug/decision", deciders, pages.DecideSelected},
		{http.MethodPost, "/projects/:slug/undo", deciders, pages.Undo},
	}
}
