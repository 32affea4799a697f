package judge

import (
	"slices"

	"referee/models"
	"referee/referee/score"
)

// CriticalSoFar judges a run that is under way, and reports true once it is certain to end as critical: its first
// attempts are in, and no uncounted replay is yet to come, which could clear the site.
func CriticalSoFar(c Case, sofar models.Run) (models.Verdict, bool) {
	_, n := sofar.Tally()
	if n < score.FirstAttempts || !slices.ContainsFunc(sofar.Attempts, c.isCritical) {
		return models.Verdict{}, false
	}
	if (sofar.WithoutThirdParties == nil && mayBeThirdParties(sofar)) || (sofar.WithUniqueTexts == nil && c.mayBeUsedValue(sofar)) {
		return models.Verdict{}, false
	}
	verdict := Verdict(c, sofar)
	return verdict, verdict.Critical
}
