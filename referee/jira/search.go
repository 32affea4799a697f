package jira

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	gojira "github.com/andygrunwald/go-jira"
)

const pageSize = 100

// Labelled lists a project's issues that bear a label, oldest first, with their descriptions.
func (c *Client) Labelled(ctx context.Context, project, label string) ([]Issue, error) {
	return c.search(ctx, "project = "+quoted(project)+" AND labels = "+quoted(label), "description")
}

// Created lists the issues that this account has lately made in a project, oldest first, with their descriptions.
func (c *Client) Created(ctx context.Context, project string, within time.Duration) ([]Issue, error) {
	return c.search(ctx, "project = "+quoted(project)+" AND creator = currentUser() AND created >= "+ago(within), "description")
}

// Updated lists the project's issues that have lately changed, with their statuses and resolutions.
func (c *Client) Updated(ctx context.Context, within time.Duration) ([]Issue, error) {
	return c.search(ctx, "project = "+quoted(c.settings.Project)+" AND updated >= "+ago(within), "status", "resolution")
}

// search may miss the writes of the last minutes. An empty result is one that a signed-in user got.
func (c *Client) search(ctx context.Context, jql string, fields ...string) ([]Issue, error) {
	find := c.searchByOffset
	if c.Cloud {
		find = c.searchByToken
	}
	found, err := find(ctx, jql+" ORDER BY created ASC", fields)
	if len(found) == 0 && (err == nil || Refused(err)) {
		if err := c.proveLogin(ctx); err != nil {
			return nil, err
		}
	}
	if err != nil {
		return nil, failure(err)
	}
	issues := make([]Issue, len(found))
	for i, raw := range found {
		issues[i] = issueOf(raw)
	}
	return issues, nil
}

func (c *Client) searchByToken(ctx context.Context, jql string, fields []string) (all []gojira.Issue, _ error) {
	options := gojira.SearchOptionsV2{Fields: fields, MaxResults: pageSize}
	for seen := map[string]bool{}; !seen[options.NextPageToken]; {
		seen[options.NextPageToken] = true
		page, response, err := c.api.Issue.SearchV2JQLWithContext(ctx, jql, &options)
		if err != nil {
			return nil, err
		}
		if page == nil {
			break
		}
		all = append(all, page...)
		if options.NextPageToken = response.NextPageToken; options.NextPageToken == "" {
			return all, nil
		}
	}
	return nil, unreadable()
}

func (c *Client) searchByOffset(ctx context.Context, jql string, fields []string) (all []gojira.Issue, _ error) {
	for {
		page, response, err := c.api.Issue.SearchWithContext(ctx, jql, &gojira.SearchOptions{Fields: fields, MaxResults: pageSize, StartAt: len(all)})
		if err != nil {
			return nil, err
		}
		if page == nil {
			return nil, unreadable()
		}
		if all = append(all, page...); len(page) == 0 || len(all) >= response.Total {
			return all, nil
		}
	}
}

// ago is relative because Jira reads an absolute time in the account's own zone.
func ago(span time.Duration) string { return fmt.Sprintf(`"-%dm"`, span/time.Minute+1) }

func quoted(value string) string {
	value = strings.Join(strings.FieldsFunc(value, unicode.IsControl), "")
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}
