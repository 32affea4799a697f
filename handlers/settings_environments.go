package handlers

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

const environmentRows = "environments"

// EnvironmentSettings shows where else a project's site runs, and what is compared with what.
func (p *Pages) EnvironmentSettings(c echo.Context) error {
	return p.showSettings(c, environmentsTab())
}

// SaveEnvironments changes that.
func (p *Pages) SaveEnvironments(c echo.Context) error { return p.saveSettings(c, environmentsTab()) }

func environmentsTab() settingsTab {
	return settingsTab{
		path: "settings/environments", fill: fillEnvironments, read: readEnvironments, view: views.EnvironmentSettings,
		fieldOf: func(values url.Values, path string) string { return namedRowField(values, environmentRows, path) },
	}
}

func fillEnvironments(project models.Project) url.Values {
	values := url.Values{
		"baseline": {project.Baseline}, "baseline_writes": {tickText(project.BaselineWrites)}, "baseline_reads": {strings.Join(project.BaselineReads, "\n")},
	}
	for i, name := range slices.Sorted(maps.Keys(project.Environments)) {
		row, environment := rowPrefix(environmentRows, i+1), project.Environments[name]
		values.Set(row+"name", name)
		values.Set(row+"base_url", environment.BaseURL)
		values.Set(row+"baseline", environment.Baseline)
		values.Set(row+"baseline_writes", tickText(environment.BaselineWrites))
	}
	return values
}

// readEnvironments keeps what only the file can give an environment, such as its own accounts.
func readEnvironments(form *views.Form, project *models.Project) {
	text := func(name string) string { return strings.TrimSpace(form.Values.Get(name)) }
	stored := project.Environments
	project.Baseline, project.BaselineWrites, project.BaselineReads = text("baseline"), text("baseline_writes") != "", linesIn(form, "baseline_reads")
	project.Environments = map[string]models.Environment{}
	for _, row := range filledRows(form, environmentRows, "name", "base_url", "baseline", "baseline_writes") {
		name := text(row + "name")
		if _, taken := project.Environments[name]; taken || name == "" {
			form.Faults = append(form.Faults, models.Fault{Field: row + "name", Message: "give it a name of its own, such as preview"})
		}
		environment, known := stored[name]
		for _, renamed := range stored {
			if !known && renamed.BaseURL == text(row+"base_url") {
				environment = renamed
			}
		}
		environment.BaseURL, environment.Baseline, environment.BaselineWrites = text(row+"base_url"), text(row+"baseline"), text(row+"baseline_writes") != ""
		project.Environments[name] = environment
	}
}
