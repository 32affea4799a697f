package models

import "slices"

// Result is how one attempt ended.
type Result string

// The results of an attempt. An error is our side's failure, and counts in neither k nor n.
const (
	ResultReproduced Result = "reproduced"
	ResultHeld       Result = "held"
	ResultBlocked    Result = "blocked"
	ResultError      Result = "error"
)

// Cause says, for programs, why an attempt was blocked or ended in an error.
type Cause string

// The causes of a blocked attempt.
const (
	CauseMissing    Cause = "missing"      // nothing matched the selector
	CauseAmbiguous  Cause = "ambiguous"    // several elements matched
	CauseUnusable   Cause = "unusable"     // the element was covered, disabled, moving or of the wrong kind
	CauseUnreadable Cause = "unreadable"   // the text held no number, or several; or the condition could not be evaluated
	CauseNavigation Cause = "navigation"   // a page did not load, answered 4xx or lay off the site
	CauseUnsettled  Cause = "unsettled"    // the page kept changing, or hung
	CauseOutOfScope Cause = "out_of_scope" // the rule's match or given did not apply
	CauseElsewhere  Cause = "elsewhere"    // the condition held, but not at the place where an earlier run saw the bug
)

// The causes of an error.
const (
	CauseBrowser  Cause = "browser"
	CauseLogin    Cause = "login"
	CauseReset    Cause = "reset"
	CauseSiteDown Cause = "site_down"
	CauseTLS      Cause = "tls"            // a first-party certificate is not trusted
	CauseProxy    Cause = "proxy"          // the project's proxy refused, or could not be reached
	CausePaused   Cause = "account_paused" // the account's login has been refused too often to be tried again
)

// Attempt is one replay in a browser context of its own.
type Attempt struct {
	Result   Result `json:"result"`
	Observed Values `json:"observed,omitempty"`
	// Step is the step that stopped the attempt, counted from 1. It is 0 if no step did.
	Step    int    `json:"step,omitempty"`
	Message string `json:"message,omitempty"`
	Cause   Cause  `json:"cause,omitempty"`
	// Selector is the one that stopped the attempt.
	Selector   string `json:"selector,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	// URL is the page that the attempt ended on.
	URL string `json:"url,omitempty"`
	// Title, Status and Requests are kept where the condition reads them, so that a stored attempt can be explained.
	Title    string    `json:"title,omitempty"`
	Status   int       `json:"status,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	// Language is the page's, where the condition looks at the order of texts.
	Language string `json:"language,omitempty"`
	// Happenings are kept likewise.
	Happenings
	// Fresh has the values that this attempt made up.
	Fresh Values `json:"fresh,omitempty"`
	// Targets has, for each step that was begun, the name that the page shows for its element, or nothing.
	Targets []string `json:"targets,omitempty"`
	// Skipped are the optional steps that had no match, counted from 1.
	Skipped []int `json:"skipped,omitempty"`
	// CleanupFailure says why the cleanup steps could not all be done. It has no bearing on the result.
	CleanupFailure string `json:"cleanup_failure,omitempty"`
	// Signals are those of the kinds that the condition reads, third parties' included.
	Signals []Signal `json:"signals,omitempty"`
	// Witnessed is the trouble that bears on a finder's own condition, or on what blocked the attempt.
	Witnessed Witnessed `json:"witnessed,omitzero"`
	// ThirdParties are the third-party hosts that the page asked for something.
	ThirdParties []string `json:"third_parties,omitempty"`
	// OpenRequests were still unanswered when settling reached its cap.
	OpenRequests []string `json:"open_requests,omitempty"`
	// Refused are the addresses that the network boundary kept the page from.
	Refused []string `json:"refused,omitempty"`
	// RefusedWrites are the writes that a baseline was kept from. With one, the attempt says nothing about the baseline.
	RefusedWrites []string `json:"refused_writes,omitempty"`
	// Structure is a hash of the markup around the observed elements, blind to text and generated names.
	Structure string   `json:"structure,omitempty"`
	Trail     Trail    `json:"trail,omitzero"`
	Evidence  Evidence `json:"evidence,omitzero"`
}

// Evidence locates an attempt's files: keys in an evidence store, paths in a folder, or URLs in the API.
type Evidence struct {
	// Screenshot is a JPEG of the final page, with the observed elements outlined.
	Screenshot string `json:"screenshot,omitempty"`
	// Trace opens in Playwright's trace viewer.
	Trace string `json:"trace,omitempty"`
	// Timeline is a Timeline in JSON.
	Timeline string `json:"timeline,omitempty"`
	// Steps has a JPEG for each step done. Only the attempt that is shown has them, and one that disagrees with it.
	Steps []string `json:"steps,omitempty"`
	// Expired is true once the files have been removed for their age. The other fields are then empty.
	Expired bool `json:"expired,omitempty"`
}

// Run is the replays of one finding, made at one time.
type Run struct {
	// Attempts are in the order in which they were started. An error that a retry made good is left out.
	Attempts []Attempt `json:"attempts"`
	// WithoutThirdParties is the further, uncounted, replay with third parties cut off, if one was made.
	WithoutThirdParties *Attempt `json:"without_third_parties,omitempty"`
	// WithUniqueTexts is the further, uncounted, replay with the typed texts made unique, if one was made.
	WithUniqueTexts *Attempt `json:"with_unique_texts,omitempty"`
	// ForBacking are the further attempts that a backing rule needed. They count for that rule alone.
	ForBacking []Attempt `json:"for_backing,omitempty"`
	// Baseline is nil unless the finding passed the bar, and its environment has one.
	Baseline *Baseline `json:"baseline,omitempty"`
}

// Uncounted lists the further replays that were made.
func (r Run) Uncounted() []*Attempt {
	further := []*Attempt{r.WithoutThirdParties, r.WithUniqueTexts}
	for i := range r.ForBacking {
		further = append(further, &r.ForBacking[i])
	}
	if r.Baseline != nil {
		for i := range r.Baseline.Attempts {
			further = append(further, &r.Baseline.Attempts[i])
		}
	}
	return slices.DeleteFunc(further, func(attempt *Attempt) bool { return attempt == nil })
}

// Count returns the number of attempts with a result.
func (r Run) Count(result Result) int {
	count := 0
	for _, attempt := range r.Attempts {
		if attempt.Result == result {
			count++
		}
	}
	return count
}

// Tally returns k, the attempts that reproduced, and n, the attempts that count.
func (r Run) Tally() (k, n int) {
	return r.Count(ResultReproduced), len(r.Attempts) - r.Count(ResultError)
}

// Shown returns the index of the attempt that best explains the run, or -1 if there is none.
func (r Run) Shown() int {
	for _, result := range []Result{ResultReproduced, ResultBlocked, ResultHeld, ResultError} {
		for i, attempt := range r.Attempts {
			if attempt.Result == result {
				return i
			}
		}
	}
	return -1
}

// InWords names a result for people.
func (r Result) InWords() string {
	if r == ResultHeld {
		return "passed"
	}
	return string(r)
}
