package gate

import "referee/models"

// Covers reports whether nothing is lost if a finding of the same bug joins lead: lead is critical if the other is,
// and a person has it already or it stands at least as high.
func Covers(lead, other models.Finding) bool {
	if other.Critical && !lead.Critical {
		return false
	}
	return lead.Decision != nil || lead.Ticket != nil || lead.State == models.StateFixed || strength(lead.Verdict) >= strength(other.Verdict)
}

// MayJoin reports whether the referee may merge a finding into another by itself.
func MayJoin(f models.Finding) bool {
	return f.Decision == nil && f.Ticket == nil && f.State != models.StateFixed && !f.KeptApart && !f.Contradicted
}

// strength orders verdicts by route, and then by grade. The queue and filing count as one, so that a further source
// cannot file a finding that is already waiting.
func strength(v models.Verdict) int {
	routes := map[models.Route]int{models.RouteSuspect: 1, models.RouteQueue: 2, models.RouteFile: 2}
	grades := map[models.Grade]int{models.GradeMedium: 1, models.GradeHigh: 2}
	return routes[v.Route]*(len(grades)+1) + grades[v.Grade]
}
