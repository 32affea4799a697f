package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/internal/arrival"
	"referee/referee/internal/inventory"
	"referee/referee/replay/internal/chromium"
	"referee/referee/replay/internal/secrets"
	"referee/referee/replay/internal/trace"
)

const attemptLimit = 120 * time.Second

// attempt drives a job's browser contexts through it. Only the goroutine that plays it uses it.
type attempt struct {
	// job has the attempt's own values in its check, and written is the check as its bundle has it.
	job     Job
	written models.Check
	fresh   models.Values
	unique  uniqueTexts
	setup   models.Setup
	pool    *Pool
	browser *chromium.Browser
	watch   *watcher
	secrets *secrets.Set
	// visitor is the one of the visitors that acts.
	visitor  *visitor
	visitors []*visitor
	logins   []Login

	calm calm
	// navigationLimit is how long the current step waits for a document.
	navigationLimit time.Duration
	// stepEnded is when the last step's action was done, and the page began to settle. stepTook includes the settling.
	stepEnded   time.Time
	stepTook    time.Duration
	lastClicked place
	// maySkip is set until an optional step has looked for its element.
	maySkip bool
	// expectsMet counts the next steps that are expects, and have held before the page settled.
	expectsMet int
	// action is the last step that gave the page input or loaded one, and fields what became of those that steps filled.
	action action
	fields fields
	// faultsIn has the frames in which the page script has found something to outline.
	faultsIn []frame
	// earlierSignals counts those of the journal that the job leaves out.
	earlierSignals int
	// clearing is set while an overlay is being put away.
	clearing   bool
	dismissals int
	// calls counts the calls of request steps, and requestStatus is what the last one answered.
	calls, requestStatus int
	// early holds what observe steps have read, and watchedIn the documents in which frames watch for `appeared`.
	early     map[string]reading
	watchedIn map[string]proto.RuntimeExecutionContextID
	// found has the place of what each selector last matched, and names what the page calls that.
	found, names map[string]string
	targets      []string
	trail        models.Trail
	skipped      []int
	brokenImages []string
	links        []Link
	inventory    inventory.Page
	steps        []models.TimedStep
	frames       [][]byte
	document     trace.Document
}

func newAttempt(pool *Pool, browser *chromium.Browser, job Job) *attempt {
	a := &attempt{
		written: job.Check, fresh: makeFresh(job.Check.Bundle.Fresh), setup: job.Check.Bundle.Setup.WithDefaults(),
		pool: pool, browser: browser, secrets: secrets.Of(job.Project),
		early: map[string]reading{}, watchedIn: map[string]proto.RuntimeExecutionContextID{}, found: map[string]string{}, names: map[string]string{},
	}
	a.setup.UserAgent = cmp.Or(a.setup.UserAgent, browser.UserAgent)
	job.Check = job.Check.WithFresh(a.fresh)
	a.job, a.watch = job, newWatcher(job, a.setup, a.secrets)
	return a
}

func (a *attempt) play(parent context.Context) Recording {
	began := time.Now()
	whole, abort := context.WithCancelCause(parent)
	defer abort(nil)
	a.watch.abort, a.watch.outage = abort, &outageWatch{probe: func() arrival.Site {
		// An attempt that the page has ended must still find out whether the site is up.
		site, _ := probeSite(parent, a.job.Project)
		return site
	}}
	defer context.AfterFunc(a.browser.Life(), func() { abort(chromium.ErrGone) })()
	ctx, cancel := context.WithTimeoutCause(whole, attemptLimit,
		blocked(models.CauseUnsettled, "the attempt reached its limit of %.0f s", attemptLimit.Seconds()))
	defer cancel()
	defer a.close()

	last, step, err := a.perform(ctx)
	// A final look at the page has learnt them already.
	if last.state.URL == "" || err != nil {
		a.learnSecrets(whole, err)
	}
	result := a.resultOf(last, step, err)
	if !errors.Is(err, errHung) {
		result.Witnessed = a.witness(whole, result)
		a.filmFinalPage(whole, last)
		a.copyDocument(whole, result)
	}
	result.DurationMS = time.Since(began).Milliseconds()
	recording := a.recording(result, began)
	recording.Attempt.CleanupFailure = a.secrets.Clean(a.cleanUp(whole))
	recording.Logins, recording.loginExpired = a.loginsTried(result), errors.Is(err, errLoginExpired)
	recording.NeedsAccount = errors.Is(context.Cause(whole), errNeedsAccount)
	return recording
}

