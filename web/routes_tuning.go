package web

import (
	"net/http"

	"referee/handlers"
	"referee/models"
)

func tuningRoutes(pages *handlers.Pages) []route {
	readers, leads := people(models.PermRead), people(models.PermManage)
	return []route{
		{http.MethodGet, "/projects/:slug/settings", readers, pages.Settings},
		{http.MethodPost, "/projects/:slug/settings", leads, pages.SaveRouting},
		{http.MethodGet, "/projects/:slug/settings/site", readers, pages.SiteSettings},
		{http.MethodPost, "/projects/:slug/settings/site", leads, pages.SaveSite},
		{http.MethodGet, "/projects/:slug/settings/environments", readers, pages.EnvironmentSettings},
		{http.MethodPost, "/projects/:slug/settings/environments", leads, pages.SaveEnvironments},
		{http.MethodGet, "/projects/:slug/settings/observations", readers, pages.ObservationSettings},
		{http.MethodPost, "/projects/:slug/settings/observations", leads, pages.SaveObservations},
		{http.MethodGet, "/projects/:slug/settings/review", readers, pages.ReviewSettings},
		{http.MethodPost, "/projects/:slug/settings/review", leads, pages.SaveReview},
		{http.MethodGet, "/projects/:slug/settings/scan", readers, pages.ScanSettings},
		{http.MethodPost, "/projects/:slug/settings/scan", leads, pages.SaveScan},
		{http.MethodGet, "/projects/:slug/settings/alerts", readers, pages.AlertSettings},
		{http.MethodPost, "/projects/:slug/settings/alerts", leads, pages.SaveAlertSettings},
		{http.MethodPost, "/projects/:slug/settings/alerts/test", leads, pages.SendTest},
		{http.MethodGet, "/projects/:slug/settings/jira", readers, pages.JiraSettings},
		{http.MethodPost, "/projects/:slug/settings/jira", leads, pages.SaveJiraSettings},
		{http.MethodGet, "/projects/:slug/settings/tracker", readers, pages.TrackerSettings},
		{http.MethodPost, "/projects/:slug/settings/tracker", leads, pages.SaveTrackerSettings},
		{http.MethodGet, "/projects/:slug/settings/file", readers, pages.FileSettings},
		{http.MethodPost, "/projects/:slug/settings/file", leads, pages.SaveFile},
		{http.MethodGet, "/projects/:slug/settings/download", readers, pages.DownloadProject},
		{http.MethodGet, "/projects/:slug/settings/history", readers, pages.SettingsHistory},
		{http.MethodGet, "/projects/:slug/settings/roll-back", readers, pages.RollBackForm},
		{http.MethodPost, "/projects/:slug/settings/roll-back", leads, pages.RollBack},

		{http.MethodGet, "/projects/:slug/rules", readers, pages.Rules},
		{http.MethodGet, "/projects/:slug/rules/edit", readers, pages.RuleForm},
		{http.MethodPost, "/projects/:slug/rules/edit", leads, pages.SaveRule},
		{http.MethodPost, "/projects/:slug/rules/switch", leads, pages.SwitchRule},
		{http.MethodGet, "/projects/:slug/insights", readers, pages.Insights},
	}
}
