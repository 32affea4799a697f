package adapters

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/tracker"
	"referee/referee/jira"
	"referee/referee/ticket"
)

type jiraTracker struct{ settings models.Jira }

func (jiraTracker) Name() string { return "Jira" }

func (t jiraTracker) Project() string { return t.settings.Project }

func (t jiraTracker) Meaning(status, resolution string) (string, models.Choice) {
	return t.settings.Meaning(status, resolution)
}

// jiraKey matches the key itself, or the address of the issue's page or of a board.
var jiraKey = regexp.MustCompile(`(?i)(?:^|/browse/|/issues/|selectedIssue=)([a-z][a-z0-9_]{0,50}-[0-9]{1,12})(?:$|[/?#&])`)

func (t jiraTracker) IssueKey(pasted string) (string, bool) {
	match := jiraKey.FindStringSubmatch(pasted)
	if match == nil {
		return t.settings.Project + "-12", false
	}
	return strings.ToUpper(match[1]), true
}

func (t jiraTracker) Webhook(signature string, body []byte) (string, bool) {
	return jira.IssueOfDelivery(body), jira.Signed(t.settings.WebhookSecret, signature, body)
}

func (t jiraTracker) Check(ctx context.Context) []models.JiraCheck {
	return jira.Check(ctx, t.settings)
}

func (jiraTracker) Description(content models.TicketContent) (string, bool) {
	return ticket.Wiki(content)
}

func (jiraTracker) Heading(title string) string { return "h3. " + title + "\n" }

func (jiraTracker) Note(text, link string) string { return ticket.WikiNote(text, link) }

func (jiraTracker) Files(files []models.FiledAttachment) string { return ticket.WikiFiles(files) }

func (t jiraTracker) Connect(ctx context.Context) (tracker.Client, error) {
	client, err := jira.Connect(ctx, t.settings)
	if err != nil {
		return nil, fromJira(err)
	}
	return jiraClient{client, t.settings}, nil
}

type jiraClient struct {
	api      *jira.Client
	settings models.Jira
}

func (c jiraClient) Site() string { return c.api.Site }

func (c jiraClient) Hosts(address string) bool {
	return models.Origin(address) == models.Origin(c.api.Site) || models.Origin(address) == models.Origin(c.settings.URL)
}

func (c jiraClient) TakesLabels(ctx context.Context) (bool, error) {
	return answer(c.api.TakesLabels(ctx))
}

func (c jiraClient) Prepare(ctx context.Context, issue tracker.NewIssue) (func(context.Context) (tracker.Issue, error), error) {
	draft, err := c.api.Draft(ctx, jira.Content(issue))
	return func(ctx context.Context) (tracker.Issue, error) { return c.issue(c.api.Create(ctx, draft)) }, fromJira(err)
}

func (c jiraClient) Labelled(ctx context.Context, project, label string) ([]tracker.Issue, error) {
	return c.issues(c.api.Labelled(ctx, project, label))
}

func (c jiraClient) Created(ctx context.Context, project string, within time.Duration) ([]tracker.Issue, error) {
	return c.issues(c.api.Created(ctx, project, within))
}

func (c jiraClient) ChangedSince(ctx context.Context, ago time.Duration) ([]tracker.Issue, error) {
	return c.issues(c.api.Updated(ctx, ago))
}

func (c jiraClient) Issue(ctx context.Context, idOrKey string) (tracker.Issue, error) {
	return c.issue(c.api.Issue(ctx, idOrKey))
}

func (c jiraClient) Comments(ctx context.Context, id string) ([]string, error) {
	return answer(c.api.Comments(ctx, id))
}

func (c jiraClient) Comment(ctx context.Context, id, body string) error {
	return fromJira(c.api.Comment(ctx, id, body))
}

func (c jiraClient) UploadLimit(ctx context.Context) (int64, error) {
	return answer(c.api.UploadLimit(ctx))
}

func (c jiraClient) Attach(ctx context.Context, id, name string, content []byte) (string, error) {
	return answer(c.api.Attach(ctx, id, name, content))
}

func (c jiraClient) Reopen(ctx context.Context, id string) (bool, error) {
	return answer(c.api.Reopen(ctx, id))
}

func (c jiraClient) CloseAs(ctx context.Context, id string, dismissal models.Choice) (bool, error) {
	return answer(c.api.CloseAs(ctx, id, dismissal))
}

func (c jiraClient) CloseAsDuplicate(ctx context.Context, id string) error {
	return fromJira(c.api.CloseAsDuplicate(ctx, id))
}

func (c jiraClient) issue(issue jira.Issue, err error) (tracker.Issue, error) {
	return tracker.Issue{
		ID: issue.ID, Key: issue.Key, URL: c.api.BrowseURL(issue.Key), Status: issue.Status, Closed: issue.Closed,
		Resolution: issue.Resolution, ResolvedAt: issue.ResolvedAt, Description: issue.Description, Attachments: issue.Attachments,
	}, fromJira(err)
}

func (c jiraClient) issues(found []jira.Issue, err error) ([]tracker.Issue, error) {
	issues := make([]tracker.Issue, len(found))
	for i, issue := range found {
		issues[i], _ = c.issue(issue, nil)
	}
	return issues, fromJira(err)
}

func answer[T any](value T, err error) (T, error) { return value, fromJira(err) }

func fromJira(err error) error {
	failed, ok := errors.AsType[*jira.Failure](err)
	if !ok {
		return err
	}
	return &tracker.Error{
		Message: failed.Message, Unsure: failed.Unsure, SiteWide: failed.SiteWide, LockedOut: failed.LockedOut, RetryAfter: failed.RetryAfter,
		NotFound: failed.Status == http.StatusNotFound,
		Passing:  failed.Status == http.StatusConflict || failed.Status == http.StatusInternalServerError,
	}
}
