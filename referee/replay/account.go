package replay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/internal/arrival"
)

// Login is a login whose credentials were sent.
type Login struct {
	Account string
	// Refusal says how the site turned it down. It is empty if the site accepted it.
	Refusal string
}

// errLoginExpired ends an attempt that began from an earlier one's login, which the site no longer takes.
var errLoginExpired = failed(models.CauseLogin, "the site no longer takes the login that was kept for reuse_login")

// errNeedsAccount ends an attempt that shares its account, before it writes or logs in.
var errNeedsAccount = failed(models.CauseLogin, "the attempt needs its account to itself")

// signIn gives the visitor its session. What stops that is our failure, not the site's.
func (a *attempt) signIn(ctx context.Context) error {
	v := a.visitor
	if err := a.refuseMasks(); err != nil {
		return err
	}
	saved, reused := a.pool.logins.recall(a.job.Project, v.name)
	state, logsIn := v.account.StorageState, len(v.account.Login) > 0 && !reused
	if a.job.SharesAccount && !reused {
		a.watch.abort(errNeedsAccount)
		return errNeedsAccount
	}
	if reused {
		state = saved.state
		a.learnLogin(saved)
	}
	if v.stored, v.reused = !logsIn, reused; state.IsEmpty() && !logsIn && !reused {
		return nil
	}
	if err := a.restoreStorage(ctx, state, saved.sessionStorage); err != nil {
		return failed(models.CauseLogin, "the storage state of account %s could not be restored: %v", v.name, err)
	}
	var err error
	switch {
	case logsIn:
		err = a.logIn(ctx)
	case reused && a.beginsWhereLoginLands():
		err = a.reopenLanding(ctx, saved.landing)
	}
	if err != nil {
		return err
	}
	a.lastClicked = nil
	return send(ctx, a, a.watch.tab(), proto.PageResetNavigationHistory{})
}

// refuseMasks keeps what stands for a secret in a downloaded project file from reaching the site.
func (a *attempt) refuseMasks() error {
	v, project := a.visitor, a.job.Project
	var holder string
	switch step := slices.IndexFunc(v.account.Login, hasMask); {
	case step >= 0:
		holder = fmt.Sprintf("step %d of the login of account %s", step+1, v.name)
	case hasMask(v.account):
		holder = "account " + v.name
	case hasMask(project.Headers) || hasMask(project.BasicAuth) || hasMask(project.Proxy):
		holder = "the project's headers, basic_auth or proxy"
	default:
		return nil
	}
	return failed(models.CauseLogin, "%s has the mask %s of a downloaded project file; put the real value there, or ${NAME}", holder, models.Masked)
}

func hasMask[Setting any](setting Setting) bool {
	return strings.Contains(mustJSON(setting), models.Masked)
}

// logIn does the login steps, and notes whether the site took the credentials.
func (a *attempt) logIn(ctx context.Context) error {
	v := a.visitor
	sent, err := a.doLoginSteps(ctx)
	stopped, known := stopOf(err)
	switch {
	case err == nil:
		a.logins = append(a.logins, Login{Account: v.name})
		return a.saveLogin(ctx)
	case known && stopped.cause == models.CauseLogin && sent && len(a.failures()) == 0:
		// A login that met a server error has not been turned down.
		a.logins = append(a.logins, Login{Account: v.name, Refusal: stopped.message})
	}
	return err
}

func (a *attempt) doLoginSteps(ctx context.Context) (sent bool, err error) {
	v, steps := a.visitor, a.visitor.account.Login
	sending := lastToSend(steps)
	var before loginPage
	var typedPassword bool
	for i, step := range steps {
		if i == sending {
			before = a.lookAtLogin(ctx)
		}
		err := a.doStep(ctx, steps, i)
		if errors.Is(err, errSkipped) {
			continue
		}
		if stopped, known := stopOf(err); (known && stopped.result == models.ResultBlocked) || errors.Is(err, errHung) {
			return i > sending, failed(models.CauseLogin, "the login of account %s failed at its step %d (%s)%s: %v", v.name, i+1, step.Action, a.onErrorPage(), err)
		}
		if err != nil {
			return false, err
		}
		typedPassword = typedPassword || (step.Value != "" && a.shows(ctx, "input[type=password]"))
	}
	after := a.lookAtLogin(ctx)
	login := arrival.Login{
		Page: a.signInSigns(ctx), TypedPassword: typedPassword, NewText: linesAdded(before.Text, after.Text), Credentials: after.comparedWith(before),
	}
	a.watch.inspect(func() {
		for _, r := range a.watch.journal.requests {
			login.Reloaded = login.Reloaded || (r.Type == "Document" && r.writes && r.URL == login.URL)
			login.Rejected = login.Rejected || (r.writes && r.Status/100 == 4 && a.job.Project.IsFirstParty(r.URL))
		}
	})
	login.Reloaded = login.Reloaded || (after.document != before.document && !arrival.Redirected(a.job.Project, before.url, login.URL))
	return true, missed(arrival.AfterLogin(v.name, v.account, login))
}