// loginsTried leaves out a refusal that came of an outage, or of our own way to the site.
func (a *attempt) loginsTried(result models.Attempt) []Login {
	var tried []Login
	for _, login := range a.logins {
		if login.Refusal == "" || result.Result != models.ResultError || result.Cause == models.CauseLogin {
			tried = append(tried, Login{Account: login.Account, Refusal: a.secrets.Clean(login.Refusal)})
		}
	}
	return tried
}

// perform returns the final look at the page, or the error that stopped the attempt and the step at which it did.
func (a *attempt) perform(ctx context.Context) (last look, step int, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("internal error: %v", panicked)
		}
	}()
	if err := a.resetSite(ctx); err != nil {
		return look{}, 0, err
	}
	if err := a.becomeVisitor(ctx, a.setup.Account); err != nil {
		return look{}, 0, err
	}
	a.watch.startRecording()
	if a.job.Drive != nil {
		// A driver looks after its session itself.
		a.visitor.browsing = true
		return look{ruling: Ruling{Result: models.ResultHeld}}, 0, a.job.Drive(ctx, &Session{attempt: a})
	}
	for i := range a.job.Check.Bundle.Steps {
		if err := a.recordStep(ctx, i); err != nil {
			return look{}, i + 1, err
		}
	}
	last, err = a.conclude(ctx)
	return last, 0, err
}

func (a *attempt) recordStep(ctx context.Context, i int) error {
	a.makeUnique(ctx, i)
	steps := a.job.Check.Bundle.Steps
	step, last := steps[i], i == len(steps)-1
	a.watch.noteStep(i + 1)
	a.steps = append(a.steps, models.TimedStep{Title: step.String(), StartMS: a.watch.elapsedMS()})
	a.beginStepTrail(step, last)
	if a.job.OnlyLastErrors && setsOff(step) {
		a.earlierSignals = math.MaxInt
		// The first page has nothing before it to tell its usual errors by.
		if a.visitor.browsing {
			a.earlierSignals = locked(a.watch, func() int { return len(a.watch.journal.signals) })
		}
	}
	if step.Action.Spec().Effect != models.EffectNone {
		a.watchStep(ctx, i)
	}
	delete(a.names, step.Selector)
	err := a.withNearMatches(ctx, a.doWatchedStep(ctx, steps, i))
	if step.Action == models.ActionWait {
		// What follows it is about the page after that time, and not about what came and went meanwhile.
		a.watchStep(ctx, i)
		a.watch.update(func() { a.watch.glimpses.gone = nil })
	}
	timed := &a.steps[i]
	if errors.Is(err, errSkipped) {
		a.skipped, timed.Title, err = append(a.skipped, i+1), timed.Title+": skipped", nil
	}
	if err == nil && step.Action == models.ActionGoto {
		err = a.requireAskedPage(ctx, steps, i)
	}
	a.endStepTrail(i)
	a.targets = append(a.targets, a.asWritten(a.names[step.Selector]))
	timed.EndMS, timed.URL = a.watch.elapsedMS(), a.watch.page().url
	if err != nil {
		timed.Failure = err.Error()
		return err
	}
	if last {
		// The final look and the final screenshot stand for the last step's.
		return nil
	}
	a.filmStep(ctx, step)
	a.brokenImages = append(a.brokenImages, a.findBrokenImages(ctx)...)
	return nil
}

// resultOf puts together what the attempt saw, and has it decided whether that counts.
func (a *attempt) resultOf(last look, step int, err error) models.Attempt {
	result := models.Attempt{Result: last.ruling.Result, Cause: last.ruling.Cause, Message: last.ruling.Message}
	if err != nil {
		stopped := a.explain(err)
		result = models.Attempt{Result: stopped.result, Cause: stopped.cause, Message: stopped.message, Selector: stopped.selector, Step: step}
		last.state = a.pageState(last.state.Observed, "", nil)
	}
	if result.Result != models.ResultError {
		state := last.state
		result.Observed, result.URL, result.Title, result.Status = state.Observed, state.URL, state.Title, state.Status
		result.Signals, result.Requests, result.Happenings, result.Structure = state.Signals, state.Requests, state.Happenings, last.structure
		result.OpenRequests, result.ThirdParties, result.Refused = a.watch.unanswered(), a.watch.thirdPartyHosts(), a.refused()
		result.Language, result.RefusedWrites = state.Language, a.refusedWrites()
		result.Fresh, result.Skipped, result.Trail = a.fresh, a.skipped, a.finishTrail(last)
		if slices.ContainsFunc(a.targets, func(name string) bool { return name != "" }) {
			result.Targets = a.targets
		}
	}
	goal := a.job.goal()
	goal.Check = a.written
	// The earlier attempt was stored without its secrets, so this one is compared without them too.
	return goal.Decide(a.secrets.FromAttempt(result), a.siteDuring(result))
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
	for _, v := range a.visitors {
		v.close()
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
