package jira

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	gojira "github.com/andygrunwald/go-jira"

	"referee/models"
)

const (
	requestTimeout = 30 * time.Second
	uploadTimeout  = 3 * time.Minute
	maxReply       = 16 << 20
	maxRetryAfter  = 24 * time.Hour
)

// transport stands between go-jira and the network. go-jira gets only whole, signed-in successes, with their
// connections already closed; everything else is a Failure.
type transport struct {
	client *http.Client
	token  string
}

func newTransport(settings models.Jira) transport {
	var auth http.RoundTripper = &gojira.PATAuthTransport{Token: settings.Token}
	if settings.Email != "" {
		auth = &gojira.BasicAuthTransport{Username: settings.Email, Password: settings.Token}
	}
	// A redirect would take the token along to any host, and turn a POST into a GET.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return transport{client: &http.Client{Transport: auth, CheckRedirect: stay}, token: settings.Token}
}

func (t transport) Do(request *http.Request) (*http.Response, error) {
	timeout := requestTimeout
	if request.Header.Get("X-Atlassian-Token") != "" {
		request.Header.Set("X-Atlassian-Token", "no-check")
		timeout = uploadTimeout
	}
	request.Header.Set("Accept", "application/json")
	// The names of types, statuses and resolutions would otherwise follow the account's language.
	request.Header.Set("Accept-Language", "en")
	request.Header.Set("X-Force-Accept-Language", "true")
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})

	response, err := t.client.Do(request.WithContext(ctx))
	if err != nil {
		return nil, unanswered(err, connected.Load())
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if failed := t.judge(response, body); failed != nil {
		return nil, failed
	}
	if err != nil {
		return nil, unreadable()
	}
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

func unanswered(err error, connected bool) *Failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	message := fmt.Sprintf("Jira cannot be reached (%v)", err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		message = "Jira did not answer in time"
	case connected:
		message = "the connection to Jira broke before it had answered"
	}
	return &Failure{Message: message, Unsure: connected, SiteWide: true}
}

// judge returns nil for a reply that is a success.
func (t transport) judge(response *http.Response, body []byte) *Failure {
	status, login := response.StatusCode, response.Header.Get("X-Seraph-LoginReason")
	failed := &Failure{Status: status, SiteWide: true, Unsure: status < 400 || status >= 500 || status == http.StatusRequestTimeout}
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil {
		failed.RetryAfter = min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	switch {
	case strings.Contains(login, "AUTHENTICATION_DENIED"):
		failed.LockedOut, failed.Status = true, http.StatusUnauthorized
		failed.Message = "Jira has locked the account until a CAPTCHA is solved: sign in to Jira with it in a browser, then test the connection"
	case status == http.StatusUnauthorized && bytes.Contains(body, []byte("scope does not match")):
		failed.Message = lacksScope
	case status == http.StatusUnauthorized || strings.Contains(login, "AUTHENTICATED_FAILED") || response.Header.Get("X-AUSERNAME") == "anonymous":
		// Jira serves many requests with a bad token as if from a stranger: an empty search, or a 404.
		failed.Status, failed.Message = http.StatusUnauthorized, badLogin
	case status == http.StatusTooManyRequests:
		failed.Message = "Jira has asked for fewer requests (429)"
	case status >= 500 || status == http.StatusRequestTimeout:
		failed.Message = fmt.Sprintf("Jira is not working just now (%d)", status)
	case status >= 400:
		failed.SiteWide, failed.Message = false, fmt.Sprintf("Jira refused the request (%d)%s", status, t.complaints(body))
	case status >= 300:
		failed.Message = fmt.Sprintf("Jira's address redirects (%d), perhaps to a sign-in page: give an address that reaches its API directly", status)
	case status == http.StatusNoContent || json.Valid(body):
		return nil
	case strings.Contains(response.Header.Get("Content-Type"), "html"):
		failed.Message = "Jira's address answers with a web page, perhaps one to sign in: give an address that reaches its API directly"
	default:
		return unreadable()
	}
	return failed
}

// complaints quotes all that an error body says. One that is not Jira's own, such as a proxy's page, is left out.
func (t transport) complaints(body []byte) string {
	var reply gojira.Error
	if json.Unmarshal(body, &reply) != nil {
		return ""
	}
	all := reply.ErrorMessages
	for _, field := range slices.Sorted(maps.Keys(reply.Errors)) {
		all = append(all, field+": "+reply.Errors[field])
	}
	if len(all) == 0 {
		return ""
	}
	return fmt.Sprintf(": %.600s", strings.ReplaceAll(strings.Join(all, "; "), t.token, models.Masked))
}
