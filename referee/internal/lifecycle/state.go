package lifecycle

import (
	"slices"

	"referee/models"
)

// Open reports whether a finding is still thought to be a bug, or has yet to be judged.
func Open(finding models.Finding) bool {
	return slices.Contains([]models.State{models.StatePending, models.StateSuspect, models.StateQueued, models.StateFiled}, finding.State)
}

// Live reports whether a finding is a row in the lists of bugs, which deploys check again.
func Live(finding models.Finding) bool {
	return slices.Contains(models.LiveStates(), finding.Standing())
}

// Waiting reports whether a finding waits for a person, or would if its rule were on.
func Waiting(finding models.Finding) bool {
	return finding.State == models.StateQueued || finding.State == models.StateSuspect || RejectedAs(finding, models.ReasonRuleOff)
}

// Unreviewed reports whether a finding has yet to reach anyone. Memory rejects no other.
func Unreviewed(finding models.Finding) bool {
	return finding.State == models.StatePending || finding.State == models.StateRejected
}

// RejectedAs reports whether a finding stands rejected for a reason.
func RejectedAs(finding models.Finding, reason models.Reason) bool {
	return finding.State == models.StateRejected && finding.Reason == reason
}

// RefuseMerged stops what must be done to the finding that this one has joined.
func RefuseMerged(finding models.Finding) error {
	if finding.DuplicateOf == nil {
		return nil
	}
	return models.Errorf(models.ErrConflict, "finding %d has been merged into finding %d: use that one", finding.ID, *finding.DuplicateOf)
}
