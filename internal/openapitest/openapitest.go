// Package openapitest holds a fake of an outside service, and its client, to the service's own description.
package openapitest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// Check fails the test unless both the client's request and the fake's reply are as described. With no document it checks nothing.
func Check(t testing.TB, document *openapi3.T, path string, r *http.Request, reply *httptest.ResponseRecorder) {
	if document == nil {
		return
	}
	item := document.Paths.Value(path)
	if item == nil || item.GetOperation(r.Method) == nil {
		t.Errorf("the description has no %s %s", r.Method, path)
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
		Route: &routers.Route{Spec: document, Path: path, PathItem: item, Method: r.Method, Operation: operation},
		Options: &openapi3filter.Options{
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true,
			// Jira describes an upload as a Java object, and not as what is sent.
			ExcludeRequestBody: strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/"),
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
