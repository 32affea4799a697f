package score

import "referee/models"

// FirstAttempts is the number of attempts that every run makes, and that the bar looks at.
const FirstAttempts = 3

// Outcome sums up a run. It is empty if no attempt was made.
func Outcome(run models.Run) models.Outcome {
	k, n := run.Tally()
	switch {
	case len(run.Attempts) == 0:
		return ""
	case n < FirstAttempts && run.Count(models.ResultError) > 0:
		return models.OutcomeError
	case k == n:
		return models.OutcomeReproduced
	case k > 0:
		return models.OutcomeIntermittent
	case run.Count(models.ResultBlocked) > 0:
		return models.OutcomeBlocked
	default:
		return models.OutcomeNotReproduced
	}
}

// Bar returns how many of the first attempts must reproduce.
func Bar(oracle models.Oracle) int {
	if oracle == models.OracleAgent {
		return FirstAttempts
	}
	return FirstAttempts - 1
}

// PassesBar reports whether the first attempts that count were all made, and enough of them reproduced.
func PassesBar(oracle models.Oracle, run models.Run) bool {
	counted, reproduced := 0, 0
	for _, attempt := range run.Attempts {
		if attempt.Result == models.ResultError {
			continue
		}
		if attempt.Result == models.ResultReproduced {
			reproduced++
		}
		if counted++; counted == FirstAttempts {
			return reproduced >= Bar(oracle)
		}
	}
	return false
}

// Doubts are what speaks against a run's evidence.
type Doubts struct {
	// NearMiss means that the condition failed, but with other values than the finder saw.
	NearMiss bool
	// Contradicted means that another finding claims different values for the same thing.
	Contradicted bool
	// ThirdParty means that a third party is on the critical path.
	ThirdParty bool
}

// Grade rates the evidence. It is empty where the replays say nothing about the finding.
func Grade(outcome models.Outcome, doubts Doubts) models.Grade {
	switch {
	case outcome == "", outcome == models.OutcomeError:
		return ""
	case doubts.ThirdParty, outcome == models.OutcomeNotReproduced:
		return models.GradeLow
	case outcome == models.OutcomeBlocked:
		return ""
	case doubts.NearMiss, doubts.Contradicted:
		return models.GradeMedium
	default:
		return models.GradeHigh
	}
}
