package jiratest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// spec is Atlassian's description of Jira Cloud. A nil one checks nothing.
type spec struct{ document *openapi3.T }

// loadSpec reads the description from the folder "shared" beside the repository, or from JIRA_OPENAPI.
func loadSpec(t testing.TB) *spec {
	t.Helper()
	path, chosen := os.LookupEnv("JIRA_OPENAPI")
	if !chosen {
		_, here, _, _ := runtime.Caller(0)
		path = filepath.Join(here, "../../../../../shared/jira/jira-cloud-openapi-subset.json")
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !chosen {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	// Jira's real times are not of the format that its description gives them.
	document, err := openapi3.NewLoader().LoadFromData(bytes.ReplaceAll(data, []byte(`"date-time"`), []byte(`"jira-time"`)))
	if err != nil {
		t.Fatal(err)
	}
	// An issue's fields are not described, and the empty ones are null.
	document.Components.Schemas["IssueBean"].Value.Properties["fields"].Value.AdditionalProperties.Schema.Value.Nullable = true
	return &spec{document}
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// check fails the test unless both the client's request and the fake's reply are as described.
func (s *spec) check(t testing.TB, path string, r *http.Request, reply *httptest.ResponseRecorder) {
	if s == nil {
		return
	}
	item := s.document.Paths.Value(path)
	if item == nil || item.GetOperation(r.Method) == nil {
		t.Errorf("Jira Cloud has no %s %s", r.Method, path)
		return
	}
	operation := item.GetOperation(r.Method)
	for name := range r.URL.Query() {
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			t.Errorf("%s %s takes no parameter %s", r.Method, path, name)
		}
	}
	request := &openapi3filter.RequestValidationInput{
		Request: r, PathParams: map[string]string{},
		Route: &routers.Route{Spec: s.document, Path: path, PathItem: item, Method: r.Method, Operation: operation},
		Options: &openapi3filter.Options{
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true,
			// An upload is described as a Java object, and not as what is sent.
			ExcludeRequestBody: strings.HasSuffix(path, "/attachments"),
		},
	}
	for _, match := range pathParameter.FindAllStringSubmatch(path, -1) {
		request.PathParams[match[1]] = r.PathValue(match[1])
	}
	if err := openapi3filter.ValidateRequest(context.Background(), request); err != nil {
		t.Errorf("the request %s %s is not as described: %v", r.Method, path, err)
	}
	if reply.Code >= http.StatusBadRequest && !strings.Contains(reply.Header().Get("Content-Type"), "json") {
		return
	}
	err := openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request, Status: reply.Code, Header: reply.Header(), Body: io.NopCloser(bytes.NewReader(reply.Body.Bytes())),
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: reply.Code == http.StatusNoContent},
	})
	if err != nil {
		t.Errorf("the fake's reply to %s %s is not as described: %v", r.Method, path, err)
	}
}
