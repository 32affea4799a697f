package jira

import (
	"context"
	"net/http"
	"net/url"
	"time"

	gojira "github.com/andygrunwald/go-jira"
)

// Issue is as much of an issue as Referee reads.
type Issue struct {
	ID     string
	Key    string
	Status string
	// Closed is true in every status of the category Done, whatever its name.
	Closed bool
	// Resolution may be missing from a closed issue, and left over on an open one.
	Resolution  string
	ResolvedAt  time.Time
	Description string
	// Attachments are file names.
	Attachments []string
}

func issueOf(raw gojira.Issue) Issue {
	issue := Issue{ID: raw.ID, Key: raw.Key}
	fields := raw.Fields
	if fields == nil {
		return issue
	}
	issue.Description, issue.ResolvedAt = fields.Description, time.Time(fields.Resolutiondate).UTC()
	if fields.Status != nil {
		issue.Status, issue.Closed = fields.Status.Name, fields.Status.StatusCategory.Key == gojira.StatusCategoryComplete
	}
	if fields.Resolution != nil {
		issue.Resolution = fields.Resolution.Name
	}
	for _, attachment := range fields.Attachments {
		issue.Attachments = append(issue.Attachments, attachment.Filename)
	}
	return issue
}

// Issue reads an issue by its ID or key. Unlike a search, it never lags. A 404 means deleted or hidden.
func (c *Client) Issue(ctx context.Context, idOrKey string) (Issue, error) {
	options := &gojira.GetQueryOptions{Fields: "status,resolution,resolutiondate,description,attachment"}
	raw, _, err := c.api.Issue.GetWithContext(ctx, url.PathEscape(idOrKey), options)
	if StatusOf(err) == http.StatusNotFound {
		if err := c.proveLogin(ctx); err != nil {
			return Issue{}, err
		}
	}
	if err != nil {
		return Issue{}, failure(err)
	}
	issue := issueOf(*raw)
	if issue.ID == "" || issue.Status == "" {
		return Issue{}, unreadable()
	}
	return issue, nil
}

// Create sends a draft once, and returns the new issue's ID and key.
func (c *Client) Create(ctx context.Context, draft Draft) (Issue, error) {
	var created struct{ ID, Key string }
	if err := c.call(ctx, http.MethodPost, "issue", draft, &created); err != nil {
		return Issue{}, err
	}
	if created.ID == "" || created.Key == "" {
		return Issue{}, unreadable()
	}
	return Issue{ID: created.ID, Key: created.Key}, nil
}

func issuePath(id, rest string) string { return "issue/" + url.PathEscape(id) + "/" + rest }
