package handlers

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// JiraSettings shows the Jira that a project's tickets go to.
func (p *Pages) JiraSettings(c echo.Context) error { return p.showTracker(c, jiraTab, nil) }

// SaveJiraSettings changes that, and tests the connection if that was asked for.
func (p *Pages) SaveJiraSettings(c echo.Context) error { return p.saveTracker(c, jiraTab) }

func jiraTab(project models.Project, connection views.Connection) settingsTab {
	state := views.JiraState{Stored: project.Jira, Checks: connection.Checks}
	if project.Jira.URL != "" {
		state.Problem = connection.Problem
	}
	return settingsTab{path: "settings/jira", fill: fillJira, read: readJira, view: func(shell views.Shell, form views.Form) templ.Component {
		return views.JiraSettings(shell, form, state)
	}}
}

func fillJira(project models.Project) url.Values {
	jira := project.Jira
	values := url.Values{
		"jira.url": {jira.URL}, "jira.project": {jira.Project}, "jira.issue_type": {jira.IssueType}, "jira.email": {jira.Email},
		"jira.fields": {fixedValuesText(jira.Fields)},
	}
	for _, severity := range models.TicketSeverities() {
		values.Set("jira.priorities."+string(severity), jira.Priorities[severity])
	}
	meanings := models.DefaultResolutions()
	for name := range jira.Resolutions {
		maps.DeleteFunc(meanings, func(usual string, _ models.Choice) bool {
			return models.FoldResolution(usual) == models.FoldResolution(name)
		})
	}
	maps.Copy(meanings, jira.Resolutions)
	for _, name := range slices.Sorted(maps.Keys(meanings)) {
		field := "jira.resolutions." + string(meanings[name])
		values.Set(field, values.Get(field)+name+"\n")
	}
	return values
}

func readJira(form *views.Form, project *models.Project) {
	text := func(name string) string { return strings.TrimSpace(form.Values.Get("jira." + name)) }
	if text("url")+text("project")+text("token") == "" {
		if project.Jira.URL == "" && isFilledBeyond(form.Values, fillJira(*project), "jira.") {
			form.Faults = append(form.Faults, models.Fault{Field: "jira.url", Message: "give Jira's address; the other fields cannot be kept without it"})
		}
		project.Jira = models.Jira{}
		return
	}
	jira := &project.Jira
	jira.URL, jira.Project, jira.IssueType, jira.Email = text("url"), text("project"), text("issue_type"), text("email")
	jira.Token, jira.WebhookSecret = cmp.Or(text("token"), jira.Token), cmp.Or(text("webhook_secret"), jira.WebhookSecret)
	jira.Priorities = map[models.Severity]string{}
	for _, severity := range models.TicketSeverities() {
		jira.Priorities[severity] = text("priorities." + string(severity))
	}
	// A value of several lines, which only the file can hold, stays as long as the field is left alone.
	if text("fields") != strings.TrimSpace(fixedValuesText(jira.Fields)) {
		jira.Fields = fixedValuesIn(form, "jira.fields")
	}
	jira.Resolutions = resolutionsIn(form)
}

func fixedValuesText(values map[string]string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text.WriteString(name + " = " + values[name] + "\n")
	}
	return text.String()
}

func fixedValuesIn(form *views.Form, field string) map[string]string {
	values := map[string]string{}
	for _, line := range linesIn(form, field) {
		name, value, found := strings.Cut(line, "=")
		if name = strings.TrimSpace(name); !found || name == "" || values[name] != "" {
			form.Faults = append(form.Faults, models.Fault{Field: field, Message: "write each field once, on a line such as Components = Cart; see “" + line + "”"})
		}
		values[name] = strings.TrimSpace(value)
	}
	return values
}

// resolutionsIn keeps only what differs from the defaults. A usual name that has been taken out counts as nothing.
func resolutionsIn(form *views.Form) map[string]models.Choice {
	meanings, listed := map[string]models.Choice{}, map[string]string{}
	for _, choice := range []models.Choice{models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceWontFix, models.CountsAsNothing} {
		field := "jira.resolutions." + string(choice)
		for _, name := range linesIn(form, field) {
			if listed[models.FoldResolution(name)] != "" {
				form.Faults = append(form.Faults, models.Fault{Field: field, Message: "“" + name + "” is listed twice; keep one"})
			}
			meanings[name], listed[models.FoldResolution(name)] = choice, name
		}
	}
	for usual, choice := range models.DefaultResolutions() {
		name := listed[models.FoldResolution(usual)]
		if name == "" {
			name, meanings[usual] = usual, models.CountsAsNothing
		}
		if meanings[name] == choice {
			delete(meanings, name)
		}
	}
	return meanings
}
