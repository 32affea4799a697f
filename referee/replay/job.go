package replay

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/replay/internal/chromium"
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
	// WatchImages looks for broken images after every step.
	WatchImages bool
	// Film takes a screenshot after every step.
	Film bool
	// Survey lists the final page's links, and leaves out an observation that cannot be read instead of blocking on it.
	Survey bool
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
	// Links are those of the final page of a survey.
	Links []Link

	viewport models.Viewport
	began    time.Time
}

// Replay makes one attempt once a slot is free. Its error is the context's: every other failure is in the attempt.
func (p *Pool) Replay(ctx context.Context, job Job) (Recording, error) {
	var recording Recording
	err := p.withBrowser(ctx, func(browser *chromium.Browser) { recording = newAttempt(browser, job).play(ctx) })
	switch {
	case ctx.Err() != nil:
		return Recording{}, ctx.Err()
	case err != nil:
		recording.Attempt = models.Attempt{Result: models.ResultError, Cause: models.CauseBrowser, Message: err.Error()}
	}
	return recording, nil
}
