package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// signIn puts the account's storage in place and does its login steps. What stops it is our failure, not the site's.
func (a *attempt) signIn(ctx context.Context) error {
	state, login := a.account.StorageState, a.account.Login
	if len(state.Cookies)+len(state.Origins)+len(login) == 0 {
		return nil
	}
	if err := a.restoreStorage(ctx, state); err != nil {
		return failed(models.CauseLogin, "the storage state of account %s could not be restored: %v", a.setup.Account, err)
	}
	var before string
	for i, step := range login {
		if i == len(login)-1 {
			before = a.credentials(ctx)
		}
		err := a.doStep(ctx, login, i)
		if stopped, known := stopOf(err); (known && stopped.result == models.ResultBlocked) || errors.Is(err, errHung) {
			return failed(models.CauseLogin, "the login of account %s failed at its step %d (%s): %v", a.setup.Account, i+1, step.Action, err)
		} else if err != nil {
			return err
		}
	}
	if len(login) > 0 {
		if err := a.requireAcceptedLogin(ctx, before); err != nil {
			return err
		}
	}
	a.lastClicked = nil
	return send(ctx, a, a.watch.tab(), proto.PageResetNavigationHistory{})
}

// requireAcceptedLogin catches a login whose steps all worked, but which the site turned down. Without this, a
// wrong password would have every finding judged on the sign-in page.
func (a *attempt) requireAcceptedLogin(ctx context.Context, credentialsBefore string) error {
	if page := a.watch.page(); page.status >= 400 {
		return failed(models.CauseLogin, "the login of account %s ended on %s, which answered %d", a.setup.Account, page.url, page.status)
	}
	if a.account.Login[len(a.account.Login)-1].Action == models.ActionWaitFor {
		// The account says itself what success looks like.
		return nil
	}
	// A form may stay in view after it has worked, but then the site has handed out a cookie or a token since.
	if _, _, err := runOn[struct{}](ctx, a, "input[type=password]", "present", arguments{}); err == nil && a.credentials(ctx) == credentialsBefore {
		return failed(models.CauseLogin, "the login of account %s ended on %s, which still asks for a password; "+
			"check the password, or end the login with a wait_for step", a.setup.Account, a.watch.page().url)
	}
	return nil
}

// credentials sums up the cookies and storage that a successful login would change.
func (a *attempt) credentials(ctx context.Context) string {
	cookies, _ := a.context.Cookies(ctx)
	stored, _ := runIn[string](ctx, a, a.watch.tab().top(), "the page", "storedItems", arguments{})
	values := []string{stored}
	for _, cookie := range cookies {
		values = append(values, cookie.Value)
	}
	slices.Sort(values)
	return strings.Join(values, "\n")
}

func (a *attempt) restoreStorage(ctx context.Context, state models.StorageState) error {
	var cookies []*proto.NetworkCookieParam
	for _, cookie := range state.Cookies {
		cookies = append(cookies, &proto.NetworkCookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cmp.Or(cookie.Path, "/"), Secure: cookie.Secure,
			HTTPOnly: cookie.HTTPOnly, SameSite: proto.NetworkCookieSameSite(cookie.SameSite), Expires: proto.TimeSinceEpoch(max(cookie.Expires, 0)),
		})
	}
	if len(cookies) > 0 {
		if err := a.context.SetCookies(ctx, cookies); err != nil {
			return err
		}
	}
	// Local storage can be written only from a page of its origin. The site never sees the request for this one.
	a.watch.update(func() { a.watch.seeding = true })
	defer a.watch.update(func() { a.watch.seeding = false })
	a.navigationLimit = models.Step{Action: models.ActionGoto}.Timeout()
	for _, stored := range state.Origins {
		if len(stored.LocalStorage) == 0 || !a.job.Project.IsFirstParty(stored.Origin) {
			continue
		}
		if err := a.visit(ctx, models.Origin(stored.Origin)+"/.referee-storage"); err != nil {
			return err
		}
		if _, err := runIn[struct{}](ctx, a, a.watch.tab().top(), stored.Origin, "store", arguments{Storage: &stored}); err != nil {
			return err
		}
	}
	return nil
}

// learnCookies makes the tokens that the site has handed out secrets too.
func (a *attempt) learnCookies(ctx context.Context) {
	if a.context == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// A browser that cannot answer has lost the attempt anyway.
	cookies, _ := a.context.Cookies(ctx)
	for _, cookie := range cookies {
		a.secrets.AddCookie(cookie.Value, cookie.HTTPOnly)
	}
}
