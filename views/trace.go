package views

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"referee/models"
)

// Trace is one attempt as the trace view shows it.
type Trace struct {
	// Number counts from 1. The uncounted replays come after the counted attempts.
	Number  int
	Attempt models.Attempt
	// Timeline is zero where none is kept.
	Timeline models.Timeline
}

func everyAttempt(run models.Run) []models.Attempt {
	attempts := slices.Clone(run.Attempts)
	for _, attempt := range run.Uncounted() {
		attempts = append(attempts, *attempt)
	}
	return attempts
}

// TracesIn returns the one or two attempts that a query asks for, without their timelines. Where it names none, they
// are the attempt that best explains the run and the first that disagrees with it.
func TracesIn(run models.Run, query url.Values) []Trace {
	attempts := everyAttempt(run)
	first, _ := strconv.Atoi(query.Get("attempt"))
	second, _ := strconv.Atoi(query.Get("beside"))
	if first < 1 || first > len(attempts) {
		if first = run.Shown() + 1; first == 0 {
			return nil
		}
		second = 1 + slices.IndexFunc(attempts, func(attempt models.Attempt) bool {
			return attempt.Result != attempts[first-1].Result && attempt.Result != models.ResultError
		})
	}
	traces := []Trace{{Number: first, Attempt: attempts[first-1]}}
	if second >= 1 && second <= len(attempts) && second != first {
		traces = append(traces, Trace{Number: second, Attempt: attempts[second-1]})
	}
	return traces
}

// Traced is the verdict whose attempts the trace shows. That of a run which has yet to end a try is zero.
func (d FindingDetail) Traced() models.Verdict {
	if d.OtherRun.ID == 0 {
		return d.Verdict
	}
	return *cmp.Or(d.OtherRun.Verdict, &models.Verdict{})
}

func (d FindingDetail) runURL(run int64) string {
	return withParameter(d.Place.FindingURL(d.ID), "run", fmt.Sprint(run)) + "#trace"
}

func (d FindingDetail) traceURL(attempt, beside int) string {
	address := d.Place.FindingURL(d.ID)
	if d.OtherRun.ID != 0 {
		address = withParameter(address, "run", fmt.Sprint(d.OtherRun.ID))
	}
	address = withParameter(address, "attempt", strconv.Itoa(attempt))
	if beside != 0 {
		address = withParameter(address, "beside", strconv.Itoa(beside))
	}
	return address
}

// attemptNames returns the name of an attempt, and the short one for its chip.
func (d FindingDetail) attemptNames(number int) (name, short string) {
	run := d.Traced().Run
	further := number - len(run.Attempts)
	if further <= 0 {
		return fmt.Sprint("Attempt ", number), strconv.Itoa(number)
	}
	attempt := run.Uncounted()[further-1]
	switch attempt {
	case run.WithUniqueTexts:
		return "With unique texts (not counted)", "Unique texts"
	case run.WithoutThirdParties:
		return "Without third parties (not counted)", "No third parties"
	}
	for i := range run.ForBacking {
		if attempt == &run.ForBacking[i] {
			return "A further attempt, for the backing rule", "For backing"
		}
	}
	return "On the baseline (not counted)", "Baseline"
}

// traceStep is what one attempt recorded of one step.
type traceStep struct {
	models.TimedStep
	// reached is false for a step after the one that stopped the attempt.
	reached  bool
	frame    string
	console  []models.ConsoleLine
	requests []models.TimedRequest
	// assets are the stylesheets, scripts, pictures and fonts that loaded well, which are folded away.
	assets []models.TimedRequest
}

// step takes a number from 1. What happened before the first step or after the last goes with that one.
func (t Trace) step(number int) traceStep {
	steps := t.Timeline.Steps
	if number > len(steps) {
		return traceStep{}
	}
	step := traceStep{TimedStep: steps[number-1], reached: true}
	if frames := t.Attempt.Evidence.Steps; number <= len(frames) {
		step.frame = frames[number-1]
	} else if number == len(steps) {
		step.frame = t.Attempt.Evidence.Screenshot
	}
	during := func(at int) bool { return min(max(at, 1), len(steps)) == number }
	for _, line := range t.Timeline.Console {
		if during(line.Step) {
			step.console = append(step.console, line)
		}
	}
	for _, request := range t.Timeline.Requests {
		switch {
		case !during(request.Step):
		case requestTone(request) == ToneNeutral && slices.Contains([]string{"Stylesheet", "Script", "Image", "Font", "Media"}, request.Type):
			step.assets = append(step.assets, request)
		default:
			step.requests = append(step.requests, request)
		}
	}
	return step
}

func requestTone(request models.TimedRequest) Tone {
	switch {
	case request.Status >= http.StatusInternalServerError:
		return ToneBad
	case request.Status >= http.StatusBadRequest, request.Status == 0, request.Failure != "":
		return ToneWarn
	default:
		return ToneNeutral
	}
}

func consoleTone(line models.ConsoleLine) Tone {
	switch line.Level {
	case "error", "exception":
		return ToneBad
	case "warning":
		return ToneWarn
	default:
		return ToneNeutral
	}
}

// shortAddress leaves out the origin where it is the page's own.
func shortAddress(address, page string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || models.Origin(address) != models.Origin(page) {
		return address
	}
	return parsed.RequestURI()
}

// splitLog keeps the first few entries of a log in view, with the first few in trouble, and folds the rest.
func splitLog[Entry any](entries []Entry, tone func(Entry) Tone) (shown, folded []Entry) {
	const few = 6
	troubled := 0
	for i, entry := range entries {
		inTrouble := tone(entry) != ToneNeutral
		if inTrouble {
			troubled++
		}
		if i < few || inTrouble && troubled <= few {
			shown = append(shown, entry)
		} else {
			folded = append(folded, entry)
		}
	}
	return shown, folded
}
