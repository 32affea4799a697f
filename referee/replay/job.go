package replay

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/internal/arrival"
	"referee/referee/internal/inventory"
	"referee/referee/replay/internal/chromium"
	"referee/referee/replay/internal/trace"
)

// Job describes one attempt.
type Job struct {
	Project models.Project
	Check   models.Check
	// Rule judges a page. It is asked more than once, since a failure gets a second look.
	Rule func(models.PageState) Ruling
	// IsThirdParty classes a URL. With CutOffThirdParties, the page cannot reach those.
	IsThirdParty       func(address string) bool
	CutOffThirdParties bool
	// AllowClientErrors lets a goto answer 4xx.
	AllowClientErrors bool
	// Reads reports whether the rule uses a built-in name of conditions. What it does not read may be left out.
	Reads func(name string) bool
	// OnlyLastErrors keeps only the errors that were new in the last step that acts. One that every page has is no cause.
	OnlyLastErrors bool
	// KeepBodies keeps the bodies of first-party answers.
	KeepBodies bool
	// Earlier is an attempt that saw the bug. With it, an attempt that holds is blocked unless it got to the same place.
	Earlier *models.Attempt
	// UniqueTexts changes the texts that the steps type into ones that the site has never been sent.
	UniqueTexts bool
	// WatchImages looks for broken images after every step.
	WatchImages bool
	// Witness gathers the trouble that bears on a finder's own condition that fails, or on what blocks the attempt.
	Witness bool
	// OnBaseline leaves the reset hook alone. ReadOnly also refuses every write but the login's, and skips the cleanup.
	OnBaseline, ReadOnly bool
	// SharesAccount says that other attempts use the account's kept login meanwhile. This one ends rather than write or log in.
	SharesAccount bool
	// Film takes a screenshot after every step.
	Film bool
	// Survey lists the final page's links and takes its inventory. It leaves out what cannot be read instead of blocking on it.
	Survey bool
	// Drive gives a survey its steps as it goes, in place of the check's. It is called anew if the attempt has to begin again.
	Drive func(context.Context, *Session) error
}

func (j Job) reads(name string) bool { return j.Reads != nil && j.Reads(name) }

// looksFor reports whether the rule, or a scan, needs a kind of signal that is not there for the taking.
func (j Job) looksFor(kind models.SignalKind) bool {
	switch kind {
	case models.SignalGarbledText, models.SignalWideElement:
		return j.reads(string(kind)) || j.Survey
	case models.SignalDeadControl, models.SignalLostInput:
		return j.reads(string(kind)) || j.Drive != nil && !j.ReadOnly
	default:
		return j.reads(string(kind))
	}
}

func (j Job) goal() arrival.Goal {
	// A rule of which nothing is known may be about any status.
	mayRead := func(name string) bool { return j.Reads == nil || j.Reads(name) }
	return arrival.Goal{
		Project: j.Project, Check: j.Check, Reads: mayRead, TakesClientErrors: j.AllowClientErrors, AnyStatus: j.Survey, Earlier: j.Earlier,
	}
}

// Ruling is what a rule makes of a page.
type Ruling struct {
	Result models.Result
	// Cause and Message explain a blocked result.
	Cause   models.Cause
	Message string
	// Offending has the indexes at fault in each observation, for the screenshot.
	Offending map[string][]int
}

// Recording is all that an attempt saw, with secrets removed.
type Recording struct {
	// Attempt has every signal and request, and no evidence yet.
	Attempt  models.Attempt
	Timeline models.Timeline
	// Frames has a JPEG for each step of the timeline, or nil where the page gave none. The last is the final page.
	Frames [][]byte
	// Links and Inventory are those of the final page of a survey.
	Links     []Link
	Inventory inventory.Page
	// Logins are those whose credentials were sent.
	Logins []Login
	// NeedsAccount is set if the attempt could not go on while it shared its account. It then counts for nothing.
	NeedsAccount bool

	viewport models.Viewport
	began    time.Time
	document trace.Document
	// loginExpired is set if the attempt ended because the site no longer took a login that was kept.
	loginExpired bool
}

// Overlaps reports whether two attempts were under way at the same time.
func (r Recording) Overlaps(other Recording) bool {
	ended := func(r Recording) time.Time {
		return r.began.Add(time.Duration(r.Attempt.DurationMS) * time.Millisecond)
	}
	return r.began.Before(ended(other)) && other.began.Before(ended(r))
}

// Replay makes one attempt once a slot is free. Its error is the context's: every other failure is in the attempt.
func (p *Pool) Replay(ctx context.Context, job Job) (Recording, error) {
	var recording Recording
	err := p.withBrowser(ctx, func(browser *chromium.Browser) {
		// Each try forgets the login that had expired, so there is at most one more for each account.
		for try := 0; try == 0 || (recording.loginExpired && try <= len(job.Check.Bundle.Accounts())); try++ {
			recording = newAttempt(p, browser, job).play(ctx)
		}
	})
	switch {
	case ctx.Err() != nil:
		return Recording{}, ctx.Err()
	case err != nil:
		recording.Attempt = models.Attempt{Result: models.ResultError, Cause: models.CauseBrowser, Message: err.Error()}
	}
	return recording, nil
}
