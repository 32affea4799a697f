package score

import (
	"cmp"
	"slices"

	"referee/models"
)

// Gate is a point at which findings can drop out on their way to a ticket.
type Gate int

// The gates, in the order in which a finding meets them.
const (
	GateDuplicates Gate = iota
	GatePending
	GateIntake
	GateReplay
	GateBar
	GateQueue
	GateFile
	GateBrakes
	gateCount
)

// Bands is the number of equal parts that the scale of scores is cut into.
const Bands = 10

// Insights sum up what became of a period's reports.
type Insights struct {
	Reports int
	// Stopped counts, by Gate, the reports that got no further.
	Stopped [gateCount]int
	// ByBand has the scored findings in each tenth of the scale.
	ByBand [Bands]Crowd
	// Sources come with the busiest first.
	Sources []SourceInsight
}

// SourceInsight is what became of the findings that one source was the first to report.
type SourceInsight struct {
	Source string
	Crowd
	Reproduced int
}

// Passed counts the reports that got through a gate.
func (i Insights) Passed(gate Gate) int {
	left := i.Reports
	for _, stopped := range i.Stopped[:gate+1] {
		left -= stopped
	}
	return left
}

// Summarize works out the insights from the number of reports, and the tallies of the findings that they became.
func Summarize(reports int, tallies []models.Tally) Insights {
	var insights Insights
	findings, sourceAt := 0, map[string]int{}
	for _, tally := range tallies {
		findings += tally.Count
		if gate := stoppedAt(tally); gate < gateCount {
			insights.Stopped[gate] += tally.Count
		}
		if tally.Band >= 0 {
			insights.ByBand[tally.Band].add(tally.Choice, tally.Count)
		}
		if _, seen := sourceAt[tally.Source]; !seen {
			sourceAt[tally.Source] = len(insights.Sources)
			insights.Sources = append(insights.Sources, SourceInsight{Source: tally.Source})
		}
		source := &insights.Sources[sourceAt[tally.Source]]
		source.add(tally.Choice, tally.Count)
		if tally.Reproduced {
			source.Reproduced += tally.Count
		}
	}
	// The two were counted one after the other, and a report may have come in between.
	insights.Reports = max(reports, findings)
	insights.Stopped[GateDuplicates] = insights.Reports - findings
	slices.SortFunc(insights.Sources, func(a, b SourceInsight) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Source, b.Source))
	})
	return insights
}

func stoppedAt(tally models.Tally) Gate {
	because := func(reasons ...models.Reason) bool { return slices.Contains(reasons, tally.Reason) }
	switch {
	case tally.Route == "":
		return GatePending
	case tally.Route == models.RouteFile:
		return gateCount
	case because(models.ReasonThirdParty, models.ReasonNotReproduced, models.ReasonBlocked, models.ReasonState):
		return GateReplay
	case tally.Route == models.RouteRejected:
		return GateIntake
	case because(models.ReasonBelowBar, models.ReasonAnotherLook):
		return GateBar
	case tally.Route == models.RouteSuspect:
		return GateQueue
	case because(models.ReasonScore, models.ReasonGrade, models.ReasonGateway, models.ReasonBacked, models.ReasonEnvironment):
		return GateFile
	default:
		return GateBrakes
	}
}
