package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/handlers"
	"referee/models"
	"referee/static"
)

func pageRoutes(pages *handlers.Pages) []route {
	readers, deciders := people(models.PermRead), people(models.PermDecide)
	submitters, leads := people(models.PermSubmit), people(models.PermManage)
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
		{http.MethodGet, "/findings/:id/project", readers, pages.ReplayProject},
		{http.MethodPost, "/findings/:id/replay", people(models.PermReplay), pages.ReplayAgain},
		{http.MethodPost, "/projects/:slug/decision", deciders, pages.DecideSelected},
		{http.MethodPost, "/projects/:slug/undo", deciders, pages.Undo},

		{http.MethodGet, "/projects/:slug/alerts", readers, pages.Alerts},
		{http.MethodPost, "/projects/:slug/alerts/:alert/acknowledge", deciders, pages.Acknowledge},
		{http.MethodPost, "/projects/:slug/accounts/resume", leads, pages.ResumeAccount},

		{http.MethodPost, "/findings/:id/merge", deciders, pages.Merge},
		{http.MethodPost, "/findings/:id/split", deciders, pages.Split},
		{http.MethodGet, "/projects/:slug/memory", readers, pages.Memory},
		{http.MethodPost, "/projects/:slug/memory/:entry/forget", leads, pages.Forget},

		{http.MethodPost, "/findings/:id/promote", leads, pages.Promote},
		{http.MethodGet, "/projects/:slug/samples", readers, pages.Samples},
		{http.MethodPost, "/projects/:slug/samples", leads, pages.DrawSample},

		{http.MethodGet, "/projects/:slug/first-steps", readers, pages.FirstSteps},
		{http.MethodPost, "/projects/:slug/site-check", leads, pages.CheckSite},
		{http.MethodGet, "/projects/:slug/site-check", readers, pages.SiteScreenshot},

		{http.MethodPost, "/projects/:slug/scans", submitters, pages.RequestScan},
		{http.MethodGet, "/projects/:slug/scans", readers, pages.Scans},

		{http.MethodGet, "/projects/:slug/import", readers, pages.ImportForm},
		{http.MethodPost, "/projects/:slug/import", submitters, pages.Import},
		{http.MethodPost, "/projects/:slug/import/submit", submitters, pages.SubmitImported},
		{http.MethodGet, "/findings/:id/playwright", readers, pages.PlaywrightTest},

		{http.MethodGet, "/findings/:id/ticket", readers, pages.Ticket},
		{http.MethodPost, "/findings/:id/ticket/link", deciders, pages.LinkTicket},
		{http.MethodPost, "/findings/:id/ticket/retry", deciders, pages.RetryTicket},
		{http.MethodPost, "/findings/:id/ticket/close", deciders, pages.CloseTicket},
	}
}
