package web

import (
	"net/http"

	"referee/handlers/api"
	"referee/models"
)

func (s *server) apiRoutes() []route {
	v1 := api.New(s.Service, s.Store, s.PublicURL)
	return []route{
		{http.MethodPut, "/api/v1/projects/:slug", tokensAndPeople(models.PermManage), v1.PutProject},
		{http.MethodGet, "/api/v1/projects/:slug", tokensAndPeople(models.PermRead), v1.GetProject},
		{http.MethodGet, "/api/v1/projects/:slug/rules", tokensAndPeople(models.PermRead), v1.ListRules},
		{http.MethodPost, "/api/v1/projects/:slug/findings", tokensAndPeople(models.PermSubmit), v1.SubmitFinding},
		{http.MethodPost, "/api/v1/projects/:slug/reviews", tokensAndPeople(models.PermSubmit), v1.SubmitReview},
		{http.MethodGet, "/api/v1/projects/:slug/findings", tokensAndPeople(models.PermRead), v1.ListFindings},
		{http.MethodGet, "/api/v1/findings/:id", tokensAndPeople(models.PermRead), v1.GetFinding},
		{http.MethodPost, "/api/v1/findings/:id/replay", tokensAndPeople(models.PermReplay), v1.ReplayFinding},
		{http.MethodPost, "/api/v1/findings/:id/decision", tokensAndPeople(models.PermDecide), v1.Decide},
		{http.MethodDelete, "/api/v1/findings/:id/decision", tokensAndPeople(models.PermDecide), v1.UndoDecision},
	}
}
