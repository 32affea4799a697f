package replay

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// restoreStorage puts a state in the visitor's context. Session storage goes to its first tab.
func (a *attempt) restoreStorage(ctx context.Context, state models.StorageState, sessionStorage []models.OriginStorage) error {
	var cookies []*proto.NetworkCookieParam
	for _, cookie := range state.Cookies {
		cookies = append(cookies, &proto.NetworkCookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cmp.Or(cookie.Path, "/"), Secure: cookie.Secure,
			HTTPOnly: cookie.HTTPOnly, SameSite: proto.NetworkCookieSameSite(cookie.SameSite), Expires: proto.TimeSinceEpoch(max(cookie.Expires, 0)),
		})
	}
	if len(cookies) > 0 {
		if err := a.visitor.context.SetCookies(ctx, cookies); err != nil {
			return err
		}
	}
	if err := a.writeStorage(ctx, "restoreStorage", state.Origins); err != nil {
		return err
	}
	return a.writeStorage(ctx, "restoreSessionStorage", sessionStorage)
}

// writeStorage opens a page of each origin, which alone can write its storage. The site never sees the request for it.
func (a *attempt) writeStorage(ctx context.Context, command string, origins []models.OriginStorage) error {
	t := a.watch.tab()
	a.watch.update(func() { t.seeding = true })
	defer a.watch.update(func() { t.seeding = false })
	a.navigationLimit = models.Step{Action: models.ActionGoto}.Timeout()
	for _, stored := range origins {
		if len(stored.LocalStorage)+len(stored.IndexedDB) == 0 || !a.job.Project.IsFirstParty(stored.Origin) {
			continue
		}
		if err := a.visit(ctx, models.Origin(stored.Origin)+seedPath); err != nil {
			return err
		}
		if _, err := runIn[struct{}](ctx, a, t.top(), stored.Origin, command, arguments{Storage: &stored}); err != nil {
			return err
		}
	}
	return nil
}

const seedPath = "/.referee-storage"

// savedLogin is what a login left in its browser.
type savedLogin struct {
	account models.Account
	state   models.StorageState
	// sessionStorage has its items where a state has those of local storage.
	sessionStorage []models.OriginStorage
	landing        string
}

// saveLogin learns the secrets of the visitor's session. With reuse_login it keeps the session too, before any step has changed it.
func (a *attempt) saveLogin(ctx context.Context) (err error) {
	v := a.visitor
	saved := savedLogin{account: v.account, landing: a.watch.page().url}
	if saved.state.Cookies, err = v.context.Cookies(ctx); err != nil {
		return err
	}
	for _, in := range a.watch.frames() {
		if in.tab != a.watch.tab() {
			continue
		}
		found, err := runIn[struct{ Lasting, Session models.OriginStorage }](ctx, a, in, "the page", "saveStorage", arguments{})
		if errors.Is(err, errStale) {
			continue
		}
		if err != nil {
			return err
		}
		known := slices.ContainsFunc(saved.state.Origins, func(o models.OriginStorage) bool { return o.Origin == found.Lasting.Origin })
		if !known && a.job.Project.IsFirstParty(found.Lasting.Origin) {
			saved.state.Origins, saved.sessionStorage = append(saved.state.Origins, found.Lasting), append(saved.sessionStorage, found.Session)
		}
	}
	a.learnLogin(saved)
	if v.account.ReuseLogin {
		a.pool.logins.keep(a.job.Project, v.name, saved)
	}
	return nil
}

func (a *attempt) learnLogin(saved savedLogin) {
	a.secrets.AddSession(saved.state)
	a.secrets.AddSession(models.StorageState{Origins: saved.sessionStorage})
}

// KeepsLogin reports whether an attempt could begin from an earlier one's login.
func (p *Pool) KeepsLogin(project models.Project, account string) bool {
	_, kept := p.logins.recall(project, account)
	return kept
}

// savedLogins holds the logins of the accounts with reuse_login. They stay in this process's memory, and are never stored.
type savedLogins struct{ byAccount sync.Map }

type accountKey struct{ project, site, name string }

func keyOf(project models.Project, name string) accountKey {
	return accountKey{project.Name, project.BaseURL, name}
}

func (s *savedLogins) keep(project models.Project, name string, saved savedLogin) {
	s.byAccount.Store(keyOf(project, name), saved)
}

func (s *savedLogins) forget(project models.Project, name string) {
	s.byAccount.Delete(keyOf(project, name))
}

// recall returns a login that was made with the account as it is now.
func (s *savedLogins) recall(project models.Project, name string) (savedLogin, bool) {
	kept, _ := s.byAccount.Load(keyOf(project, name))
	saved, known := kept.(savedLogin)
	if !known || !reflect.DeepEqual(saved.account, project.Accounts[name]) {
		return savedLogin{}, false
	}
	return saved, true
}

// learnSecrets is for an attempt that has been stopped. A page that hangs is not asked.
func (a *attempt) learnSecrets(ctx context.Context, stopped error) {
	a.learnCookies(ctx)
	if t := a.watch.tab(); t != nil && !errors.Is(stopped, errHung) && locked(a.watch, func() bool { return t.loading == nil }) {
		stored, _ := runIn[[]models.StoredItem](ctx, a, t.top(), "the page", "storedItems", arguments{})
		a.secrets.AddStored(stored)
	}
}

// learnCookies makes the tokens that the site has handed out secrets too.
func (a *attempt) learnCookies(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, v := range a.visitors {
		if v.context == nil {
			continue
		}
		// A browser that cannot answer has lost the attempt anyway.
		cookies, _ := v.context.Cookies(ctx)
		for _, cookie := range cookies {
			a.secrets.AddCookie(cookie.Value, cookie.HTTPOnly)
		}
	}
}
