package web

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
)

const readyTimeout = 3 * time.Second

func (s *server) healthRoutes() []route {
	return []route{
		{http.MethodGet, "/healthz", anyone(), alive},
		{http.MethodGet, "/readyz", anyone(), s.ready},
	}
}

func alive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

func (s *server) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		s.Logger.Error("the database does not answer", "error", err)
		return writeProblem(c, describe(models.Errorf(models.ErrUnavailable, "the database does not answer")))
	}
	return alive(c)
}
