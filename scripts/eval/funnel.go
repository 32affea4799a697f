package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"referee/models"
)

// gate is where a report ended.
type gate string

const (
	gateEmpty         gate = "empty"
	gateMerged        gate = "merged"
	gateMemory        gate = "memory"
	gateThirdParty    gate = "third party"
	gateNotReproduced gate = "not reproduced"
	gateBlocked       gate = "blocked"
	gateBelowBar      gate = "too rare"
	gateLowScore      gate = "low score"
	gateSpotCheck     gate = "spot check"
	gateQueue         gate = "queue"
	gateFiled         gate = "filed"
)

func gates() []gate {
	return []gate{
		gateEmpty, gateMerged, gateMemory, gateThirdParty, gateNotReproduced, gateBlocked, gateBelowBar, gateLowScore,
		gateSpotCheck, gateQueue, gateFiled,
	}
}

// fate is a report with what became of it.
type fate struct {
	report
	// answer is the ID of the finding that the server answered with, or 0 if it refused.
	answer int64
	gate   gate
	why    string
}

// gateOf places a judged finding on which no person has decided.
func gateOf(finding models.Finding) gate {
	switch {
	case finding.State == models.StateMerged:
		return gateMerged
	case finding.Ticket != nil:
		return gateFiled
	case finding.State == models.StateQueued:
		return gateQueue
	case finding.SpotCheck:
		return gateSpotCheck
	}
	switch finding.Reason {
	case models.ReasonEmpty:
		return gateEmpty
	case models.ReasonMemory, models.ReasonFlakySelector:
		return gateMemory
	case models.ReasonThirdParty:
		return gateThirdParty
	case models.ReasonNotReproduced:
		return gateNotReproduced
	case models.ReasonBlocked:
		return gateBlocked
	case models.ReasonBelowBar, models.ReasonAnotherLook:
		return gateBelowBar
	default:
		return gateLowScore
	}
}

func (f fate) offered() bool { return f.gate == gateSpotCheck || f.pastTheGates() }

func (f fate) pastTheGates() bool { return f.gate == gateQueue || f.gate == gateFiled }

// creditFirstFinders makes one report of each bug the real one, and leaves the rest duplicates. They are all equally
// true, so it is the first that was offered to a person, or else the first.
func creditFirstFinders(fates []fate) []fate {
	credited := map[string]bool{}
	for _, mustBeOffered := range []bool{true, false} {
		for i, f := range fates {
			if f.kind == kindDuplicate && !credited[f.bug] && (f.offered() || !mustBeOffered) {
				fates[i].kind, credited[f.bug] = kindReal, true
			}
		}
	}
	return fates
}

func count(fates []fate, matches func(fate) bool) (n int) {
	for _, f := range fates {
		if matches(f) {
			n++
		}
	}
	return n
}

func printFunnel(out io.Writer, fates []fate) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nBy gate\tended here\tleft\n")
	left := len(fates)
	for _, g := range gates() {
		ended := count(fates, func(f fate) bool { return f.gate == g })
		left -= ended
		fmt.Fprintf(table, "%s\t%d\t%d\n", g, ended, left)
	}
	fmt.Fprint(table, "\nBy kind\tsent\tended as\n")
	for _, k := range kinds() {
		var ends []string
		for _, g := range gates() {
			if n := count(fates, func(f fate) bool { return f.kind == k && f.gate == g }); n > 0 {
				ends = append(ends, fmt.Sprintf("%d %s", n, g))
			}
		}
		fmt.Fprintf(table, "%s\t%d\t%s\n", k, count(fates, func(f fate) bool { return f.kind == k }), strings.Join(ends, ", "))
	}
	_ = table.Flush() // A failed write to a terminal has nowhere to be reported.
}

// printBehind lists the bugs that did not reach the queue, and the honest mistakes that did.
func printBehind(out io.Writer, fates []fate) {
	fmt.Fprintln(out)
	for _, f := range fates {
		switch {
		case f.kind.isBug() && !f.pastTheGates():
			fmt.Fprintf(out, "Stays behind: %s (%s). %s\n", f.bug, f.gate, f.why)
		case f.kind == kindHonestMistake && f.pastTheGates():
			fmt.Fprintf(out, "Queued by mistake: %s. %s\n", f.bug, f.why)
		}
	}
}

type target struct {
	met  bool
	text string
}

func targetsOf(fates []fate) []target {
	const fewestReports, mostMistakesQueued, leastBugsQueued = 300, 0.15, 0.80
	isDistinctMistake := func(f fate) bool { return f.kind.isMistake() && f.gate != gateMerged }
	mistakes, queued := count(fates, isDistinctMistake), count(fates, func(f fate) bool { return isDistinctMistake(f) && f.pastTheGates() })
	bogus := count(fates, func(f fate) bool { return !f.kind.isBug() && f.kind != kindAgentReal && f.gate == gateFiled })
	filed := count(fates, func(f fate) bool { return f.gate == gateFiled })
	reached := count(fates, func(f fate) bool { return f.kind.isBug() && f.pastTheGates() })
	share := float64(queued) / float64(mistakes)

	var bugs int
	var amiss []string
	for _, bug := range fates {
		if !bug.kind.isBug() {
			continue
		}
		bugs++
		if times := count(fates, func(f fate) bool { return f.bug == bug.bug && f.offered() }); times != 1 {
			amiss = append(amiss, fmt.Sprintf("; %q %d times", bug.bug, times))
		}
	}
	return []target{
		{len(fates) >= fewestReports, fmt.Sprintf("%d findings sent (at least %d)", len(fates), fewestReports)},
		// With no automatic ticket at all, the lack of bogus ones would prove nothing.
		{bogus == 0 && filed > 0, fmt.Sprintf("%d of %d automatic tickets bogus (none, of at least one)", bogus, filed)},
		{share < mostMistakesQueued, fmt.Sprintf("%d of %d distinct mistakes reached the queue: %.1f%% (under %.0f%%)", queued, mistakes, 100*share, 100*mostMistakesQueued)},
		{float64(reached) >= leastBugsQueued*float64(bugs), fmt.Sprintf("%d of %d distinct bugs reached the queue or were filed: %.1f%% (at least %.0f%%)",
			reached, bugs, 100*float64(reached)/float64(bugs), 100*leastBugsQueued)},
		{len(amiss) == 0, fmt.Sprintf("%d of %d bugs queued, filed or offered as a spot check exactly once (all)%s", bugs-len(amiss), bugs, strings.Join(amiss, ""))},
	}
}

func printTargets(out io.Writer, targets []target) (allMet bool) {
	fmt.Fprintln(out)
	for _, t := range targets {
		mark := "met   "
		if !t.met {
			mark = "MISSED"
		}
		fmt.Fprintln(out, mark, t.text)
	}
	return !slices.ContainsFunc(targets, func(t target) bool { return !t.met })
}
