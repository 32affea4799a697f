// Package githubtest is a fake of one repository on a GitHub Enterprise Server, with as much of the API as Referee uses.
package githubtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"referee/internal/openapitest"
)

const (
	// Repo is the one repository.
	Repo = "shop/web"
	// Token is Referee's, PersonToken a developer's, and WorkflowToken that of a workflow, which may not ask who it is.
	Token, PersonToken, WorkflowToken = "github-token-1c9e", "github-token-of-a-person", "github-token-of-a-workflow"

	// pageSize is small, so that a client has to follow the links.
	pageSize = 3
)

var accounts = map[string]user{
	Token: {Login: "referee", Type: "User"}, PersonToken: {Login: "developer", Type: "User"}, WorkflowToken: {Login: "github-actions[bot]", Type: "Bot"},
}

// Server is the fake. Its API is below /api/v3.
type Server struct {
	URL string

	mu       sync.Mutex
	issues   []*issue
	comments []*comment
}

// call is a request from an account, with its answer in the making.
type call struct {
	http.ResponseWriter
	*http.Request
	user user
}

// New starts a fake.
func New(t testing.TB) *Server {
	t.Helper()
	s, routes, description := &Server{}, http.NewServeMux(), loadDescription(t)
	const repository, oneIssue = "/repos/{owner}/{repo}", "/repos/{owner}/{repo}/issues/{issue_number}"
	handle := func(method, path string, serve func(call)) {
		routes.HandleFunc(method+" /api/v3"+path, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			made := s.answer(r, serve)
			if r.Body = io.NopCloser(bytes.NewReader(body)); made.Code < http.StatusBadRequest {
				openapitest.Check(t, description, path, r, made)
			}
			maps.Copy(w.Header(), made.Header())
			w.WriteHeader(made.Code)
			_, _ = w.Write(made.Body.Bytes())
		})
	}
	for _, route := range []struct {
		method, path string
		serve        func(call)
	}{
		{http.MethodGet, "/user", s.getUser},
		{http.MethodGet, repository, s.getRepository},
		{http.MethodGet, repository + "/issues", s.listIssues},
		{http.MethodPost, repository + "/issues", s.createIssue},
		{http.MethodGet, oneIssue, s.onIssue(func(c call, found *issue) { c.reply(http.StatusOK, found) })},
		{http.MethodPatch, oneIssue, s.onIssue(updateIssue)},
		{http.MethodPost, oneIssue + "/labels", s.onIssue(addLabels)},
		{http.MethodDelete, oneIssue + "/labels/{name}", s.onIssue(removeLabel)},
		{http.MethodGet, oneIssue + "/comments", s.onIssue(s.listComments)},
		{http.MethodPost, oneIssue + "/comments", s.onIssue(s.createComment)},
		{http.MethodPatch, repository + "/issues/comments/{comment_id}", s.updateComment},
	} {
		handle(route.method, route.path, route.serve)
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Server) answer(r *http.Request, serve func(call)) *httptest.ResponseRecorder {
	s.mu.Lock()
	defer s.mu.Unlock()
	made := httptest.NewRecorder()
	account, known := accounts[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	switch c := (call{made, r, account}); {
	case !known:
		c.refuse(http.StatusUnauthorized, "Bad credentials")
	case r.PathValue("owner") != "" && r.PathValue("owner")+"/"+r.PathValue("repo") != Repo:
		c.refuse(http.StatusNotFound, "Not Found")
	default:
		serve(c)
	}
	return made
}

func (c call) reply(status int, body any) {
	c.ResponseWriter.Header().Set("Content-Type", "application/json")
	c.WriteHeader(status)
	_ = json.NewEncoder(c.ResponseWriter).Encode(body)
}

func (c call) refuse(status int, message string) {
	c.reply(status, map[string]string{"message": message})
}

func replyWithPage[T any](c call, all []T) {
	query := c.URL.Query()
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	if page*pageSize < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		c.ResponseWriter.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	c.reply(http.StatusOK, append([]T{}, all[min((page-1)*pageSize, len(all)):min(page*pageSize, len(all))]...))
}

type user struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (*Server) getUser(c call) {
	if c.user.Type == "Bot" {
		c.refuse(http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	c.reply(http.StatusOK, c.user)
}

func (s *Server) getRepository(c call) {
	c.reply(http.StatusOK, struct {
		URL         string          `json:"html_url"`
		HasIssues   bool            `json:"has_issues"`
		Permissions map[string]bool `json:"permissions"`
	}{s.URL + "/" + Repo, true, map[string]bool{"admin": false, "push": true, "pull": true}})
}
