package web

import (
	"net/http"

	"referee/handlers"
	"referee/models"
	"referee/referee/access"
	"referee/views"
)

func adminRoutes(pages *handlers.Pages) []route {
	readers, leads := people(models.PermRead), people(models.PermManage)
	return []route{
		{http.MethodGet, "/sign-in/oidc", anyone(), pages.StartProviderSignIn},
		{http.MethodGet, access.CallbackPath, anyone(), pages.FinishProviderSignIn},
		{http.MethodGet, views.AccountURL, readers, pages.Account},
		{http.MethodPost, views.AccountURL, readers, pages.ChangePassword},

		{http.MethodGet, views.ProjectsURL, leads, pages.Projects},
		{http.MethodPost, views.ProjectsURL, leads, pages.CreateProject},
		{http.MethodPost, "/projects/:slug/archive", leads, pages.ArchiveProject},
		{http.MethodGet, views.PeopleURL, leads, pages.People},
		{http.MethodPost, views.PeopleURL, leads, pages.AddPerson},
		{http.MethodPost, views.PeopleURL + "/role", leads, pages.SetRole},
		{http.MethodPost, views.PeopleURL + "/reset", leads, pages.ResetPassword},
		{http.MethodPost, views.PeopleURL + "/remove", leads, pages.RemovePerson},
		{http.MethodGet, views.TokensURL, leads, pages.Tokens},
		{http.MethodPost, views.TokensURL, leads, pages.CreateToken},
		{http.MethodPost, views.TokensURL + "/revoke", leads, pages.RevokeToken},
	}
}
