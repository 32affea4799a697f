package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/models/store"
)

// answerError is the one place where errors become responses: problem documents for programs, pages for people.
func (s *server) answerError(err error, c echo.Context) {
	request := c.Request()
	if store.IsDown(err) {
		down := &models.Error{Kind: models.ErrUnavailable, Message: "the database does not answer; try again", RetryAfter: 5 * time.Second}
		err = fmt.Errorf("%w: %w", down, err)
	}
	problem := describe(err)
	if problem.Status == http.StatusInternalServerError {
		s.Logger.Error("a request failed", "method", request.Method, "path", request.URL.Path, "error", err)
	} else if known, ok := errors.AsType[*models.Error](err); ok && known.Error() != err.Error() {
		// The user gets the message alone, and whoever runs the server needs the cause.
		s.Logger.Warn("a request was refused", "method", request.Method, "path", request.URL.Path, "error", err)
	}
	if c.Response().Committed {
		return
	}
	header := c.Response().Header()
	if problem.Status == http.StatusUnauthorized {
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	if known, ok := errors.AsType[*models.Error](err); ok && known.RetryAfter > 0 {
		header.Set(echo.HeaderRetryAfter, known.RetrySeconds())
	}

	write := s.pages.Error
	if _, hasToken := bearerToken(request); hasToken || isForPrograms(request.URL.Path) {
		write = writeProblem
	}
	if err := write(c, problem); err != nil {
		s.Logger.Debug("an error could not be answered", "error", err)
	}
}

func isForPrograms(path string) bool {
	return strings.HasPrefix(path, "/api/") || path == "/mcp" || path == "/metrics"
}

// describe says as much of an error as is fit for users.
func describe(err error) models.Problem {
	if known, ok := errors.AsType[*models.Error](err); ok {
		return newProblem(statusOf(known.Kind), known.Error(), known.Faults...)
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d MiB; send less", tooLarge.Limit>>20))
	}
	switch routing, ok := errors.AsType[*echo.HTTPError](err); {
	case ok && routing.Code == http.StatusNotFound:
		return newProblem(routing.Code, "there is nothing at this address")
	case ok && routing.Code == http.StatusMethodNotAllowed:
		return newProblem(routing.Code, "this address does not take that method; the Allow header lists those that it takes")
	case ok && routing.Code < http.StatusInternalServerError:
		return newProblem(routing.Code, "the request cannot be read")
	case errors.Is(err, context.Canceled):
		return newProblem(http.StatusServiceUnavailable, "the request was cut short; try again")
	}
	return newProblem(http.StatusInternalServerError, "something went wrong on the server; its log has the cause")
}

func statusOf(kind models.ErrorKind) int {
	switch kind {
	case models.ErrInvalid:
		return http.StatusUnprocessableEntity
	case models.ErrNotFound:
		return http.StatusNotFound
	case models.ErrConflict:
		return http.StatusConflict
	case models.ErrUnauthorized:
		return http.StatusUnauthorized
	case models.ErrForbidden:
		return http.StatusForbidden
	case models.ErrRateLimited:
		return http.StatusTooManyRequests
	case models.ErrUnavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func newProblem(status int, detail string, faults ...models.Fault) models.Problem {
	return models.Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail, Errors: faults}
}

func writeProblem(c echo.Context, problem models.Problem) error {
	c.Response().Header().Set(echo.HeaderContentType, "application/problem+json")
	return c.JSON(problem.Status, problem)
}
