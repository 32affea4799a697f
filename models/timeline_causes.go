package models

import (
	"fmt"
	"slices"
	"strings"
)

// mostCauses holds for errors and for calls apart.
const mostCauses = 2

// Causes are the stacks and the failed calls that bear on how an attempt ended, each under a label: those that its
// signals tell of, and those of its last step.
func (t Timeline) Causes(attempt Attempt) []TicketFact {
	signals := slices.Concat(attempt.Signals, attempt.Witnessed.Signals)
	bears := func(step int, text string) bool {
		told := slices.ContainsFunc(signals, func(signal Signal) bool { return !signal.ThirdParty && strings.Contains(signal.Text, text) })
		return told || len(signals) == 0 && step >= len(t.Steps)
	}
	var stacks, calls []TicketFact
	for _, line := range t.Console {
		if line.Stack != "" && bears(line.Step, line.Text) {
			stacks = append(stacks, TicketFact{Label: "Stack", Text: line.Text + "\n" + line.Stack})
		}
	}
	for _, request := range t.Requests {
		if request.Sent+request.Answer != "" && (bears(request.Step, request.URL) || request.Step >= len(t.Steps)) {
			calls = append(calls, TicketFact{Label: "Failed call", Text: request.Exchange()})
		}
	}
	stacks, calls = slices.Compact(stacks), slices.Compact(calls)
	return slices.Concat(stacks[:min(len(stacks), mostCauses)], calls[:min(len(calls), mostCauses)])
}

// Exchange is a failed call with what it sent, and then its status and its answer.
func (r TimedRequest) Exchange() string {
	sent := strings.TrimSpace(r.Method + " " + r.URL + "\n" + r.Sent)
	return strings.TrimSpace(fmt.Sprintf("%s\n\nAnswered %d\n%s", sent, r.Status, r.Answer))
}
