package replay

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"referee/models"
)

const (
	resetLimit = 30 * time.Second
	probeLimit = 10 * time.Second
)

// resetSite calls the project's reset hook, if it has one.
func (a *attempt) resetSite(ctx context.Context) error {
	hook := a.job.Project.Reset.URL
	if hook == "" {
		return nil
	}
	status, err := callSite(ctx, a.job.Project, a.account, http.MethodPost, hook, resetLimit)
	switch {
	case err != nil:
		return failed(models.CauseReset, "the reset hook %s could not be reached: %v", hook, err)
	case status >= http.StatusBadRequest:
		return failed(models.CauseReset, "the reset hook %s answered %d", hook, status)
	default:
		return nil
	}
}

// Probe returns an error if the whole site is down: its base URL is unreachable, or answers 502 to 504.
func Probe(ctx context.Context, project models.Project) error {
	status, err := callSite(ctx, project, models.Account{}, http.MethodGet, project.BaseURL, probeLimit)
	switch {
	case err != nil:
		return models.Errorf(models.ErrUnavailable, "the site is down: %s is unreachable (%v)", project.BaseURL, err)
	case isGatewayError(status):
		return models.Errorf(models.ErrUnavailable, "the site is down: %s answers %d", project.BaseURL, status)
	default:
		return nil
	}
}

// callSite makes one request to a first-party origin. Like the browser it uses no proxy, and it follows no redirect,
// which could lead anywhere.
func callSite(ctx context.Context, project models.Project, account models.Account, method, address string, limit time.Duration) (int, error) {
	target, err := project.Resolve(address)
	if err != nil || !project.IsFirstParty(target.String()) {
		return 0, errors.New("it is not on a first-party origin")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errors.New("no answer within "+seconds(limit)))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return 0, err
	}
	request.Header = accountHeaders(account, nil)
	client := http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	answer, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return 0, wrapped.Err
	} else if err != nil {
		return 0, err
	}
	return answer.StatusCode, answer.Body.Close()
}
