package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// sendRequest calls the site as the visitor. It goes past the page, whose policies and service workers have no say in it.
func (a *attempt) sendRequest(ctx context.Context, step models.Step) error {
	target, err := a.job.Project.Resolve(step.URL)
	if err != nil || !a.job.Project.IsFirstParty(target.String()) {
		return offSite(step.URL)
	}
	calling, cancel := context.WithTimeoutCause(ctx, step.Timeout(), errors.New("no answer within "+seconds(step.Timeout())))
	defer cancel()
	request, err := http.NewRequestWithContext(calling, step.HTTPMethod(), target.String(), strings.NewReader(step.Body))
	if err != nil {
		return blocked(models.CauseUnusable, "the request cannot be made: %v", err)
	}
	request.Header.Set("User-Agent", a.setup.UserAgent)
	request.Header.Set("Accept-Language", a.setup.Locale)
	if json.Valid([]byte(step.Body)) {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, value := range step.Headers {
		request.Header.Set(name, value)
	}
	a.secrets.AddHeaders(step.Headers)

	client := http.Client{Transport: recordedCalls{a}, Jar: browserCookies{calling, a}, CheckRedirect: followOnSite(a.job.Project)}
	answer, err := client.Do(request)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return blocked(models.CauseNavigation, "%s %s got no answer: %v", request.Method, target, plainError(err))
	}
	a.requestStatus = answer.StatusCode
	return answer.Body.Close()
}

// recordedCalls puts each call, and each hop of a redirect, among the page's own requests.
type recordedCalls struct{ a *attempt }

func (r recordedCalls) RoundTrip(call *http.Request) (*http.Response, error) {
	w := r.a.watch
	r.a.calls++
	sent := networkEvent{ID: fmt.Sprintf("step %d", r.a.calls), Type: "Other"}
	sent.Request.URL, sent.Request.Method = call.URL.String(), call.Method
	w.update(func() { w.requestSent("", sent) })
	defer func() { w.update(func() { w.requestEnded(sent) }) }()

	answer, err := r.a.visitor.proxy.RoundTrip(call)
	if err != nil {
		sent.Error = err.Error()
		return nil, err
	}
	kind := mediaType(answer.Header.Get("Content-Type"))
	var body []byte
	if isText(kind) {
		body, err = io.ReadAll(io.LimitReader(answer.Body, maxBody))
	}
	w.update(func() {
		w.responseReceived(sent.ID, response{Status: answer.StatusCode, MimeType: kind})
		w.keepBody(sent.ID, body)
	})
	if err != nil {
		answer.Body.Close()
		return nil, err
	}
	return answer, nil
}

// browserCookies is the visitor's cookie jar. A browser that cannot answer fails the attempt at its next command.
type browserCookies struct {
	ctx context.Context
	a   *attempt
}

func (b browserCookies) Cookies(address *url.URL) (cookies []*http.Cookie) {
	stored, _ := ask[struct{ Cookies []models.Cookie }](b.ctx, b.a, b.a.watch.tab(), proto.NetworkGetCookies{Urls: []string{address.String()}})
	for _, cookie := range stored.Cookies {
		value, quoted := strings.CutPrefix(cookie.Value, `"`)
		cookies = append(cookies, &http.Cookie{Name: cookie.Name, Value: strings.TrimSuffix(value, `"`), Quoted: quoted})
	}
	return cookies
}

func (b browserCookies) SetCookies(address *url.URL, cookies []*http.Cookie) {
	for _, cookie := range cookies {
		set := proto.NetworkSetCookie{
			URL: address.String(), Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Secure: cookie.Secure, HTTPOnly: cookie.HttpOnly,
			SameSite: sameSites[cookie.SameSite],
		}
		if cookie.Domain != "" {
			set.Domain = "." + strings.TrimPrefix(cookie.Domain, ".")
		}
		// An attempt is too short for any other expiry to matter.
		if cookie.MaxAge < 0 || (cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now())) {
			set.Expires = 1
		}
		_ = send(b.ctx, b.a, b.a.watch.tab(), set)
	}
}

var sameSites = map[http.SameSite]proto.NetworkCookieSameSite{
	http.SameSiteLaxMode: proto.NetworkCookieSameSiteLax, http.SameSiteStrictMode: proto.NetworkCookieSameSiteStrict,
	http.SameSiteNoneMode: proto.NetworkCookieSameSiteNone,
}
