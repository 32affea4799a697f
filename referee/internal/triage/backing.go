package triage

import (
	"referee/models"
	"referee/referee/internal/projects"
	"referee/referee/internal/recheck"
	"referee/referee/judge"
)

// underBacking returns a try as the rule that backs its finding sees it. From there on it is a try of that rule.
func underBacking(project models.Project, finding models.Finding, try Try) Try {
	claim := judge.Case{Project: project, Check: try.Check.Unbacked()}
	backed, witnessed, found := claim.Backed(try.Attempts)
	wasBacked := finding.Check.Claimed != nil && recheck.HasKnownBug(finding)
	// A decision or a ticket rests on the rule that the finding had then.
	settled := !finding.JudgedAt.IsZero() && (finding.Decision != nil || finding.Ticket != nil)
	switch {
	case found && !settled:
	case wasBacked && (settled || !projects.LostBacking(project, finding.Check)):
		backed, witnessed = claim.Under(finding.Check.Rule, try.Attempts)
	default:
		return try
	}
	try.Check, try.Attempts = backed.Check, witnessed
	return try
}
