package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"referee/models"
)

// How long a page has to stay the same before it is judged. A failure gets the longer times, since a false ticket
// costs more than a missed one.
const (
	secondLook     = 50 * time.Millisecond
	watchLoops     = 300 * time.Millisecond
	watchFailure   = 1100 * time.Millisecond
	watchWorkLimit = 4 * time.Second
	// A server may acknowledge a WebSocket's message at once, and answer it later.
	watchSocket        = 1100 * time.Millisecond
	watchSocketFailure = 3 * time.Second
	lookInterval       = 150 * time.Millisecond
)

// look is one reading of the page, and what the rule made of it.
type look struct {
	state     models.PageState
	ruling    Ruling
	structure string
	landmarks []string
	// places are the frames that the observations were read in.
	places []frame
	// busy is set if the page says so, with aria-busy.
	busy bool
	// obstacle is why an observation could not be read.
	obstacle error
}

func (l look) holds() bool { return l.obstacle == nil && l.ruling.Result == models.ResultHeld }

// sameAs lets an expect fail in another way each time, as that of a clock does.
func (l look) sameAs(other look, check models.Check) bool {
	steady := func(seen look) models.Values {
		values := maps.Clone(seen.state.Observed)
		for _, name := range check.FailedExpects(values) {
			delete(values, name)
		}
		return values
	}
	return l.ruling.Result == other.ruling.Result && (l.obstacle == nil) == (other.obstacle == nil) &&
		maps.EqualFunc(steady(l), steady(other), models.Value.Equal)
}

// conclude judges the settled page. Settling leaves clocks, polls and streams running, so where there are any it
// also sees to it that they leave the observations alone.
func (a *attempt) conclude(ctx context.Context) (look, error) {
	var last look
	var sameSince time.Time
	settled, patience := time.Now(), time.Duration(0)
	for {
		next, err := a.lookAtPage(ctx)
		if err != nil && !errors.Is(err, errStale) {
			return last, err
		}
		if stale := err != nil; stale || sameSince.IsZero() || !next.sameAs(last, a.job.Check) {
			if (stale || !sameSince.IsZero()) && time.Now().After(a.calm.limit) {
				return last, blocked(models.CauseUnsettled, "the page never settled: after %s what is observed was still changing", seconds(settleLimit))
			}
			sameSince = time.Now()
		}
		wait := lookInterval
		if err == nil {
			last, wait = next, max(a.timeToWatch(next, sameSince), time.Until(settled.Add(a.patienceFor(next))))
			// Trying an expect again does not count against the page's time to settle.
			if more := a.patienceFor(next) - patience; more > 0 {
				patience, a.calm.limit = patience+more, a.calm.limit.Add(more)
			}
		}
		if wait <= 0 {
			return last, a.doubtOf(last)
		}
		if err := pause(ctx, min(wait, lookInterval)); err != nil {
			return last, err
		}
		if err := a.settle(ctx); err != nil {
			return last, err
		}
	}
}

// doubtOf says why the final look cannot be judged, or returns nil.
func (a *attempt) doubtOf(last look) error {
	var gone error
	if last.obstacle != nil || last.ruling.Result == models.ResultReproduced {
		gone = a.restsOnGoneNotice(last)
	}
	return cmp.Or(gone, last.obstacle, a.watch.requireDownloads())
}

// timeToWatch is how much longer the page has to be watched before a look can stand.
func (a *attempt) timeToWatch(current look, sameSince time.Time) time.Duration {
	page, failing := a.calm, !current.holds()
	looping := page.LoopPeriodMS >= 0 || page.inFlight
	polling := looping && page.repeating

	var stableFor time.Duration
	if looping {
		stableFor = max(watchLoops, time.Duration(page.LoopPeriodMS+100)*time.Millisecond)
	} else if page.streaming || page.WorkerAsked || len(a.watch.unanswered()) > 0 {
		stableFor = watchLoops
	}
	if failing {
		if stableFor > 0 {
			stableFor = max(stableFor, watchFailure)
		}
		stableFor = max(stableFor, secondLook)
	}
	if page.socketWritten {
		stableFor = max(stableFor, watchSocket)
	}
	wait := time.Until(sameSince.Add(stableFor))

	// A poll may be the wait for a job that the step began, and a clock its progress bar. Those end by themselves.
	switch {
	case failing && polling && page.byAction:
		wait = max(wait, time.Until(page.limit))
	case polling && (failing || page.byAction), failing && (current.busy || page.NewLoop):
		wait = max(wait, time.Until(a.stepEnded.Add(watchWorkLimit)))
	}
	if failing && page.socketWritten {
		wait = max(wait, time.Until(a.stepEnded.Add(watchSocketFailure)))
	}
	if failing && page.LateTimerMS > 0 {
		wait = max(wait, min(time.Duration(page.LateTimerMS+1)*time.Millisecond, time.Until(a.stepEnded.Add(watchWorkLimit))))
	}
	return wait
}

// lookAtPage reads the observations that no step has read, and has them judged.
func (a *attempt) lookAtPage(ctx context.Context) (look, error) {
	if err := a.requireOnSite(); err != nil {
		return look{}, err
	}
	if a.watch.isBlank() {
		// The steps have only made requests.
		a.learnCookies(ctx)
		return a.judged(look{obstacle: a.requireDeeds()}, models.Values{}, "", nil), nil
	}
	if err := a.clearOverlays(ctx, a.unreadSelectors()...); err != nil {
		return look{}, err
	}
	about, err := runIn[struct {
		Title     string              `json:"title"`
		Busy      bool                `json:"busy"`
		Landmarks []string            `json:"landmarks"`
		Language  string              `json:"language"`
		Stored    []models.StoredItem `json:"stored"`
	}](ctx, a, a.watch.tab().top(), "the page", "about", arguments{})
	if err != nil {
		return look{}, err
	}
	a.secrets.AddStored(about.Stored)
	a.learnCookies(ctx)
	readings, obstacle, err := a.readRemaining(ctx)
	if err == nil && a.job.Survey {
		obstacle, err = nil, a.surveyPage(ctx)
	}
	if err != nil {
		return look{}, err
	}
	seen := look{busy: about.Busy, landmarks: about.Landmarks, obstacle: obstacle, structure: structureOf(readings)}
	values := models.Values{}
	for name, read := range readings {
		values[name] = read.value
		seen.places = append(seen.places, read.in)
	}
	sights, unseen := a.lookForTrouble(ctx, readings)
	if _, known := stopOf(unseen); unseen != nil && !known {
		return look{}, unseen
	}
	seen.obstacle = cmp.Or(a.requireDeeds(), seen.obstacle, unseen)
	seen.state = models.PageState{Signals: sights, Language: cmp.Or(about.Language, a.setup.Locale)}
	return a.judged(seen, values, about.Title, a.findBrokenImages(ctx)), nil
}

// judged completes a look with what the page has done, and asks the rule unless something could not be read.
func (a *attempt) judged(seen look, values models.Values, title string, brokenImages []string) look {
	a.browser.Flush()
	seen.obstacle = cmp.Or(seen.obstacle, a.watch.requireBodies())
	state := a.pageState(values, title, brokenImages)
	state.Signals, state.Language = append(state.Signals, seen.state.Signals...), seen.state.Language
	seen.state = state
	if seen.obstacle == nil {
		seen.ruling = a.rule(seen.state)
	}
	return seen
}
