package replay

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/boundary"
	"referee/referee/replay/internal/chromium"
)

// visitor is one account on the site, or nobody, in a browser context of its own.
type visitor struct {
	name    string
	account models.Account
	proxy   *boundary.Proxy
	context *chromium.Context
	// current is the tab that it uses. The watcher's lock guards it.
	current *tab
	// lastClicked is kept here while another visitor acts.
	lastClicked place
	// stored is set if its session came from a stored state, and reused if that was an earlier attempt's login.
	stored, reused bool
	// browsing is set once one of the bundle's steps has opened a page for it.
	browsing bool
}

// listener passes a context's events on to the attempt's watcher, and tells it whose new tabs are.
type listener struct {
	*watcher
	owner *visitor
}

// Attached implements chromium.Listener.
func (l listener) Attached(session chromium.Session, target chromium.Target) {
	l.attached(l.owner, session, target)
}

func (a *attempt) policyFor(account string) boundary.Policy {
	policy := boundary.Policy{
		Project: a.job.Project, Account: a.job.Project.Accounts[account], IsThirdParty: a.job.IsThirdParty, CutOff: a.job.CutOffThirdParties,
		ReadOnly: a.job.ReadOnly,
	}
	if a.job.SharesAccount {
		policy.OnWrite = func() { a.watch.abort(errNeedsAccount) }
	}
	return policy
}

// becomeVisitor goes on as an account. It is signed in when it is first needed, since the steps so far may have made it.
func (a *attempt) becomeVisitor(ctx context.Context, name string) error {
	if a.visitor != nil {
		a.visitor.lastClicked = a.lastClicked
	}
	for _, known := range a.visitors {
		if known.name == name {
			a.visitor, a.lastClicked = known, known.lastClicked
			a.watch.update(func() { a.watch.current = known.current })
			return send(ctx, a, a.watch.tab(), proto.PageBringToFront{})
		}
	}
	a.visitor, a.lastClicked = &visitor{name: name, account: a.job.Project.Accounts[name]}, nil
	a.secrets.AddAccount(a.visitor.account)
	defer a.watch.unrecorded()()
	if err := a.open(ctx, a.visitor); err != nil {
		return err
	}
	if !a.job.SharesAccount {
		defer a.visitor.proxy.AllowWrites()()
	}
	return a.signIn(ctx)
}

func (a *attempt) open(ctx context.Context, v *visitor) (err error) {
	policy := a.policyFor(v.name)
	if v.proxy, err = boundary.Open(policy, a.pool.identity); err != nil {
		return err
	}
	a.visitors = append(a.visitors, v)
	opening, cancel := context.WithTimeoutCause(ctx, chromium.AnswerPatience, errHung)
	defer cancel()
	err = a.openFirstTab(opening, v, policy.Bypass())
	if stopped, known := stopOf(context.Cause(ctx)); known {
		return stopped
	}
	if err != nil {
		a.browser.CloseIfHung()
		return failed(models.CauseBrowser, "the browser could not open a tab: %v", err)
	}
	return nil
}

func (a *attempt) openFirstTab(ctx context.Context, v *visitor, bypass string) (err error) {
	if v.context, err = a.browser.NewContext(ctx, v.proxy.Address, bypass, listener{a.watch, v}); err != nil {
		return err
	}
	if a.job.reads("downloads") {
		v.context.AllowDownloads()
	}
	if err := v.context.OpenTab(ctx, a.setup.Viewport.Width, a.setup.Viewport.Height); err != nil {
		return err
	}
	if err := a.watch.await(ctx, func() bool { return v.current != nil }); err != nil {
		return err
	}
	a.watch.update(func() { a.watch.current = v.current })
	// Commands are handled in order, so this answer means that the tab has been set up.
	defer a.browser.Flush()
	return send(ctx, a, a.watch.tab(), proto.PageGetFrameTree{})
}

func (v *visitor) close() {
	if v.context != nil {
		v.context.Close()
	}
	v.proxy.Close()
}
