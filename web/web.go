// Package web is the HTTP front: the route table, who may use each route, and how errors are answered.
package web

import (
	"fmt"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/handlers"
	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/access"
)

// Config is what the routes are served from.
type Config struct {
	Store   *store.Store
	Service *referee.Service
	Access  *access.Service
	// PublicURL is the origin at which users reach the server, such as https://referee.shop.example.
	PublicURL string
	// TokenRate is the number of requests a second that each token may make. Zero is no limit.
	TokenRate int
	Logger    *slog.Logger
}

type server struct {
	Config
	rates tokenRates
	pages *handlers.Pages
	turns *referee.Turns
}

func newServer(config Config) *server {
	return &server{Config: config, pages: handlers.New(config.Service, config.Store, config.Access), turns: referee.NewTurns(config.Store, config.Logger)}
}

// New returns the handler of every route.
func New(config Config) (http.Handler, error) {
	s := newServer(config)
	origins := http.NewCrossOriginProtection()
	// A proxy may pass on a Host other than the one that the browser used.
	if err := origins.AddTrustedOrigin(models.Origin(config.PublicURL)); err != nil {
		return nil, fmt.Errorf("reading the public URL: %w", err)
	}

	router := echo.New()
	router.HTTPErrorHandler = s.answerError
	router.IPExtractor = echo.ExtractIPFromXFFHeader()
	router.Use(s.logRequests, recoverPanics, s.secureHeaders, refuseCrossSite(origins))
	for _, route := range s.routes() {
		router.Add(route.method, route.path, route.handle, s.actOnce, s.guard(route.who), limitBody)
	}
	return router, nil
}
