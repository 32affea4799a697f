package adapters

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/forge"
	"referee/referee/internal/tracker"
	"referee/referee/ticket"
)

// forgeClient knows an issue by its number. Its site is the repository, since another repository has other issues.
type forgeClient struct {
	repository forge.Repository
	settings   models.Tracker
	about      forge.About
}

func (c forgeClient) Site() string { return c.about.URL }

func (c forgeClient) Hosts(address string) bool {
	return models.Origin(address) == models.Origin(c.about.URL) || models.Origin(address) == models.Origin(c.settings.URL)
}

// TakesLabels is false, since a label for each finding would bury the repository's own.
func (forgeClient) TakesLabels(context.Context) (bool, error) { return false, nil }

func (forgeClient) Labelled(context.Context, string, string) ([]tracker.Issue, error) {
	return nil, nil
}

func (c forgeClient) Prepare(ctx context.Context, issue tracker.NewIssue) (func(context.Context) (tracker.Issue, error), error) {
	labels := slices.Compact(slices.Sorted(slices.Values(append([]string{"referee"}, c.settings.Labels...))))
	create, err := c.repository.Prepare(ctx, ticket.MarkdownTitle(issue.Summary), issue.Description, labels)
	return func(ctx context.Context) (tracker.Issue, error) {
		made, err := create(ctx)
		return c.issue(made), err
	}, err
}

// Created lists the issues of every author if the token may not ask for its own name.
func (c forgeClient) Created(ctx context.Context, _ string, within time.Duration) ([]tracker.Issue, error) {
	account, err := c.repository.Account(ctx)
	if err != nil && !tracker.Refused(err) {
		return nil, err
	}
	return c.issues(ctx, within, account)
}

func (c forgeClient) ChangedSince(ctx context.Context, ago time.Duration) ([]tracker.Issue, error) {
	return c.issues(ctx, ago, "")
}

func (c forgeClient) issues(ctx context.Context, within time.Duration, author string) (issues []tracker.Issue, err error) {
	found, err := c.repository.Issues(ctx, time.Now().Add(-within), author)
	slices.SortFunc(found, func(a, b forge.Issue) int { return a.Number - b.Number })
	for _, issue := range found {
		if !issue.IsPullRequest {
			issues = append(issues, c.issue(issue))
		}
	}
	return issues, err
}

func (c forgeClient) Issue(ctx context.Context, idOrKey string) (tracker.Issue, error) {
	found, err := c.repository.Issue(ctx, numberOf(idOrKey))
	if err != nil {
		return tracker.Issue{}, err
	}
	if found.IsPullRequest {
		return tracker.Issue{}, &tracker.Error{NotFound: true, Message: "that is a pull request"}
	}
	issue := c.issue(found)
	issue.Attachments, err = c.repository.Attachments(ctx, found.Number)
	return issue, err
}

// numberOf is 0, which no issue has, for the ID of another tracker's issue.
func numberOf(idOrKey string) int {
	number, _ := strconv.Atoi(idOrKey[strings.LastIndex(idOrKey, "#")+1:])
	return number
}

func (c forgeClient) issue(issue forge.Issue) tracker.Issue {
	status := "open"
	if issue.Closed {
		status = "closed"
	}
	return tracker.Issue{
		ID: strconv.Itoa(issue.Number), Key: fmt.Sprintf("%s#%d", c.settings.Repo, issue.Number), URL: issue.URL,
		Status: status, Closed: issue.Closed, Resolution: resolutionOf(issue), ResolvedAt: issue.ClosedAt, Description: issue.Body,
	}
}

func (c forgeClient) Comments(ctx context.Context, id string) (bodies []string, err error) {
	comments, err := c.repository.Comments(ctx, numberOf(id))
	for _, comment := range comments {
		bodies = append(bodies, comment.Body)
	}
	return bodies, err
}

func (c forgeClient) Comment(ctx context.Context, id, body string) error {
	_, err := c.repository.Comment(ctx, numberOf(id), body)
	return err
}

func (c forgeClient) UploadLimit(ctx context.Context) (int64, error) {
	return c.repository.UploadLimit(ctx)
}

func (c forgeClient) Attach(ctx context.Context, id, name string, content []byte) (string, error) {
	return c.repository.Attach(ctx, numberOf(id), name, content)
}

// Reopen also takes off the labels of the last closing, which would otherwise speak for the next one.
func (c forgeClient) Reopen(ctx context.Context, id string) (bool, error) {
	issue, err := c.repository.Issue(ctx, numberOf(id))
	if err != nil {
		return false, err
	}
	// While it is closed, an issue without its label would count as completed.
	if err := c.repository.Reopen(ctx, issue.Number); err != nil {
		return false, err
	}
	for _, label := range issue.Labels {
		if !slices.ContainsFunc(closingLabels, func(closing resolution) bool { return closing.isLabel(label) }) {
			continue
		}
		if err := c.repository.RemoveLabel(ctx, issue.Number, label); err != nil && !tracker.Refused(err) {
			return false, err
		}
	}
	return true, nil
}

func (c forgeClient) CloseAs(ctx context.Context, id string, dismissal models.Choice) (bool, error) {
	label := wontFix
	if dismissal == models.ChoiceFalsePositive {
		label = invalid
	}
	err := c.close(ctx, numberOf(id), label)
	return err == nil, err
}

func (c forgeClient) CloseAsDuplicate(ctx context.Context, id string) error {
	return c.close(ctx, numberOf(id), duplicate)
}

// close labels first, so that the issue is never seen closed as completed.
func (c forgeClient) close(ctx context.Context, number int, label string) error {
	if err := c.repository.AddLabel(ctx, number, label); err != nil {
		return err
	}
	return c.repository.Close(ctx, number)
}
