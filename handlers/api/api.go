// Package api holds the JSON endpoints. The web package has already settled that the caller may use them.
package api

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/access"
)

// API has a handler for each endpoint.
type API struct {
	service   *referee.Service
	store     *store.Store
	publicURL string
}

// New returns the endpoints. The links in their answers start with publicURL.
func New(service *referee.Service, store *store.Store, publicURL string) *API {
	return &API{service: service, store: store, publicURL: publicURL}
}

type list[Item any] struct {
	Items []Item `json:"items"`
	// Next is null on the last page.
	Next *string `json:"next"`
}

func listOf[Item any](items []Item, next string) list[Item] {
	page := list[Item]{Items: append([]Item{}, items...)}
	if next != "" {
		page.Next = &next
	}
	return page
}

func actor(c echo.Context) string { return access.PrincipalFrom(c.Request().Context()).Name }

func warn(c echo.Context, warnings []string) {
	for _, warning := range warnings {
		c.Response().Header().Add(models.WarningHeader, url.PathEscape(warning))
	}
}

// readBody ignores the Content-Type: JSON is YAML, and curl calls everything a form.
func readBody(c echo.Context) ([]byte, error) {
	body, err := io.ReadAll(c.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		return nil, models.Errorf(models.ErrInvalid, "the body broke off after %d bytes; send it again", len(body))
	}
	return body, err
}

func badField(field, format string, args ...any) error {
	return badRequest(models.Fault{Field: field, Message: fmt.Sprintf(format, args...)})
}

func badRequest(faults ...models.Fault) error {
	return &models.Error{Kind: models.ErrInvalid, Message: "the request is not valid", Faults: faults}
}
