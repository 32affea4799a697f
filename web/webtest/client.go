package webtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// Client makes requests as one principal. It follows no redirect.
type Client struct {
	url    string
	header http.Header
}

// Response is an answer that has been read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// With returns a client that also sends a header.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// Get requests a path, or a URL on the server.
func (c Client) Get(t testing.TB, path string) Response {
	t.Helper()
	return c.Do(t, http.MethodGet, path, "")
}

// PostForm sends a form as a browser does.
func (c Client) PostForm(t testing.TB, path string, form url.Values) Response {
	t.Helper()
	return c.With("Content-Type", "application/x-www-form-urlencoded").Do(t, http.MethodPost, path, form.Encode())
}

// Do sends a request to a path, or to a URL on the server.
func (c Client) Do(t testing.TB, method, path, body string) Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.url+strings.TrimPrefix(path, c.url), strings.NewReader(body))
	check(t, err)
	request.Header = c.header.Clone()
	if c.header.Get("Transfer-Encoding") == "chunked" {
		request.ContentLength = -1
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(t, err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(content)}
}

// Decode reads a JSON answer, which must have the status.
func Decode[Answer any](t testing.TB, response Response, status int) (answer Answer) {
	t.Helper()
	if err := json.Unmarshal([]byte(response.Body), &answer); err != nil || response.Status != status {
		t.Fatalf("got %d, want %d with JSON (%v): %s", response.Status, status, err, response.Body)
	}
	return answer
}

// WithCookie returns a client that also sends a cookie, written as NAME=VALUE.
func (c Client) WithCookie(cookie string) Client {
	return c.With("Cookie", c.header.Get("Cookie")+"; "+cookie)
}
