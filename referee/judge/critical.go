package judge

import (
	"slices"

	"referee/models"
	"referee/referee/score"
)

// CriticalSoFar judges a run that is under way, and reports true once it is certain to end as critical: its first
// attempts are in, and no replay without third parties is yet to come, which could reject it.
func CriticalSoFar(c Case, sofar models.Run) (models.Verdict, bool) {
	_, n := sofar.Tally()
	if n < score.FirstAttempts || !slices.ContainsFunc(sofar.Attempts, c.isCritical) || sofar.WithoutThirdParties == nil && mayBeThirdParties(sofar) {
		return models.Verdict{}, false
	}
	verdict := Verdict(c, sofar)
	return verdict, verdict.Critical
}
