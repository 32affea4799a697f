package judge

import (
	"slices"

	"referee/models"
	"referee/referee/internal/arrival"
)

// heldWithoutThirdParties reports whether a failure in every attempt went away with third parties cut off.
func heldWithoutThirdParties(run models.Run) bool {
	k, n := run.Tally()
	return k > 0 && k == n && run.WithoutThirdParties != nil && run.WithoutThirdParties.Result == models.ResultHeld
}

// thirdPartyEvidence returns the signals of a run whose only evidence comes from third parties, or nil.
func (c Case) thirdPartyEvidence(run models.Run) []models.Signal {
	// A built-in rule holds in spite of such evidence. Any other condition fails because of it.
	bearing := models.ResultReproduced
	if run.Count(bearing) == 0 && c.Check.Rule.BuiltIn().OwnSignalsOnly {
		bearing = models.ResultHeld
	}
	var evidence []models.Signal
	for _, attempt := range run.Attempts {
		if attempt.Result != bearing {
			continue
		}
		if bearing == models.ResultReproduced && !c.holdsOnOwnSignals(attempt) {
			return nil
		}
		evidence = append(evidence, slices.DeleteFunc(slices.Clone(attempt.Signals), isOwn)...)
	}
	return evidence
}

func isOwn(signal models.Signal) bool { return !signal.ThirdParty }

func isTheirs(signal models.Signal) bool { return signal.ThirdParty }

// failedAtGateway reports whether an attempt that reproduced met a page that answered 502 to 504. That is as likely a
// restart as a bug, so a person has to look.
func failedAtGateway(run models.Run) bool {
	return slices.ContainsFunc(run.Attempts, func(attempt models.Attempt) bool {
		return attempt.Result == models.ResultReproduced && slices.ContainsFunc(attempt.Trail.Failures, func(failure models.Failure) bool {
			return failure.Document && arrival.IsGatewayError(failure.Status)
		})
	})
}
