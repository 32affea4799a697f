package bundle

import (
	"strings"

	"referee/models"
)

func readJira(v value) models.Jira {
	if !v.present() {
		return models.Jira{}
	}
	o := v.object("url", "project", "issue_type", "email", "token", "fields", "priorities", "resolutions", "webhook_secret")
	return models.Jira{
		URL:           readEndpoint(o.get("url")),
		Project:       strings.ToUpper(o.get("project").required("the key of the Jira project, such as SHOP")),
		IssueType:     o.get("issue_type").trimmed(),
		Email:         o.get("email").trimmed(),
		Token:         readHeaderValue(o.get("token")),
		Fields:        named(o.get("fields"), readFixedValue),
		Priorities:    readPriorities(o.get("priorities")),
		Resolutions:   readResolutions(o.get("resolutions")),
		WebhookSecret: o.get("webhook_secret").trimmed(),
	}
}

func readFixedValue(name string, v value) string {
	switch strings.ToLower(name) {
	case "project", "issuetype", "issue type", "summary", "description":
		v.fail("is filled in by Referee; remove it")
	}
	if v.present() && v.shape == shapeList {
		return strings.Join(each(v, value.trimmed), ", ")
	}
	return v.required("the value for every new issue")
}

func readPriorities(v value) map[models.Severity]string {
	var priorities map[models.Severity]string
	o := v.object(words(models.TicketSeverities())...)
	for _, severity := range models.TicketSeverities() {
		if name := o.get(string(severity)).trimmed(); name != "" {
			if priorities == nil {
				priorities = map[models.Severity]string{}
			}
			priorities[severity] = name
		}
	}
	return priorities
}

func readResolutions(v value) map[string]models.Choice {
	spellings := map[string]string{}
	return named(v, func(name string, v value) models.Choice {
		if other, twice := spellings[models.FoldResolution(name)]; twice {
			v.fail("is the same name as %q; keep one", other)
		}
		spellings[models.FoldResolution(name)] = name
		v.secret = false
		if !v.present() {
			v.fail("is missing; give approve, false_positive, wont_fix or nothing")
		}
		return oneOf(v, models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceWontFix, models.CountsAsNothing)
	})
}
