package lifecycle

import (
	"context"

	"referee/models"
)

// SetDecision makes a decision the standing one in place of any other. With nil, none stands.
func (f *Locked) SetDecision(ctx context.Context, decision *models.Decision) error {
	if f.Decision != nil {
		if err := f.tx.UndoDecision(ctx, &f.Finding); err != nil {
			return err
		}
	}
	if decision == nil {
		return nil
	}
	standing := *decision
	standing.CountsForRule = SpeaksOfRule(f.Finding, standing)
	return f.tx.AddDecision(ctx, &f.Finding, standing)
}

// SetVote says whether the standing decision counts for the rule.
func (f *Locked) SetVote(ctx context.Context, counts bool) error {
	return f.tx.SetDecisionVote(ctx, &f.Finding, counts)
}

// SpeaksOfRule is false where a decision says nothing about the rule: it never failed, or the steps were at fault.
func SpeaksOfRule(finding models.Finding, decision models.Decision) bool {
	return finding.EverReproduced && decision.Cause != models.BlameSteps
}
