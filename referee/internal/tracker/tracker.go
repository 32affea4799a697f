// Package tracker is what filing needs of an issue tracker. Each tracker has a file in tracker/adapters.
package tracker

import (
	"context"
	"time"

	"referee/models"
)

// Tracker is a project's issue tracker, as its settings describe it.
type Tracker interface {
	// Name is what people call it, such as "Jira".
	Name() string
	// Project is where in it new issues go.
	Project() string
	// Meaning says what closing an issue in a status, with a resolution, counts as, and which of the two names says so.
	Meaning(status, resolution string) (name string, choice models.Choice)
	// IssueKey finds the key in what a person has pasted. If there is none, it gives an example of one.
	IssueKey(pasted string) (key string, found bool)
	// Webhook returns the ID of the issue that a delivery is about, and reports whether the delivery is signed.
	Webhook(signature string, body []byte) (issueID string, signed bool)
	// Check tries all that filing depends on, and writes nothing.
	Check(ctx context.Context) []models.JiraCheck
	// Connect proves the login.
	Connect(ctx context.Context) (Client, error)
	Markup
}

// Markup writes for a tracker, so that text stays text there.
type Markup interface {
	// Description reports false if it had to leave something out.
	Description(content models.TicketContent) (text string, whole bool)
	Heading(title string) string
	Note(text, link string) string
	Files(files []models.FiledAttachment) string
}

// Client is a connection for one stretch of work. It never repeats a request: an Error says whether a write may have
// happened, and the caller decides what follows.
type Client interface {
	// Site is where people reach the tracker.
	Site() string
	// Hosts reports whether an address that a person has pasted is on this tracker.
	Hosts(address string) bool
	TakesLabels(ctx context.Context) (bool, error)
	// Prepare makes the checks that need no write, and returns the one write that creates the issue.
	Prepare(ctx context.Context, issue NewIssue) (create func(context.Context) (Issue, error), err error)
	// Labelled lists a project's issues that bear a label, and Created those that this account has lately made there.
	// Both give the oldest first, with their descriptions. Like ChangedSince, they may miss the last minutes.
	Labelled(ctx context.Context, project, label string) ([]Issue, error)
	Created(ctx context.Context, project string, within time.Duration) ([]Issue, error)
	// ChangedSince lists the issues that have lately changed, with their statuses and resolutions.
	ChangedSince(ctx context.Context, ago time.Duration) ([]Issue, error)
	// Issue reads an issue by its ID or key, and never lags.
	Issue(ctx context.Context, idOrKey string) (Issue, error)
	Comments(ctx context.Context, id string) ([]string, error)
	Comment(ctx context.Context, id, body string) error
	// UploadLimit is the size in bytes of the largest attachment, or 0 if there can be none.
	UploadLimit(ctx context.Context) (int64, error)
	// Attach returns the name that the tracker has given the file.
	Attach(ctx context.Context, id, name string, content []byte) (string, error)
	// Reopen and CloseAs report false if the workflow has no such move.
	Reopen(ctx context.Context, id string) (bool, error)
	CloseAs(ctx context.Context, id string, dismissal models.Choice) (bool, error)
	// CloseAsDuplicate leaves the issue open if the workflow has no such move.
	CloseAsDuplicate(ctx context.Context, id string) error
}

// NewIssue is what a new issue says. Its summary is plain text, and its description is markup.
type NewIssue struct {
	Summary     string
	Description string
	Severity    models.Severity
	Labels      []string
}

// Issue is as much of an issue as Referee reads.
type Issue struct {
	// ID stays when the issue is moved, and Key may not.
	ID, Key, URL string
	Status       string
	Closed       bool
	// Resolution may be missing from a closed issue, and left over on an open one.
	Resolution  string
	ResolvedAt  time.Time
	Description string
	// Attachments are file names.
	Attachments []string
}
