package jira

import (
	"context"
	"maps"
	"slices"
	"strings"

	"referee/models"
)

// Content is what a new issue says.
type Content struct {
	// Summary is plain text, and Description is wiki markup.
	Summary     string
	Description string
	Severity    models.Severity
	Labels      []string
}

// Draft is the body of a create. Its fields are the site's own, and so are their shapes.
type Draft struct {
	Fields map[string]any `json:"fields"`
}

// TakesLabels reports whether a new issue can be given labels.
func (c *Client) TakesLabels(ctx context.Context) (bool, error) {
	screen, err := c.createScreen(ctx)
	if err != nil {
		return false, err
	}
	_, found := screen.field("labels")
	return found, nil
}

// Draft fits content to the create screen, and adds the fixed values. It writes nothing.
func (c *Client) Draft(ctx context.Context, content Content) (Draft, error) {
	screen, err := c.createScreen(ctx)
	if err != nil {
		return Draft{}, err
	}
	if _, found := screen.field("description"); !found {
		return Draft{}, refusal("Jira's create screen for %s has no Description: a Jira admin can add it", screen.issueType.Name)
	}
	fields, err := c.fixedValues(screen)
	if err != nil {
		return Draft{}, err
	}
	fields["project"], fields["issuetype"] = reference{Key: c.settings.Project}, reference{ID: screen.issueType.ID}
	fields["summary"], fields["description"] = content.Summary, content.Description
	if _, found := screen.field("labels"); found {
		all, _ := fields["labels"].([]any)
		for _, label := range content.Labels {
			all = append(all, label)
		}
		fields["labels"] = all
	}
	// A priority that Jira does not know is no reason to keep a ticket back. The connection test reports it.
	priorities, _ := screen.field("priority")
	if priority, found := priorities.choose(c.settings.Priorities[content.Severity]); found {
		fields["priority"] = priority
	}
	return Draft{fields}, screen.lacking(fields)
}

func (c *Client) fixedValues(screen *screen) (map[string]any, error) {
	values := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(c.settings.Fields)) {
		f, found := screen.field(name)
		if !found {
			return nil, refusal("Jira's create screen for %s has no field %q: correct the fixed value in the Jira settings", screen.issueType.Name, name)
		}
		var err error
		if values[f.FieldID], err = f.value(c.settings.Fields[name], c.Cloud); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (s *screen) lacking(given map[string]any) error {
	var missing []string
	for _, f := range s.fields {
		// Jira lists the reporter as required, and fills in the caller.
		if !f.needsValue() || given[f.FieldID] != nil || f.FieldID == "reporter" {
			continue
		}
		if len(f.AllowedValues) > 0 {
			missing = append(missing, f.String()+", one of "+labels(f.AllowedValues))
		} else {
			missing = append(missing, f.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return refusal("Jira needs a value for %s: a lead can add it to the fixed values in the Jira settings", strings.Join(missing, "; and for "))
}
