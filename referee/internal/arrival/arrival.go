// Package arrival decides whether an attempt got there: to the site, past its login, to a page that its check is about
// and, in a re-check, to the place of the bug. One that did not proves nothing, whatever its condition said.
// A replay gathers the facts, and asks here after a login, after each step and at its end.
package arrival

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/gate"
)

// Goal is where an attempt has to get.
type Goal struct {
	Project models.Project
	Check   models.Check
	// Reads reports whether the check uses a built-in name, such as status.
	Reads func(name string) bool
	// TakesClientErrors lets a goto answer 4xx. With AnyStatus it may answer anything.
	TakesClientErrors, AnyStatus bool
	// Earlier is an attempt that saw the bug, if this one checks it again.
	Earlier *models.Attempt
}

// Miss is why an attempt did not get there.
type Miss struct {
	// Result is an error where our own access failed, and blocked where the steps led somewhere else.
	Result  models.Result
	Cause   models.Cause
	Message string
}

func blocked(cause models.Cause, format string, args ...any) *Miss {
	return &Miss{models.ResultBlocked, cause, fmt.Sprintf(format, args...)}
}

func failed(cause models.Cause, format string, args ...any) *Miss {
	return &Miss{models.ResultError, cause, fmt.Sprintf(format, args...)}
}

// Site is what is known of the site as a whole during an attempt.
type Site struct {
	// Access is set if our own way to the site failed, at its certificate or its proxy.
	Access *Miss
	// Down says what is wrong if the site is down.
	Down string
	// ErrorPage is the page at the base URL, if its own server error is all that is wrong.
	ErrorPage string
}

// Decide returns the attempt as it is if it got there, and otherwise as one that is blocked or in error.
func (g Goal) Decide(attempt models.Attempt, site Site) models.Attempt {
	miss := g.miss(attempt, site)
	switch {
	case miss == nil:
		return attempt
	case miss.Result == models.ResultError:
		return models.Attempt{Result: miss.Result, Cause: miss.Cause, Message: miss.Message}
	default:
		attempt.Result, attempt.Cause, attempt.Message = miss.Result, miss.Cause, miss.Message
		return attempt
	}
}

func (g Goal) miss(attempt models.Attempt, site Site) *Miss {
	switch {
	case attempt.Cause == models.CauseBrowser:
		return nil
	case site.Access != nil:
		return site.Access
	case site.Down != "" && !g.showsErrorPage(attempt, site.ErrorPage):
		return failed(models.CauseSiteDown, "%s", site.Down)
	case attempt.Result == models.ResultHeld && g.Earlier != nil:
		return g.missedPlace(attempt)
	default:
		return nil
	}
}

// showsErrorPage reports whether the attempt's finding is the base URL's own server error, and no other page's.
func (g Goal) showsErrorPage(attempt models.Attempt, errorPage string) bool {
	if attempt.Result != models.ResultReproduced || !g.readsServerErrors() {
		return false
	}
	pages := slices.DeleteFunc(slices.Clone(attempt.Trail.Failures), func(f models.Failure) bool { return !f.Document })
	return len(pages) > 0 && !slices.ContainsFunc(pages, func(f models.Failure) bool { return !sameDocument(f.URL, errorPage) })
}

func (g Goal) readsServerErrors() bool {
	return g.Reads("status") || g.Reads(string(models.SignalServerError))
}

// AfterGoto keeps a page that the site refused or failed to serve from being judged as the one that was asked for.
func (g Goal) AfterGoto(address string, status int) *Miss {
	answered := fmt.Sprintf("%s answered %d %s", address, status, http.StatusText(status))
	switch {
	case g.AnyStatus:
		return nil
	case IsRefusal(status) && (!g.Reads("status") || !g.TakesClientErrors):
		return blocked(models.CauseNavigation, "%s; if the page is behind a login or a gate, name an account in the setup, "+
			"or give the project headers or basic_auth", answered)
	case status/100 == 4 && !g.TakesClientErrors:
		return blocked(models.CauseNavigation, "%s", answered)
	case status >= http.StatusInternalServerError && !g.Check.Rule.TakesAnyCondition() && !g.readsServerErrors():
		return blocked(models.CauseNavigation, "%s, so the rule never saw the page; report that under no-server-error", answered)
	default:
		return nil
	}
}

// IsRefusal reports whether a status turns the visitor away.
func IsRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusProxyAuthRequired
}

// IsGatewayError reports whether a status comes from something in front of the site, that could not get an answer from it.
func IsGatewayError(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// Redirected reports whether a goto landed on another page than it asked for.
func Redirected(project models.Project, asked, landed string) bool {
	return !gate.SamePage(project, asked, landed)
}

// IsAboutBaseURL reports whether a check asks only whether the base URL answers with a server error. Such a finding is
// judged even while that error counts as an outage for all others.
func IsAboutBaseURL(project models.Project, check models.Check) bool {
	compiled, err := condition.Compile(check.Rule.Condition, check.Variables())
	if err != nil {
		return false
	}
	elsewhere := func(step models.Step) bool {
		target, err := project.Resolve(step.URL)
		return err != nil || step.Action.Spec().Effect == models.EffectInput || !sameDocument(target.String(), project.BaseURL)
	}
	return Goal{Reads: compiled.Reads}.readsServerErrors() && !slices.ContainsFunc(check.Bundle.Steps, elsewhere)
}

func sameDocument(a, b string) bool {
	a, _, _ = strings.Cut(a, "#")
	b, _, _ = strings.Cut(b, "#")
	return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/")
}
