package web

import (
	"net/http"

	"referee/handlers"
	"referee/handlers/api"
	"referee/models"
)

func (s *server) jiraRoutes() []route {
	pages, v1 := handlers.New(s.Service, s.Store, s.Access), api.New(s.Service, s.Store, s.PublicURL)
	readers, deciders, leads := people(models.PermRead), people(models.PermDecide), people(models.PermManage)
	return []route{
		{http.MethodGet, "/findings/:id/ticket", readers, pages.Ticket},
		{http.MethodPost, "/findings/:id/ticket/link", deciders, pages.LinkTicket},
		{http.MethodPost, "/findings/:id/ticket/retry", deciders, pages.RetryTicket},

		{http.MethodGet, "/projects/:slug/settings/jira", readers, pages.JiraSettings},
		{http.MethodPost, "/projects/:slug/settings/jira", leads, pages.SaveJiraSettings},

		// Its signature stands in for a token.
		{http.MethodPost, "/hooks/jira/:slug", anyone(), v1.JiraWebhook},
	}
}
