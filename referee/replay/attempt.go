package replay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/boundary"
	"referee/referee/replay/internal/chromium"
	"referee/referee/replay/internal/secrets"
)

const attemptLimit = 120 * time.Second

// attempt drives one browser context through a job. Only the goroutine that plays it uses it.
type attempt struct {
	job     Job
	setup   models.Setup
	account models.Account
	browser *chromium.Browser
	proxy   *boundary.Proxy
	context *chromium.Context
	watch   *watcher
	secrets *secrets.Set

	calm calm
	// navigationLimit is how long the current step waits for a document.
	navigationLimit time.Duration
	// stepEnded is when the last step's action was done, and the page began to settle.
	stepEnded   time.Time
	lastClicked place
	// early holds what observe steps have read.
	early        map[string]reading
	brokenImages []string
	links        []Link
	steps        []models.TimedStep
	frames       [][]byte
}

func newAttempt(browser *chromium.Browser, job Job) *attempt {
	setup := job.Check.Bundle.Setup.WithDefaults()
	if setup.UserAgent == "" {
		setup.UserAgent = browser.UserAgent
	}
	account := job.Project.Accounts[setup.Account]
	a := &attempt{job: job, setup: setup, account: account, browser: browser, secrets: secrets.Of(account), early: map[string]reading{}}
	a.watch = newWatcher(job, setup, account, a.secrets)
	return a
}

func (a *attempt) play(parent context.Context) Recording {
	began := time.Now()
	whole, abort := context.WithCancelCause(parent)
	defer abort(nil)
	a.watch.abort, a.watch.outage = abort, &outageWatch{probe: func() error { return Probe(whole, a.job.Project) }}
	defer context.AfterFunc(a.browser.Life(), func() { abort(chromium.ErrGone) })()
	ctx, cancel := context.WithTimeoutCause(whole, attemptLimit,
		blocked(models.CauseUnsettled, "the attempt reached its limit of %.0f s", attemptLimit.Seconds()))
	defer cancel()
	defer a.close()

	last, step, err := a.perform(ctx)
	result := a.resultOf(last, step, err)
	if !errors.Is(err, errHung) {
		a.filmFinalPage(whole, last)
	}
	a.learnCookies(whole)
	result.DurationMS = time.Since(began).Milliseconds()
	return a.recording(result, began)
}

// perform returns the final look at the page, or the error that stopped the attempt and the step at which it did.
func (a *attempt) perform(ctx context.Context) (last look, step int, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("internal error: %v", panicked)
		}
	}()
	if err := a.prepare(ctx); err != nil {
		return look{}, 0, err
	}
	a.watch.startRecording()
	steps := a.job.Check.Bundle.Steps
	for i := range steps {
		if err := a.recordStep(ctx, steps, i); err != nil {
			return look{}, i + 1, err
		}
	}
	last, err = a.conclude(ctx)
	return last, 0, err
}

func (a *attempt) prepare(ctx context.Context) (err error) {
	if err := a.resetSite(ctx); err != nil {
		return err
	}
	policy := boundary.Policy{Project: a.job.Project}
	if a.job.CutOffThirdParties {
		policy.CutOff = a.job.IsThirdParty
	}
	if a.proxy, err = boundary.Open(policy); err != nil {
		return err
	}
	opening, cancel := context.WithTimeoutCause(ctx, chromium.AnswerPatience, errHung)
	defer cancel()
	if a.context, err = a.browser.NewContext(opening, a.proxy.Address, policy.Bypass(), a.watch); err == nil {
		err = a.context.OpenTab(opening, a.setup.Viewport.Width, a.setup.Viewport.Height)
	}
	if err == nil {
		err = a.watch.await(opening, func() bool { return len(a.watch.tabs) > 0 })
	}
	if err == nil {
		// Commands are handled in order, so this answer means that the tab has been set up.
		err = send(opening, a, a.watch.tab(), proto.PageGetFrameTree{})
		a.browser.Flush()
	}
	if stopped, known := stopOf(context.Cause(ctx)); known {
		return stopped
	}
	if err != nil {
		a.browser.CloseIfHung()
		return failed(models.CauseBrowser, "the browser could not open a tab: %v", err)
	}
	return a.signIn(ctx)
}

func (a *attempt) recordStep(ctx context.Context, steps []models.Step, i int) error {
	a.watch.noteStep(i + 1)
	a.steps = append(a.steps, models.TimedStep{Title: steps[i].String(), StartMS: a.watch.elapsedMS()})
	err := a.doStep(ctx, steps, i)
	timed := &a.steps[i]
	timed.EndMS, timed.URL = a.watch.elapsedMS(), a.watch.page().url
	if err != nil {
		timed.Failure = err.Error()
		return err
	}
	if i == len(steps)-1 {
		// The final look and the final screenshot stand for the last step's.
		return nil
	}
	a.filmStep(ctx, steps[i])
	a.brokenImages = append(a.brokenImages, a.findBrokenImages(ctx)...)
	return nil
}

func (a *attempt) resultOf(last look, step int, err error) models.Attempt {
	result := models.Attempt{Result: last.ruling.Result, Cause: last.ruling.Cause, Message: last.ruling.Message}
	if err != nil {
		stopped := a.explain(err)
		result = models.Attempt{Result: stopped.result, Cause: stopped.cause, Message: stopped.message, Selector: stopped.selector, Step: step}
		last.state = a.pageState(last.state.Observed, "", nil)
	}
	if result.Result != models.ResultHeld && result.Cause != models.CauseBrowser {
		if down := a.watch.outage.verdict(result.Result == models.ResultError || a.watch.awaitsOwnDocument()); down != nil {
			result = models.Attempt{Result: models.ResultError, Cause: models.CauseSiteDown, Message: down.Error()}
		}
	}
	if result.Result == models.ResultError {
		return result
	}
	state := last.state
	result.Observed, result.URL, result.Title, result.Status = state.Observed, state.URL, state.Title, state.Status
	result.Signals, result.Requests, result.Structure = state.Signals, state.Requests, last.structure
	result.OpenRequests, result.ThirdParties, result.Refused = a.watch.unanswered(), a.watch.thirdPartyHosts(), a.refused()
	return result
}

// explain tells a page that hangs, which blocks the attempt, from a browser that does, which is our error.
func (a *attempt) explain(err error) *stop {
	stopped, known := stopOf(err)
	switch {
	case !known && !errors.Is(err, errHung):
		return failed(models.CauseBrowser, "%v", err)
	case a.browser.CloseIfHung():
		return failed(models.CauseBrowser, "the browser stopped responding")
	case known:
		return stopped
	default:
		return blocked(models.CauseUnsettled, "%v", errHung)
	}
}

func (a *attempt) close() {
	if a.context != nil {
		a.context.Close()
	}
	if a.proxy != nil {
		a.proxy.Close()
	}
}

// pause waits for a time, unless the attempt ends first.
func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
