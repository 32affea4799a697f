package ticket

import (
	"fmt"
	"maps"
	"slices"

	"referee/models"
)

func bundleName(finding models.Finding) string { return fmt.Sprintf("finding-%d.json", finding.ID) }

// Command replays a finding from its bundle, and from the project file of that name if it needs one.
func Command(finding models.Finding, project models.Project) (command, projectFile string) {
	project = project.At(finding.Check.Site())
	command = "referee check " + bundleName(finding) + " --base-url " + shellWord(project.BaseURL)
	if !needsProjectFile(finding.Check.Unbacked(), project) {
		return command, ""
	}
	projectFile = finding.Project + ".yaml"
	return command + " --project " + projectFile, projectFile
}

// ProjectToReplay is as much of a project as a finding's replay needs.
func ProjectToReplay(finding models.Finding, whole models.Project) models.Project {
	at, check := whole.At(finding.Check.Site()), finding.Check.Unbacked()
	p := models.NewProject(at.BaseURL)
	p.Name, p.Origins, p.TLS, p.Proxy, p.Headers, p.BasicAuth = at.Name, at.Origins, at.TLS, at.Proxy, at.Headers, at.BasicAuth
	p.ThirdParty, p.IgnoreRequests, p.IgnoreErrors, p.Block, p.Overlays = at.ThirdParty, at.IgnoreRequests, at.IgnoreErrors, at.Block, at.Overlays
	p.Reset, p.Health, p.TestID, p.Observe, p.Backing = at.Reset, at.Health, at.TestID, at.Observe, at.Backing
	p.Thresholds, p.Weights, p.Surfaces, p.Replays = at.Thresholds, at.Weights, at.Surfaces, at.Replays
	p.Rules = slices.DeleteFunc(slices.Clone(at.Rules), func(rule models.Rule) bool { return rule.ID != check.Rule.ID })
	p.Accounts = maps.Clone(at.Accounts)
	maps.DeleteFunc(p.Accounts, func(name string, _ models.Account) bool { return !slices.Contains(check.Bundle.Accounts(), name) })
	return p
}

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
