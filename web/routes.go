package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// route is a row of the route table. In a path, :slug is always a project and :id always a finding: the guard
// keeps each principal to its own projects by them.
type route struct {
	method string
	path   string
	who    audience
	handle echo.HandlerFunc
}

// audience is who may use a route. The zero audience is nobody.
type audience struct {
	public     bool
	permission models.Permission
	// tokens are refused by pages, which show what lies beyond a single project.
	tokens bool
}

// anyone needs no sign-in.
func anyone() audience { return audience{public: true} }

// people are those who are signed in and have the permission.
func people(permission models.Permission) audience { return audience{permission: permission} }

// tokensAndPeople are the tokens that have the permission, as well as the people.
func tokensAndPeople(permission models.Permission) audience {
	return audience{permission: permission, tokens: true}
}

func (s *server) routes() []route {
	return slices.Concat(s.healthRoutes(), s.evidenceRoutes(), s.apiRoutes(), pageRoutes(s.pages), tuningRoutes(s.pages), adminRoutes(s.pages))
}
