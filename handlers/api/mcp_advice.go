package api

import (
	"context"
	"fmt"
	"strings"

	"referee/models"
)

func (t tools) adviceOn(ctx context.Context, f models.Finding) string {
	switch {
	case f.DuplicateOf != nil:
		return fmt.Sprintf("This is the same bug as finding %d. Move on.", *f.DuplicateOf)
	case f.Replaying && f.Reason == models.ReasonError && f.Shown() >= 0:
		return fmt.Sprintf("It waits, through no fault of the bundle: %s. It will be judged when that is mended; do not submit it again.", f.Attempts[f.Shown()].Message)
	case f.Replaying:
		return fmt.Sprintf("It is being replayed. Call get_finding with id %d for the verdict; do not submit it again.", f.ID)
	case f.Decision != nil:
		return "A person has decided on this. Do not report it again."
	case f.Claim != nil && f.Backing != nil && f.Route != models.RouteRejected:
		return backingAdvice(f.Verdict)
	case len(f.Hints) > 0:
		advice := make([]string, len(f.Hints))
		for i, hint := range f.Hints {
			advice[i] = hint.Advice()
		}
		return strings.Join(advice, " ") + " Then submit it again."
	case f.Reason == models.ReasonBlocked && f.Shown() >= 0:
		attempt, where := f.Attempts[f.Shown()], "after the last step"
		if attempt.Step > 0 {
			where = fmt.Sprintf("at step %d", attempt.Step)
		}
		return fmt.Sprintf("The replay stopped %s: %s. Mend the bundle and submit it again.", where, attempt.Message)
	case f.Reason == models.ReasonNotReproduced:
		return "The check passed. Submit it again only if a step was missing, or the condition stated the bug instead of the correct behaviour."
	case f.Reason == models.ReasonAnotherLook || f.Reason == models.ReasonBelowBar:
		return "It reproduced only sometimes. Find out what it depends on, and submit steps that make it fail every time."
	case f.Route == models.RouteSuspect && f.Score.Oracle == models.OracleAgent:
		return t.ownConditionAdvice(ctx, f.Project, f.Check)
	default:
		return ""
	}
}

func (t tools) ownConditionAdvice(ctx context.Context, project string, check models.Check) string {
	const suspect = "With a condition of its own a finding stays a suspect, unless the referee's own evidence backs it. "
	// Advice is no reason to fail the call that it comes with.
	if fitting, _ := t.service.RuleLike(ctx, project, check); fitting != "" {
		return suspect + "Yours has the shape of a rule: " + fitting
	}
	return suspect + "If a rule from describe_project fits, name that instead."
}

func backingAdvice(v models.Verdict) string {
	return fmt.Sprintf("You expected %s; in its place, %s. The referee's own evidence backs you, under the rule %s: %s. Do not report it again.",
		v.Claim.Condition, v.Claim.Seen, v.Backing.Rule, v.Backing.Seen)
}
