// Package forge speaks to a repository on GitHub or Gitea, whose issues are much alike. It never repeats a request, and
// its errors are those of the package tracker.
package forge

import (
	"context"
	"strings"
	"time"

	"referee/models"
)

// Repository is one repository, as a token may use it.
type Repository interface {
	About(ctx context.Context) (About, error)
	// Account is the name of the token's account. Some tokens may not ask for it.
	Account(ctx context.Context) (string, error)
	// Issues lists those that have changed since a time, by one author unless that is empty. It uses no search index.
	Issues(ctx context.Context, since time.Time, author string) ([]Issue, error)
	Issue(ctx context.Context, number int) (Issue, error)
	// Prepare sees to the labels, and returns the one write that creates the issue.
	Prepare(ctx context.Context, title, body string, labels []string) (create func(context.Context) (Issue, error), err error)
	// Close closes an issue as not planned, where a reason is kept.
	Close(ctx context.Context, number int) error
	Reopen(ctx context.Context, number int) error
	AddLabel(ctx context.Context, number int, name string) error
	RemoveLabel(ctx context.Context, number int, name string) error
	Comments(ctx context.Context, number int) ([]Comment, error)
	Comment(ctx context.Context, number int, body string) (Comment, error)
	EditComment(ctx context.Context, id int64, body string) (Comment, error)
	// UploadLimit is the size in bytes of the largest attachment, or 0 if there can be none.
	UploadLimit(ctx context.Context) (int64, error)
	Attachments(ctx context.Context, number int) (names []string, err error)
	Attach(ctx context.Context, number int, name string, content []byte) (string, error)
}

// About is what filing depends on in a repository.
type About struct {
	URL                 string
	HasIssues, Archived bool
	// MayManage is false if the account is known not to be allowed to label issues.
	MayManage bool
}

// Issue is an issue or a pull request, which share their numbers.
type Issue struct {
	Number        int
	URL, Body     string
	IsPullRequest bool
	Closed        bool
	// Reason is GitHub's, such as completed or not_planned. Gitea keeps none.
	Reason   string
	ClosedAt time.Time
	Labels   []string
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	ID                int64
	URL, Body, Author string
	ByBot             bool
}

// Open makes no request.
func Open(settings models.Tracker) (Repository, error) {
	owner, name, _ := strings.Cut(settings.Repo, "/")
	if settings.Kind == models.TrackerGitHub {
		return openGitHub(settings, owner, name)
	}
	return giteaRepository{settings: settings, http: newHTTPClient(settings, 0), owner: owner, name: name}, nil
}

// allPages reads pages from the first until there is no next one.
func allPages[T any](read func(page int) (items []T, next int, err error)) (all []T, err error) {
	for page := 1; ; {
		items, next, err := read(page)
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); next <= page || len(items) == 0 {
			return all, nil
		}
		page = next
	}
}

func converted[From, To any](items []From, convert func(From) To) []To {
	all := make([]To, len(items))
	for i, item := range items {
		all[i] = convert(item)
	}
	return all
}
