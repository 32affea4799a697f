package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/selector"
)

// watchBinding is the function by which js/watch.js reports. It exists in our world alone.
const watchBinding = "refereeHears"

const (
	maxNotices = 100
	maxSamples = 50
)

// glimpses is what the page showed between two looks at it.
type glimpses struct {
	// appeared has the observations that had a visible match since the last step began.
	appeared map[string]bool
	// gone has what observations gave while a notice showed that is no longer there.
	gone []goneNotice
	// actedOn is set once a step has acted on the element that the rule's after names.
	actedOn bool
}

type goneNotice struct {
	name  string
	found observedItems
}

// watchScript tells each new document what to watch.
func watchScript(job Job) string {
	type watched struct {
		Name  string            `json:"name"`
		Parts selector.Selector `json:"parts"`
		How   arguments         `json:"how"`
	}
	var observations []watched
	for name, observation := range job.Check.Observe {
		// A selector that cannot be read blocks the attempt when its turn comes.
		parts, unparsed := selector.ParseWith(observation.Selector, job.Project.TestID)
		how, unread := howToRead(name, observation, job.Project)
		if unparsed == nil && unread == nil && !job.Survey {
			parts, _ = parts.InAnyFrame()
			observations = append(observations, watched{name, parts, how})
		}
	}
	var after selector.Selector
	if job.Check.Rule.After != "" {
		after, _ = selector.ParseWith(job.Check.Rule.After, job.Project.TestID) // It was read with the project.
	}
	return fmt.Sprintf(";referee.watchDocument({notices: %t, observations: %s, after: %s})", job.reads("notices"), mustJSON(observations), mustJSON(after))
}

func (w *watcher) glimpsed(from *tab, call proto.RuntimeBindingCalled) {
	var report struct {
		Appeared, Gone, Notice string
		Found                  observedItems
		ActedOn, Download      bool
	}
	if call.Name != watchBinding || json.Unmarshal([]byte(call.Payload), &report) != nil {
		return
	}
	switch {
	case report.Notice != "" && len(w.journal.notices) < maxNotices:
		w.journal.notices = append(w.journal.notices, report.Notice)
	case report.ActedOn:
		w.glimpses.actedOn = true
	case report.Download:
		w.traffic.oweDownloads(1)
	case from != w.current:
	case report.Appeared != "":
		w.glimpses.appeared[report.Appeared] = true
	case report.Gone != "" && len(w.glimpses.gone) < maxSamples:
		w.glimpses.gone = append(w.glimpses.gone, goneNotice{report.Gone, report.Found})
	}
}

// watchStep begins the time in which `appeared` looks and, for the last step that sets something off, that of its notices.
func (a *attempt) watchStep(ctx context.Context, i int) {
	steps, top := a.job.Check.Bundle.Steps, a.watch.tab().top()
	// A page that does not answer is being replaced, and the next one watches from its start.
	if len(a.job.Check.Observe) > 0 && setsOff(steps[i]) && !slices.ContainsFunc(steps[i+1:], setsOff) {
		if !steps[i].Action.Navigates() {
			_, _ = runIn[struct{}](ctx, a, top, "the page", "awaitNotices", arguments{})
		}
		a.watch.update(func() { a.watch.glimpses.gone = nil })
	}
	for name, observation := range a.job.Check.Observe {
		how, err := howToRead(name, observation, a.job.Project)
		if err != nil || observation.As != models.AsAppeared && (how.Matcher == nil || !how.Matcher.MayShowBriefly) {
			continue
		}
		a.browser.Flush()
		a.watch.update(func() { delete(a.watch.glimpses.appeared, name) })
		// What the page that is being left shows has not appeared on the one that the step loads.
		if steps[i].Action.Navigates() || steps[i].Action == models.ActionAccount || steps[i].Action == models.ActionTab {
			continue
		}
		_, _ = runIn[struct{}](ctx, a, top, "the page", "watchAnew", arguments{})
		if _, at, err := runOn[struct{}](ctx, a, observation.Selector, "watchInFrame", how); err == nil {
			a.watchedIn[name] = a.watch.worldOf(at.frame())
		}
	}
}

// everVisible completes a reading of `appeared`, which has looked only at this moment.
func (a *attempt) everVisible(name string, now reading) (models.Value, error) {
	a.browser.Flush()
	if now.value.Bool || locked(a.watch, func() bool { return a.watch.glimpses.appeared[name] }) {
		return models.Bool(true), nil
	}
	if now.in != now.in.tab.top() && a.watchedIn[name] != a.watch.worldOf(now.in) {
		unknown := blocked(models.CauseUnreadable, "cannot observe %s: its frame was loaded during the last step, so what it showed before it settled is not known", name)
		unknown.selector = a.job.Check.Observe[name].Selector
		return models.Value{}, unknown
	}
	return models.Bool(false), nil
}

// restsOnGoneNotice blocks a failure that would have been none while a notice showed. Settling waits for timers of up to a
// second, so the referee itself may have outwaited it.
func (a *attempt) restsOnGoneNotice(last look) error {
	gone := slices.DeleteFunc(locked(a.watch, func() []goneNotice { return slices.Clone(a.watch.glimpses.gone) }), func(notice goneNotice) bool {
		_, early := a.early[notice.name]
		return early || a.job.Check.Observe[notice.name].As == models.AsExpect
	})
	together := last.state
	together.Observed = maps.Clone(together.Observed)
	for _, notice := range gone {
		observation := a.job.Check.Observe[notice.name]
		value, err := a.valueOf(observation, notice.found)
		if err != nil {
			continue
		}
		alone := last.state
		alone.Observed = maps.Clone(alone.Observed)
		alone.Observed[notice.name], together.Observed[notice.name] = value, value
		_, readable := last.state.Observed[notice.name]
		if !readable || (last.obstacle == nil && (a.rule(alone).Result == models.ResultHeld || a.rule(together).Result == models.ResultHeld)) {
			stopped := blocked(models.CauseUnreadable, "cannot observe %s: it showed in a notice that came and went before the page had settled; "+
				"observe %s with as: appeared, or test notices", notice.name, observation.Selector)
			stopped.selector = observation.Selector
			return stopped
		}
	}
	return nil
}
