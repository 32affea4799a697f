package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
)

// guard lets only the audience through, with the principal in the request's context.
func (s *server) guard(who audience) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		if who.public {
			return next
		}
		return func(c echo.Context) error {
			principal, err := s.identify(c.Request(), who)
			if models.KindOf(err) == models.ErrUnauthorized && !who.tokens {
				return limitBody(s.askToSignIn)(c)
			}
			if err != nil {
				return err
			}
			ctx := access.WithPrincipal(c.Request().Context(), principal)
			c.SetRequest(c.Request().WithContext(ctx))
			if token, ok := bearerToken(c.Request()); ok && who.tokens {
				if err := s.rates.take(token, s.TokenRate); err != nil {
					return err
				}
			}
			if err := checkRole(principal, who.permission); err != nil {
				return err
			}
			if err := s.checkProject(ctx, c, principal); err != nil {
				return err
			}
			return next(c)
		}
	}
}

func (s *server) identify(request *http.Request, who audience) (models.Principal, error) {
	if token, ok := bearerToken(request); ok && who.tokens {
		return s.Access.ByToken(request.Context(), token)
	}
	if cookie, err := request.Cookie(access.CookieName); err == nil {
		return s.Access.BySession(request.Context(), cookie.Value)
	}
	return models.Principal{}, models.Errorf(models.ErrUnauthorized,
		"sign in, or send the header Authorization: Bearer TOKEN; `referee token create` makes a token")
}

func bearerToken(request *http.Request) (string, bool) {
	scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

func checkRole(principal models.Principal, permission models.Permission) error {
	if principal.May(permission) {
		return nil
	}
	var roles []string
	for _, role := range permission.Roles() {
		roles = append(roles, string(role))
	}
	return models.Errorf(models.ErrForbidden, "the role %s may not %s; that takes the role %s", principal.Role, permission, strings.Join(roles, " or "))
}

// checkProject answers in the same words whether or not what lies beyond the principal's project exists.
func (s *server) checkProject(ctx context.Context, c echo.Context, principal models.Principal) error {
	if slug := c.Param("slug"); slug != "" {
		if !principal.Sees(slug) {
			return models.Errorf(models.ErrForbidden, "the token is good only for the project %s", principal.Project)
		}
		// Only a PUT creates a project. For the rest, a name that none could have is one more that is not there.
		if models.CheckSlug(slug) != nil && c.Request().Method != http.MethodPut {
			return models.Errorf(models.ErrNotFound, "there is no project %q", slug)
		}
	}
	if c.Param("id") == "" {
		return nil
	}
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	slug, err := s.Store.ProjectOfFinding(ctx, id)
	if models.KindOf(err) == models.ErrNotFound || err == nil && !principal.Sees(slug) {
		return models.Errorf(models.ErrNotFound, "there is no finding %d", id)
	}
	return err
}

func (s *server) askToSignIn(c echo.Context) error {
	request := c.Request()
	// A script asked for a part of a page, where the sign-in form does not belong. The whole page will lead there.
	if request.Header.Get("HX-Request") != "" {
		c.Response().Header().Set("HX-Refresh", "true")
		return c.NoContent(http.StatusUnauthorized)
	}
	if _, marked := markedForm(request); marked && c.Path() != "/sign-out" {
		return s.pages.HoldForm(c)
	}
	target := "/sign-in"
	if request.Method == http.MethodGet && request.URL.RequestURI() != "/" {
		target += "?" + url.Values{"next": {request.URL.RequestURI()}}.Encode()
	}
	return c.Redirect(http.StatusSeeOther, target)
}
