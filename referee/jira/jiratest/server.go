// Package jiratest is a fake Jira for tests, on real HTTP over loopback, in the dialects of Cloud and Data Center.
// It is as strict as Jira is known to be, and fails on request.
package jiratest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"referee/models"
)

// Dialect is the product that is imitated.
type Dialect string

// The dialects.
const (
	Cloud      Dialect = "cloud"
	DataCenter Dialect = "datacenter"
)

const (
	// Project is the key of the one project.
	Project    = "SHOP"
	email      = "qa@shop.example"
	timeLayout = "2006-01-02T15:04:05.000-0700"
)

// Site is what differs from one Jira to the next. Its zero value is a site on which everything works.
type Site struct {
	// Now is the clock, and SearchLag is how far the search trails it.
	Now       func() time.Time
	SearchLag time.Duration
	// Token is the one that is accepted.
	Token string
	// Anonymous serves a caller with another token as a stranger instead of refusing it, and Silent does not say so.
	Anonymous, Silent bool
	// LockedOut asks for a CAPTCHA.
	LockedOut bool
	// NoPriority and NoLabels take a field off the create screen. RequiredTeam adds one, which takes Web or Apps.
	NoPriority, NoLabels, RequiredTeam bool
	// UploadLimit is the limit that is announced. ProxyLimit, if set, is a lower one that is not.
	UploadLimit, ProxyLimit int
	NoAttachments           bool
	// NoReopen leaves closed issues without a transition. KeepsResolution does not clear it on reopening.
	NoReopen, KeepsResolution bool
	// NoCommentsWhenClosed refuses comments on closed issues.
	NoCommentsWhenClosed bool
	// HidesIssues puts new issues under a security level that the account cannot see.
	HidesIssues bool
	// Denied is a permission that the account lacks.
	Denied string
	// Apps adds the optional fields Account, Region and Sprint, whose values are not shaped as Jira's own.
	Apps bool
	// German is the account's language, in which the issue types are named unless English is forced.
	German bool
	// NarrowToken has too few scopes.
	NarrowToken bool
}

// Server is a running fake. It ends with its test.
type Server struct {
	URL string

	t       testing.TB
	dialect Dialect
	prefix  string
	spec    *openapi3.T

	mu       sync.Mutex
	site     Site
	issues   []*Issue
	faults   map[Operation][]Fault
	hooks    map[Operation]func(done bool)
	late     []func()
	requests map[Operation]int
}

// New starts a fake. That of Data Center lives below a path, as many do.
func New(t testing.TB, dialect Dialect) *Server {
	t.Helper()
	s := &Server{
		t: t, dialect: dialect, site: Site{Now: time.Now, Token: "jira-token-7f3a", UploadLimit: 10 << 20},
		faults: map[Operation][]Fault{}, hooks: map[Operation]func(bool){}, requests: map[Operation]int{},
	}
	if dialect == Cloud {
		s.spec = loadSpec(t)
	} else {
		s.prefix = "/jira"
	}
	server := httptest.NewServer(s.routes())
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + s.prefix
	return s
}

// Settings are those of a project that files here.
func (s *Server) Settings() models.Jira {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := models.Jira{URL: s.URL, Project: Project, IssueType: "Bug", Token: s.site.Token, WebhookSecret: "hook-secret-91c2"}
	if s.dialect == Cloud {
		settings.Email = email
	}
	return settings
}

// Configure changes the site.
func (s *Server) Configure(change func(*Site)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.site)
}

// object is a piece of a reply. The fake spells its JSON out, so that it shares no mistake with the client's structs.
type object = map[string]any

// reply is a status with a body, which is plain text if it is a string.
type reply struct {
	status int
	body   any
}

