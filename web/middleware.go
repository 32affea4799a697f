package web

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
)

const maxBodyBytes = 1 << 20

// largerBodies has the limits of the routes that take a trace.
var largerBodies = map[string]int64{
	"/projects/:slug/import": models.LargestRecording, "/api/v1/projects/:slug/import/playwright": models.LargestRecording,
}

// contentSecurityPolicy allows no inline script or style, so markup that slipped through could do nothing.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// logRequests leaves out the query, the headers and the body, where the secrets travel.
func (s *server) logRequests(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		request, status := c.Request(), c.Response().Status
		// Probes and open pages read all day long.
		level := slog.LevelInfo
		if request.Method == http.MethodGet && status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		s.Logger.Log(request.Context(), level, "request", "method", request.Method, "path", request.URL.Path, "status", status,
			"ms", time.Since(started).Milliseconds(), "by", access.PrincipalFrom(request.Context()).Name, "from", c.RealIP())
		return nil
	}
}

func recoverPanics(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}

func (s *server) secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	behindTLS := strings.HasPrefix(s.PublicURL, "https://")
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, contentSecurityPolicy)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderReferrerPolicy, "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set(echo.HeaderCacheControl, "no-store")
		if behindTLS {
			header.Set(echo.HeaderStrictTransportSecurity, "max-age=31536000")
			// Cookies are marked Secure by the request's scheme, which not every proxy passes on.
			c.Request().Header.Set(echo.HeaderXForwardedProto, "https")
		}
		return next(c)
	}
}

func refuseCrossSite(origins *http.CrossOriginProtection) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if origins.Check(c.Request()) != nil {
				return models.Errorf(models.ErrForbidden, "this request came from another site, so nothing was changed")
			}
			return next(c)
		}
	}
}

func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request, limit := c.Request(), cmp.Or(largerBodies[c.Path()], maxBodyBytes)
		if request.ContentLength > limit {
			return &http.MaxBytesError{Limit: limit}
		}
		request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, limit)
		return next(c)
	}
}