// lastToSend is the index of the last step that does more than wait.
func lastToSend(steps []models.Step) int {
	for i, step := range slices.Backward(steps) {
		if effect := step.Action.Spec().Effect; effect != models.EffectView && effect != models.EffectNone {
			return i
		}
	}
	return 0
}

func (a *attempt) onErrorPage() string {
	if page := a.watch.page(); page.status >= http.StatusBadRequest {
		return fmt.Sprintf(", on a page that answered %d", page.status)
	}
	return ""
}

// loginPage is what a login may change.
type loginPage struct {
	Text string `json:"text"`
	// Stored sums up the page's storage, and the cookies.
	Stored   []string `json:"stored"`
	url      string
	document proto.RuntimeExecutionContextID
}

// lookAtLogin makes do with what the browser can tell: a page that cannot be read shows no sign of a refusal.
func (a *attempt) lookAtLogin(ctx context.Context) loginPage {
	top := a.watch.tab().top()
	page, _ := runIn[loginPage](ctx, a, top, "the page", "loginPage", arguments{})
	page.url, page.document = a.watch.page().url, a.watch.worldOf(top)
	cookies, _ := a.visitor.context.Cookies(ctx)
	for _, cookie := range cookies {
		page.Stored = append(page.Stored, cookie.Value)
	}
	slices.Sort(page.Stored)
	return page
}

func (after loginPage) comparedWith(before loginPage) arrival.Credentials {
	switch {
	case len(after.Stored) == 0 && after.document != before.document:
		return arrival.CredentialsAbsent
	case slices.Equal(before.Stored, after.Stored):
		return arrival.CredentialsUnchanged
	default:
		return arrival.CredentialsChanged
	}
}

func linesAdded(before, after string) string {
	old := strings.Split(before, "\n")
	return strings.Join(slices.DeleteFunc(strings.Split(after, "\n"), func(line string) bool { return slices.Contains(old, line) }), "\n")
}

// signInSigns gives the account's signed_in the time of a step to show.
func (a *attempt) signInSigns(ctx context.Context) arrival.Page {
	signedIn := a.visitor.account.SignedIn
	shown := signedIn != "" && a.waitFor(ctx, models.Step{Selector: signedIn}) == nil
	return a.signsWith(ctx, shown)
}

func (a *attempt) signsWith(ctx context.Context, signedIn bool) arrival.Page {
	page := a.watch.page()
	return arrival.Page{URL: page.url, Status: page.status, ShowsSignedIn: signedIn, AsksForPassword: !signedIn && a.shows(ctx, "input[type=password]")}
}

func (a *attempt) shows(ctx context.Context, selector string) bool {
	_, _, err := runOn[struct{}](ctx, a, selector, "present", arguments{})
	return err == nil
}

// requireSession looks at the first page that a goto has opened for an account.
func (a *attempt) requireSession(ctx context.Context, asked string, typesNext bool) error {
	v := a.visitor
	if v.name == "" {
		return nil
	}
	page := arrival.FirstPage{Redirected: arrival.Redirected(a.job.Project, asked, a.watch.page().url), Stored: v.stored, TypesNext: typesNext}
	if v.stored && a.watch.page().status < http.StatusInternalServerError {
		page.Page = a.signInSigns(ctx)
	} else {
		page.Page = a.signsWith(ctx, v.account.SignedIn != "" && a.shows(ctx, v.account.SignedIn))
	}
	miss := arrival.AfterFirstGoto(v.name, v.account, page)
	if v.reused && (miss != nil || arrival.IsRefusal(page.Status)) {
		a.pool.logins.forget(a.job.Project, v.name)
		return errLoginExpired
	}
	return missed(miss)
}

// beginsWhereLoginLands reports whether the visitor's first step needs the page that its login leaves open.
func (a *attempt) beginsWhereLoginLands() bool {
	for _, step := range a.job.Check.Bundle.Steps[len(a.steps):] {
		if step.Action != models.ActionDialog && step.Action != models.ActionResize {
			return step.Action != models.ActionGoto
		}
	}
	return true
}

func (a *attempt) reopenLanding(ctx context.Context, landing string) error {
	if err := a.doStep(ctx, []models.Step{{Action: models.ActionGoto, URL: landing}}, 0); err != nil {
		a.pool.logins.forget(a.job.Project, a.visitor.name)
		return errLoginExpired
	}
	if err := a.requireSession(ctx, landing, false); err != nil {
		return err
	}
	a.visitor.stored = false
	return nil
}