type endpoint func(r *http.Request, signedIn bool) reply

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, route := range []struct {
		operation    Operation
		method, path string
		answer       endpoint
	}{
		{ServerInfo, "GET", "serverInfo", s.serverInfo},
		{other, "GET", "myself", s.myself},
		{other, "GET", "mypermissions", s.permissions},
		{other, "GET", "attachment/meta", s.attachmentMeta},
		{other, "GET", "issue/createmeta/{projectIdOrKey}/issuetypes", s.issueTypes},
		{other, "GET", "issue/createmeta/{projectIdOrKey}/issuetypes/{issueTypeId}", s.createFields},
		{Search, "GET", "search", s.searchByOffset},
		{Search, "GET", "search/jql", s.searchByToken},
		{Create, "POST", "issue", s.create},
		{Get, "GET", "issue/{issueIdOrKey}", s.onIssue(s.get)},
		{other, "GET", "issue/{issueIdOrKey}/comment", s.onIssue(s.comments)},
		{Comment, "POST", "issue/{issueIdOrKey}/comment", s.onIssue(s.comment)},
		{Upload, "POST", "issue/{issueIdOrKey}/attachments", s.onIssue(s.upload)},
		{other, "GET", "issue/{issueIdOrKey}/transitions", s.onIssue(s.transitions)},
		{Transition, "POST", "issue/{issueIdOrKey}/transitions", s.onIssue(s.transition)},
	} {
		path := "/rest/api/2/" + route.path
		mux.Handle(route.method+" "+s.prefix+path, s.serve(route.operation, path, route.answer))
	}
	mux.HandleFunc("/login", func(http.ResponseWriter, *http.Request) { s.t.Error("a redirect was followed") })
	return mux
}

// answer carries a request out, and returns the reply that it deserves.
func (s *Server) answer(r *http.Request, answer endpoint) *httptest.ResponseRecorder {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := httptest.NewRecorder()
	user, password, _ := r.BasicAuth()
	signedIn := user == email && password == s.site.Token
	if s.dialect == DataCenter {
		signedIn = r.Header.Get("Authorization") == "Bearer "+s.site.Token
	}
	var made reply
	switch {
	case s.site.LockedOut:
		w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATION_DENIED")
		made = reply{http.StatusForbidden, "CAPTCHA_CHALLENGE"}
	case s.site.NarrowToken:
		made = reply{http.StatusUnauthorized, `{"code":401,"message":"Unauthorized; scope does not match"}`}
	case !signedIn && !s.site.Anonymous:
		made = reply{http.StatusUnauthorized, "Client must be authenticated to access this resource."}
	default:
		made = answer(r, signedIn)
	}
	if !signedIn && !s.site.Silent && s.dialect == Cloud {
		w.Header().Add("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
	} else if !signedIn && !s.site.Silent {
		w.Header().Set("X-AUSERNAME", "anonymous")
	}
	text, isText := made.body.(string)
	if !isText && made.body != nil {
		w.Header().Set("Content-Type", "application/json;charset=UTF-8")
		data, _ := json.Marshal(made.body)
		text = string(data)
	}
	w.WriteHeader(made.status)
	_, _ = w.WriteString(text)
	return w
}

func complaint(status int, message string) reply {
	return reply{status, object{"errorMessages": []string{message}, "errors": object{}}}
}

func (s *Server) serverInfo(*http.Request, bool) reply {
	kind := "Server"
	if s.dialect == Cloud {
		kind = "Cloud"
	}
	return reply{http.StatusOK, object{"baseUrl": s.URL, "deploymentType": kind}}
}

func (s *Server) myself(_ *http.Request, signedIn bool) reply {
	switch {
	case !signedIn:
		return reply{http.StatusUnauthorized, "Client must be authenticated to access this resource."}
	case s.dialect == Cloud:
		return reply{http.StatusOK, object{"accountId": "557058:qa", "displayName": "QA robot"}}
	default:
		return reply{http.StatusOK, object{"name": "qa", "key": "JIRAUSER10100", "displayName": "QA robot"}}
	}
}
