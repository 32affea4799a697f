// Package webtest runs the real router, use cases and database for a test, on a loopback port.
package webtest

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/access"
	"referee/referee/evidence"
	"referee/web"
)

// Server is a running server with an empty database. It ends with the test.
type Server struct {
	URL         string
	DatabaseURL string
	Store       *store.Store
	Service     *referee.Service
	Access      *access.Service
}

// Start runs a server whose workers use the replayer. With none, findings stay pending.
func Start(t testing.TB, replayer referee.Replayer) *Server {
	t.Helper()
	return StartWithProvider(t, replayer, access.ProviderConfig{})
}

// StartWithProvider is Start for a server that also signs people in through an identity provider.
func StartWithProvider(t testing.TB, replayer referee.Replayer, provider access.ProviderConfig) *Server {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	s := &Server{URL: "http://" + front.Listener.Addr().String(), DatabaseURL: storetest.URL(t)}
	var err error
	s.Store, err = store.Open(t.Context(), s.DatabaseURL)
	check(t, err)
	t.Cleanup(func() { s.Store.Close() })
	s.Access = access.New(s.Store).WithProvider(provider, s.URL)
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))

	config := referee.Config{Store: s.Store, PublicURL: s.URL, Logger: logger}
	if replayer != nil {
		config.Replayer, config.Workers = replayer, 2
	}
	config.Evidence, err = evidence.NewFolder(t.TempDir())
	check(t, err)
	config.Key, err = referee.LoadKey(t.TempDir(), "")
	check(t, err)
	s.Service, err = referee.New(config)
	check(t, err)
	front.Config.Handler, err = web.New(web.Config{Store: s.Store, Service: s.Service, Access: s.Access, PublicURL: s.URL, Logger: logger})
	check(t, err)

	worked := make(chan error)
	go func() { worked <- s.Service.Work(t.Context()) }()
	front.Start()
	t.Cleanup(func() {
		// A browser may hold a stream open, which Close would wait for.
		front.CloseClientConnections()
		front.Close()
		if err := <-worked; err != nil && !errors.Is(err, context.Canceled) {
			t.Errorf("the workers failed: %v", err)
		}
	})
	return s
}

// Apply stores a project file.
func (s *Server) Apply(t testing.TB, slug, file string) {
	t.Helper()
	_, err := s.Service.ApplyProjectFile(t.Context(), slug, []byte(file), "test")
	check(t, err)
}

// Judged submits a bundle, and waits for its verdict.
func (s *Server) Judged(t testing.TB, slug, bundle string) models.Finding {
	t.Helper()
	finding, err := s.Service.Submit(t.Context(), referee.Report{Project: slug, Body: []byte(bundle), Actor: "test"})
	check(t, err)
	finding, err = s.Service.AwaitVerdict(t.Context(), finding.ID, 5*time.Minute)
	check(t, err)
	if finding.Replaying {
		t.Fatalf("finding %d got no verdict: %+v", finding.ID, finding.Verdict)
	}
	return finding
}

// SignInURL returns a link that signs a browser in as a new person, who is named after the role.
func (s *Server) SignInURL(t testing.TB, role models.Role) string {
	t.Helper()
	link, err := s.Access.SignInLink(t.Context(), models.User{Email: rand.Text() + "@shop.example", Name: string(role), Role: role})
	check(t, err)
	return s.URL + link
}

// Nobody returns a client with no credentials.
func (s *Server) Nobody() Client { return Client{url: s.URL, header: http.Header{}} }

// Person returns a client that is signed in as a new person, who is named after the role.
func (s *Server) Person(t testing.TB, role models.Role) Client {
	t.Helper()
	_, key, _ := strings.Cut(s.SignInURL(t, role), "?key=")
	session, err := s.Access.UseSignInLink(t.Context(), key)
	check(t, err)
	return s.Nobody().With("Cookie", access.CookieName+"="+session.Secret)
}

// Token returns a client with a new token, which is named after the role. An empty project means all.
func (s *Server) Token(t testing.TB, role models.Role, project string) Client {
	t.Helper()
	token, err := s.Access.CreateToken(t.Context(), models.Principal{Name: string(role), Role: role, Project: project})
	check(t, err)
	return s.Nobody().With("Authorization", "Bearer "+token)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
