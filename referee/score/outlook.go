package score

import (
	"math"
	"slices"
	"sort"

	"referee/models"
)

// outOfReach is a number of confirmations that no rule will collect.
const outOfReach = 1_000_000

// Interval is the range in which a share lies, with 95% confidence.
type Interval struct{ Low, High float64 }

// ShareInterval is Wilson's interval around a share that was seen in a sample. Unlike the usual one it stays
// between 0 and 1, and is wide for a small sample that is all of one kind.
func ShareInterval(share float64, sample int) Interval {
	if sample == 0 {
		return Interval{0, 1}
	}
	const z = 1.959964
	n := float64(sample)
	centre := share + z*z/(2*n)
	spread := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return Interval{max(0, (centre-spread)/(1+z*z/n)), min(1, (centre+spread)/(1+z*z/n))}
}

// PrecisionInterval is the interval around a precision, in which the prior counts as it does in the precision.
func PrecisionInterval(record models.Record, prior float64) Interval {
	return ShareInterval(Precision(record, prior), record.Decided()+priorDecisions)
}

// Trend returns a rule's precision before its last decisions and after each of them. They are given newest first.
func Trend(record models.Record, prior float64, last []models.Choice) []float64 {
	trend := []float64{Precision(record, prior)}
	for _, choice := range last {
		// A decision may have come in since the record was read.
		if record = record.Add(choice, -1); min(record.Confirmed, record.FalsePositive, record.WontFix) < 0 {
			break
		}
		trend = append(trend, Precision(record, prior))
	}
	slices.Reverse(trend)
	return trend
}

// Outlook is how far the findings of a rule can go, if every replay reproduces and no brake is on.
type Outlook struct {
	// Now is the highest route that they can take today.
	Now models.Route
	// Next is the route above that. It is empty if there is none, or if no record could reach it.
	Next models.Route
	// Confirmations is how many more open the next route, with no dismissal among them.
	Confirmations int
}

// OutlookOf returns a rule's outlook under the project's own thresholds.
func OutlookOf(project models.Project, rule models.Rule, record models.Record) Outlook {
	routeAfter := func(confirmations int) models.Route {
		return bestRoute(project, project.Thresholds, rule, record.Add(models.ChoiceApprove, confirmations))
	}
	outlook := Outlook{Now: routeAfter(0)}
	if needed := sort.Search(outOfReach, func(more int) bool { return routeAfter(more) != outlook.Now }); needed < outOfReach {
		outlook.Next, outlook.Confirmations = routeAfter(needed), needed
	}
	return outlook
}

// bestRoute is the route of a finding that reproduces in as many attempts as the project allows.
func bestRoute(project models.Project, thresholds models.Thresholds, rule models.Rule, record models.Record) models.Route {
	best := Of(project, rule, record, project.Replays.Max, project.Replays.Max)
	route, _ := Route(Facts{Run: passingRun(), Score: best, Thresholds: thresholds})
	return route
}

// passingRun stands for any run that passed the bar. Beyond that, only the score tells runs apart.
func passingRun() models.Run {
	return models.Run{Attempts: slices.Repeat([]models.Attempt{{Result: models.ResultReproduced}}, FirstAttempts)}
}
