package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"referee/models"
	"referee/referee/internal/tracker"
)

const gitHubPage = 100

type gitHubRepository struct {
	settings    models.Tracker
	api         *github.Client
	owner, name string
}

func openGitHub(settings models.Tracker, owner, name string) (Repository, error) {
	address, writePause := settings.URL+"/api/v3/", time.Duration(0)
	// GitHub's own cloud has its API on a host of its own, and asks for a second between writes. An Enterprise Server does neither.
	if origin := models.Origin(settings.URL); origin == models.GitHubURL || strings.HasSuffix(origin, ".ghe.com") {
		address, writePause = strings.Replace(origin, "://", "://api.", 1)+"/", time.Second
	}
	api, err := github.NewClient(github.WithHTTPClient(newHTTPClient(settings, writePause)), github.WithURLs(&address, nil), github.WithDisableRateLimitCheck())
	return gitHubRepository{settings: settings, api: api, owner: owner, name: name}, err
}

func (r gitHubRepository) About(ctx context.Context) (About, error) {
	found, _, err := r.api.Repositories.Get(ctx, r.owner, r.name)
	// An app's token has permissions of its own, which the repository does not show.
	may := found.GetPermissions()
	return About{URL: found.GetHTMLURL(), HasIssues: found.GetHasIssues(), Archived: found.GetArchived(), MayManage: may.GetPush() || !may.GetPull()}, plain(r.settings, err)
}

func (r gitHubRepository) Account(ctx context.Context) (string, error) {
	user, _, err := r.api.Users.Get(ctx, "")
	return user.GetLogin(), plain(r.settings, err)
}

// Issues follows the cursor that GitHub gives, since it refuses high page numbers in a large repository.
func (r gitHubRepository) Issues(ctx context.Context, since time.Time, author string) (all []Issue, err error) {
	options := &github.IssueListByRepoOptions{State: "all", Creator: author, Since: since.UTC(), ListOptions: github.ListOptions{PerPage: gitHubPage}}
	for issue, err := range r.api.Issues.ListByRepoIter(ctx, r.owner, r.name, options) {
		if err != nil {
			return nil, plain(r.settings, err)
		}
		all = append(all, fromGitHubIssue(issue))
	}
	return all, nil
}

func (r gitHubRepository) Issue(ctx context.Context, number int) (Issue, error) {
	issue, _, err := r.api.Issues.Get(ctx, r.owner, r.name, number)
	return fromGitHubIssue(issue), plain(r.settings, err)
}

// Prepare has nothing to do: GitHub makes a label that it does not know, and drops those that the account may not set.
func (r gitHubRepository) Prepare(_ context.Context, title, body string, labels []string) (func(context.Context) (Issue, error), error) {
	return func(ctx context.Context) (Issue, error) {
		issue, _, err := r.api.Issues.Create(ctx, r.owner, r.name, github.CreateIssueRequest{Title: title, Body: &body, Labels: labels})
		return fromGitHubIssue(issue), plain(r.settings, err)
	}, nil
}

func (r gitHubRepository) Close(ctx context.Context, number int) error {
	_, _, err := r.api.Issues.Update(ctx, r.owner, r.name, number, github.UpdateIssueRequest{State: new("closed"), StateReason: new("not_planned")})
	return plain(r.settings, err)
}

func (r gitHubRepository) Reopen(ctx context.Context, number int) error {
	_, _, err := r.api.Issues.Update(ctx, r.owner, r.name, number, github.UpdateIssueRequest{State: new("open")})
	return plain(r.settings, err)
}

// AddLabel sends the object that GitHub describes. The library's own call sends a bare list.
func (r gitHubRepository) AddLabel(ctx context.Context, number int, name string) error {
	request, err := r.api.NewRequest(ctx, http.MethodPost, fmt.Sprintf("repos/%s/issues/%d/labels", r.settings.Repo, number), github.UpdateIssueRequest{Labels: []string{name}})
	if err != nil {
		return err
	}
	_, err = r.api.Do(request, nil)
	return plain(r.settings, err)
}

func (r gitHubRepository) RemoveLabel(ctx context.Context, number int, name string) error {
	_, err := r.api.Issues.RemoveLabelForIssue(ctx, r.owner, r.name, number, url.PathEscape(name))
	return plain(r.settings, err)
}

func (r gitHubRepository) Comments(ctx context.Context, number int) (all []Comment, err error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{PerPage: gitHubPage}}
	for comment, err := range r.api.Issues.ListCommentsIter(ctx, r.owner, r.name, number, options) {
		if err != nil {
			return nil, plain(r.settings, err)
		}
		all = append(all, fromGitHubComment(comment))
	}
	return all, nil
}

func (r gitHubRepository) Comment(ctx context.Context, number int, body string) (Comment, error) {
	comment, _, err := r.api.Issues.CreateComment(ctx, r.owner, r.name, number, github.IssueCommentRequest{Body: body})
	return fromGitHubComment(comment), plain(r.settings, err)
}

func (r gitHubRepository) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	comment, _, err := r.api.Issues.UpdateComment(ctx, r.owner, r.name, id, github.IssueCommentRequest{Body: body})
	return fromGitHubComment(comment), plain(r.settings, err)
}

// GitHub's API takes no attachments.

func (gitHubRepository) UploadLimit(context.Context) (int64, error) { return 0, nil }

func (gitHubRepository) Attachments(context.Context, int) ([]string, error) { return nil, nil }

func (gitHubRepository) Attach(context.Context, int, string, []byte) (string, error) {
	return "", &tracker.Error{Message: "GitHub takes no attachments"}
}

func fromGitHubIssue(issue *github.Issue) Issue {
	if issue == nil {
		return Issue{}
	}
	return Issue{
		Number: issue.GetNumber(), URL: issue.GetHTMLURL(), Body: issue.GetBody(), IsPullRequest: issue.IsPullRequest(),
		Closed: issue.GetState() == "closed", Reason: issue.GetStateReason(), ClosedAt: issue.GetClosedAt().Time,
		Labels: converted(issue.Labels, (*github.Label).GetName),
	}
}

func fromGitHubComment(comment *github.IssueComment) Comment {
	author := comment.GetUser()
	return Comment{ID: comment.GetID(), URL: comment.GetHTMLURL(), Body: comment.GetBody(), Author: author.GetLogin(), ByBot: author.GetType() == "Bot"}
}
