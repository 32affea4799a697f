package ticket

import (
	"fmt"
	"maps"
	"slices"

	"referee/models"
)

// siteData says what the steps need so that they can be done twice on one site.
func siteData(bundle models.Bundle, shown models.Attempt) []models.TicketFact {
	var facts []models.TicketFact
	for _, name := range slices.Sorted(maps.Keys(bundle.Fresh)) {
		text := fmt.Sprintf("{{%s}} is a new %s each time", name, bundle.Fresh[name])
		if value, used := shown.Fresh[name]; used {
			text += ", such as " + value.Plain()
		}
		facts = append(facts, models.TicketFact{Label: "Fresh", Text: text})
	}
	for i, step := range bundle.Cleanup {
		facts = append(facts, models.TicketFact{Label: fmt.Sprint("Cleanup ", i+1), Text: step.String()})
	}
	return facts
}

// needsProjectFile reports whether a replay depends on more of the project than its base URL.
func needsProjectFile(check models.Check, project models.Project) bool {
	for name := range check.Observe {
		if _, shared := project.Observe[name]; shared {
			return true
		}
	}
	ownRule := slices.ContainsFunc(project.Rules, func(rule models.Rule) bool { return rule.ID == check.Rule.ID })
	return ownRule || len(check.Bundle.Accounts()) > 0 || isHardToReach(project) || changesReplays(project)
}

func isHardToReach(p models.Project) bool {
	return p.TLS != (models.TLS{}) || p.Proxy.URL != "" || len(p.Headers) > 0 || p.BasicAuth != (models.BasicAuth{})
}

func changesReplays(p models.Project) bool {
	lists := len(p.Origins) + len(p.ThirdParty) + len(p.IgnoreRequests) + len(p.IgnoreErrors) + len(p.Block) + len(p.Overlays)
	return lists > 0 || p.Reset.URL != "" || p.Health.URL != "" || models.CheckSettingsOf(p).TestID != ""
}
