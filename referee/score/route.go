package score

import "referee/models"

// Facts are everything that the routing table looks at.
type Facts struct {
	Run        models.Run
	Score      models.Score
	Thresholds models.Thresholds
	Doubts     Doubts
	// UsedValue means that the failures come of a text that the site had been sent before.
	UsedValue bool
	// Suppressed is the reason, if any, for which earlier decisions reject the finding.
	Suppressed models.Reason
	// Brake is the reason, if any, for which the finding may not be filed automatically.
	Brake models.Reason
}

// Route applies the routing table, whose first matching line decides. The route is empty while the finding
// cannot be judged.
func Route(f Facts) (models.Route, models.Reason) {
	outcome := Outcome(f.Run)
	agent := f.Score.Oracle == models.OracleAgent
	passed := PassesBar(f.Score.Oracle, f.Run)
	switch {
	case outcome == models.OutcomeError:
		return "", models.ReasonError
	case f.Suppressed != "":
		return models.RouteRejected, f.Suppressed
	case outcome == "":
		return "", ""
	case f.Doubts.ThirdParty:
		return models.RouteRejected, models.ReasonThirdParty
	case outcome == models.OutcomeNotReproduced:
		return models.RouteRejected, models.ReasonNotReproduced
	case outcome == models.OutcomeBlocked:
		return models.RouteSuspect, models.ReasonBlocked
	case f.UsedValue:
		return models.RouteSuspect, models.ReasonState
	case !passed && agent:
		return models.RouteSuspect, models.ReasonAnotherLook
	case !passed:
		return models.RouteSuspect, models.ReasonBelowBar
	case agent, !Reaches(f.Score.Value, f.Thresholds.Queue):
		return models.RouteSuspect, models.ReasonScore
	case !Reaches(f.Score.Value, f.Thresholds.File):
		return models.RouteQueue, models.ReasonScore
	case Grade(outcome, f.Doubts) == models.GradeMedium:
		return models.RouteQueue, models.ReasonGrade
	case f.Brake != "":
		return models.RouteQueue, f.Brake
	default:
		return models.RouteFile, models.ReasonScore
	}
}

// WorthAnother reports whether a run that has made its first attempts should go on: every attempt has reproduced,
// and a higher route is within reach if the rest, up to maxAttempts, do too.
func WorthAnother(f Facts, maxAttempts int) bool {
	made := len(f.Run.Attempts)
	if made < FirstAttempts || made >= maxAttempts || f.Run.Count(models.ResultReproduced) < made {
		return false
	}
	// The score only rises while attempts reproduce, so the best case is the last one.
	best := f
	best.Score = withReplays(f.Score, maxAttempts, maxAttempts)
	now, _ := Route(f)
	atBest, _ := Route(best)
	return atBest != now
}
