package jira

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"referee/models"
)

// Check tries all that filing depends on, and writes nothing. It stops where the further checks could only fail too.
func Check(ctx context.Context, settings models.Jira) []models.JiraCheck {
	c, err := Connect(ctx, settings)
	if err != nil {
		return []models.JiraCheck{failed("Login", err)}
	}
	product := "Data Center"
	if c.Cloud {
		product = "Cloud"
	}
	checks := []models.JiraCheck{passed("Login", "signed in to Jira %s as %s", product, c.Account)}
	if _, err := c.issueTypes(ctx); err != nil {
		return append(checks, failed("Project", err))
	}
	checks = append(checks, passed("Project", "%s takes new issues", settings.Project))
	screen, err := c.createScreen(ctx)
	if err != nil {
		return append(checks, failed("Issue type", err))
	}
	return append(checks, passed("Issue type", "tickets are of the type %s", screen.issueType.Name),
		c.checkPermissions(ctx), c.checkFields(ctx), c.checkPriorities(screen), checkLabels(screen), c.checkAttachments(ctx))
}

func passed(name, format string, args ...any) models.JiraCheck {
	return models.JiraCheck{Name: name, Result: models.CheckPassed, Text: fmt.Sprintf(format, args...)}
}

func limited(name, format string, args ...any) models.JiraCheck {
	return models.JiraCheck{Name: name, Result: models.CheckLimited, Text: fmt.Sprintf(format, args...)}
}

func failed(name string, err error) models.JiraCheck {
	return models.JiraCheck{Name: name, Result: models.CheckFailed, Text: err.Error()}
}

func (c *Client) checkPermissions(ctx context.Context) models.JiraCheck {
	const name = "Permissions"
	wanted := []struct {
		key, label string
		essential  bool
	}{
		{"BROWSE_PROJECTS", "Browse Projects", true}, {"CREATE_ISSUES", "Create Issues", true}, {"ADD_COMMENTS", "Add Comments", true},
		{"CREATE_ATTACHMENTS", "Create Attachments", false}, {"TRANSITION_ISSUES", "Transition Issues", false},
	}
	var keys, missing []string
	for _, permission := range wanted {
		keys = append(keys, permission.key)
	}
	var reply struct {
		Permissions map[string]struct{ HavePermission bool }
	}
	query := url.Values{"projectKey": {c.settings.Project}, "permissions": {strings.Join(keys, ",")}}
	if err := c.call(ctx, http.MethodGet, "mypermissions?"+query.Encode(), nil, &reply); err != nil {
		return failed(name, err)
	}
	essential := false
	for _, permission := range wanted {
		if !reply.Permissions[permission.key].HavePermission {
			missing, essential = append(missing, permission.label), essential || permission.essential
		}
	}
	if len(missing) == 0 {
		return passed(name, "the account may browse, create, comment, attach and transition")
	}
	check := limited(name, "a Jira admin should grant the account %s", strings.Join(missing, ", "))
	if essential {
		check.Result = models.CheckFailed
	}
	return check
}

func (c *Client) checkFields(ctx context.Context) models.JiraCheck {
	const name = "Required fields"
	for _, severity := range models.TicketSeverities() {
		if _, err := c.Draft(ctx, Content{Severity: severity}); err != nil {
			return failed(name, err)
		}
	}
	return passed(name, "every required field has a value")
}

func (c *Client) checkPriorities(screen *screen) models.JiraCheck {
	const name = "Priorities"
	priorities, found := screen.field("priority")
	switch {
	case !found && len(c.settings.Priorities) > 0:
		return limited(name, "the create screen has no Priority, so tickets are sent without one")
	case len(c.settings.Priorities) == 0:
		return passed(name, "none is mapped, so tickets get Jira's default")
	}
	for _, severity := range models.TicketSeverities() {
		if priority := c.settings.Priorities[severity]; priority != "" {
			if _, known := priorities.choose(priority); !known {
				return limited(name, "Jira has no priority %q, so %s tickets get its default: choose from %s", priority, severity, labels(priorities.AllowedValues))
			}
		}
	}
	return passed(name, "Jira knows each mapped priority")
}

func checkLabels(screen *screen) models.JiraCheck {
	if _, found := screen.field("labels"); !found {
		return limited("Labels", "the create screen has no Labels, so a ticket whose answer was lost is looked for by its description")
	}
	return passed("Labels", "each ticket is labelled, so that it can be found again")
}

func (c *Client) checkAttachments(ctx context.Context) models.JiraCheck {
	const name = "Attachments"
	limit, err := c.UploadLimit(ctx)
	switch {
	case err != nil:
		return failed(name, err)
	case limit == 0:
		return limited(name, "they are switched off in Jira, so tickets link to their files")
	default:
		return passed(name, "files of up to %.1f MiB are attached, and larger ones linked", float64(limit)/(1<<20))
	}
}
