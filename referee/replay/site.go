package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/arrival"
	"referee/referee/replay/internal/boundary"
)

const (
	resetLimit   = 30 * time.Second
	probeLimit   = 10 * time.Second
	maxRedirects = 10
	maxProbeBody = 1 << 20
)

// resetSite calls the project's reset hook, if it has one.
func (a *attempt) resetSite(ctx context.Context) error {
	hook := a.job.Project.Reset.URL
	if hook == "" || a.job.OnBaseline {
		return nil
	}
	answer, err := callSite(ctx, a.policyFor(a.setup.Account), http.MethodPost, hook, resetLimit)
	if access, ours := errors.AsType[*boundary.AccessError](err); ours {
		return failed(access.Cause, "%s", access.Message)
	}
	switch {
	case err != nil:
		return failed(models.CauseReset, "the reset hook %s could not be reached: %v", hook, err)
	case answer.status >= http.StatusBadRequest:
		return failed(models.CauseReset, "the reset hook %s answered %d", hook, answer.status)
	default:
		return nil
	}
}

// Probe returns an error if the whole site is down: its base URL is unreachable or answers 5xx, or its health page fails.
// A certificate or a proxy that keeps us from the site is no outage.
func Probe(ctx context.Context, project models.Project) error {
	if site, _ := probeSite(ctx, project); site.Down != "" {
		return models.Errorf(models.ErrUnavailable, "%s", site.Down)
	}
	return nil
}

// Reach is Probe for a person who sets a project up. It also fails at a certificate, a proxy or a gate.
func Reach(ctx context.Context, project models.Project) error {
	switch site, status := probeSite(ctx, project); {
	case site.Access != nil:
		return models.Errorf(models.ErrUnavailable, "%s", site.Access.Message)
	case site.Down != "":
		return models.Errorf(models.ErrUnavailable, "%s", site.Down)
	case arrival.IsRefusal(status):
		return models.Errorf(models.ErrForbidden, "%s answers %d %s; if a gate stands in front of the site, check the project's headers and basic_auth",
			project.BaseURL, status, http.StatusText(status))
	default:
		return nil
	}
}

// probeSite asks the base URL and the health page, and also returns the status of the former.
func probeSite(ctx context.Context, project models.Project) (site arrival.Site, status int) {
	policy := boundary.Policy{Project: project}
	home, err := callSite(ctx, policy, http.MethodGet, project.BaseURL, probeLimit)
	if access, ours := errors.AsType[*boundary.AccessError](err); ours {
		return arrival.Site{Access: accessMiss(access)}, 0
	}
	if err != nil {
		return siteDown("%s is unreachable (%v)", project.BaseURL, err), 0
	}
	if arrival.IsGatewayError(home.status) {
		return siteDown("%s answers %d", project.BaseURL, home.status), home.status
	}
	if site = probeHealth(ctx, policy); site != (arrival.Site{}) || home.status < http.StatusInternalServerError {
		return site, home.status
	}
	site = siteDown("%s answers %d", project.BaseURL, home.status)
	site.ErrorPage = home.url
	return site, home.status
}

func probeHealth(ctx context.Context, policy boundary.Policy) arrival.Site {
	health := policy.Project.Health
	if health.URL == "" {
		return arrival.Site{}
	}
	answer, err := callSite(ctx, policy, http.MethodGet, health.URL, probeLimit)
	if access, ours := errors.AsType[*boundary.AccessError](err); ours {
		return arrival.Site{Access: accessMiss(access)}
	}
	// Its query may hold a token.
	page, _, _ := strings.Cut(health.URL, "?")
	switch {
	case err != nil:
		return siteDown("its health page %s is unreachable (%v)", page, err)
	case answer.status/100 != 2:
		return siteDown("its health page %s answers %d", page, answer.status)
	case !strings.Contains(answer.body, health.Contains):
		return siteDown("its health page %s does not say %q", page, health.Contains)
	default:
		return arrival.Site{}
	}
}

func siteDown(format string, args ...any) arrival.Site {
	return arrival.Site{Down: "the site is down: " + fmt.Sprintf(format, args...)}
}

func accessMiss(access *boundary.AccessError) *arrival.Miss {
	return &arrival.Miss{Result: models.ResultError, Cause: access.Cause, Message: access.Message}
}

type siteAnswer struct {
	url    string
	status int
	body   string
}

// callSite makes one request to a first-party origin. A GET follows redirects while they stay on the site.
func callSite(ctx context.Context, policy boundary.Policy, method, address string, limit time.Duration) (siteAnswer, error) {
	project := policy.Project
	target, err := project.Resolve(address)
	if err != nil || !project.IsFirstParty(target.String()) {
		return siteAnswer{}, errors.New("it is not on a first-party origin")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errors.New("no answer within "+seconds(limit)))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return siteAnswer{}, err
	}
	network := boundary.NewNetwork(policy)
	defer network.Close()
	// A gate may trade its header for a cookie. A jar with no options cannot fail to be made.
	jar, _ := cookiejar.New(nil)
	client := http.Client{Transport: network, Jar: jar, CheckRedirect: followOnSite(project)}
	answer, err := client.Do(request)
	if err != nil {
		return siteAnswer{}, plainError(err)
	}
	defer answer.Body.Close()
	got := siteAnswer{url: answer.Request.URL.String(), status: answer.StatusCode}
	if address == project.Health.URL && project.Health.Contains != "" {
		body, err := io.ReadAll(io.LimitReader(answer.Body, maxProbeBody))
		got.body = string(body)
		return got, err
	}
	return got, nil
}

// followOnSite ends with a redirect that leads off the site, or that is one too many.
func followOnSite(project models.Project) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, before []*http.Request) error {
		if len(before) > maxRedirects || !project.IsFirstParty(next.URL.String()) {
			return http.ErrUseLastResponse
		}
		return nil
	}
}

// plainError leaves out the address, which the caller names itself.
func plainError(err error) error {
	if wrapped, is := errors.AsType[*url.Error](err); is {
		return wrapped.Err
	}
	return err
}
