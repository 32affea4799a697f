package static_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"referee/static"
)

func TestOnlyTheCurrentVersionIsCached(t *testing.T) {
	for _, test := range []struct {
		path        string
		status      int
		contentType string
		immutable   bool
	}{
		{static.URL("referee.css"), http.StatusOK, "text/css", true},
		{static.URL("vendor/htmx.min.js"), http.StatusOK, "text/javascript", true},
		{"/static/older/referee.css", http.StatusOK, "text/css", false},
		{static.URL("vendor"), http.StatusNotFound, "text/plain", false},
		{static.URL("missing.css"), http.StatusNotFound, "text/plain", false},
	} {
		response := httptest.NewRecorder()
		static.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, test.path, nil))
		header := response.Header()
		if response.Code != test.status || !strings.HasPrefix(header.Get("Content-Type"), test.contentType) ||
			strings.Contains(header.Get("Cache-Control"), "immutable") != test.immutable {
			t.Errorf("%s answered %d with %v, want %+v", test.path, response.Code, header, test)
		}
	}
}
