package forge

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"

	"referee/models"
	"referee/referee/internal/tracker"
)

const (
	// giteaPage is the most that a Gitea gives unless it is set otherwise.
	giteaPage = 50
	// labelColour is for the labels that the repository lacks.
	labelColour = "#8b949e"
)

type giteaRepository struct {
	settings    models.Tracker
	http        *http.Client
	owner, name string
}

// api is made for each call, since the library keeps the context in its client. With no version it asks for none, and cannot fail.
func (r giteaRepository) api(ctx context.Context) *gitea.Client {
	client, _ := gitea.NewClient(r.settings.URL, gitea.SetHTTPClient(r.http), gitea.SetContext(ctx), gitea.SetGiteaVersion(""))
	return client
}

func giteaPages[T any](r giteaRepository, read func(gitea.ListOptions) ([]T, *gitea.Response, error)) ([]T, error) {
	return allPages(func(page int) ([]T, int, error) {
		items, response, err := read(gitea.ListOptions{Page: page, PageSize: giteaPage})
		if err != nil {
			return nil, 0, plain(r.settings, err)
		}
		return items, response.NextPage, nil
	})
}

func (r giteaRepository) About(ctx context.Context) (About, error) {
	found, _, err := r.api(ctx).GetRepo(r.owner, r.name)
	if err != nil {
		return About{}, plain(r.settings, err)
	}
	hasIssues := found.HasIssues && found.ExternalTracker == nil
	return About{URL: found.HTMLURL, HasIssues: hasIssues, Archived: found.Archived, MayManage: found.Permissions != nil && found.Permissions.Push}, nil
}

func (r giteaRepository) Account(ctx context.Context) (string, error) {
	user, _, err := r.api(ctx).GetMyUserInfo()
	if err != nil {
		return "", plain(r.settings, err)
	}
	return user.UserName, nil
}

func (r giteaRepository) Issues(ctx context.Context, since time.Time, author string) ([]Issue, error) {
	issues, err := giteaPages(r, func(page gitea.ListOptions) ([]*gitea.Issue, *gitea.Response, error) {
		return r.api(ctx).ListRepoIssues(r.owner, r.name, gitea.ListIssueOption{
			ListOptions: page, State: gitea.StateAll, Type: gitea.IssueTypeIssue, Since: since.UTC(), CreatedBy: author,
		})
	})
	return converted(issues, fromGiteaIssue), err
}

func (r giteaRepository) Issue(ctx context.Context, number int) (Issue, error) {
	issue, _, err := r.api(ctx).GetIssue(r.owner, r.name, int64(number))
	return fromGiteaIssue(issue), plain(r.settings, err)
}

func (r giteaRepository) Prepare(ctx context.Context, title, body string, labels []string) (func(context.Context) (Issue, error), error) {
	ids, err := r.labelIDs(ctx, labels)
	return func(ctx context.Context) (Issue, error) {
		issue, _, err := r.api(ctx).CreateIssue(r.owner, r.name, gitea.CreateIssueOption{Title: title, Body: body, Labels: ids})
		return fromGiteaIssue(issue), plain(r.settings, err)
	}, err
}

// labelIDs makes the labels that neither the repository nor its organisation has, and leaves out those that it may not make.
func (r giteaRepository) labelIDs(ctx context.Context, names []string) (ids []int64, err error) {
	known, err := giteaPages(r, func(page gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error) {
		return r.api(ctx).ListRepoLabels(r.owner, r.name, gitea.ListLabelsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	shared, err := giteaPages(r, func(page gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error) {
		return r.api(ctx).ListOrgLabels(r.owner, gitea.ListOrgLabelsOptions{ListOptions: page})
	})
	// The owner may be a person.
	if err != nil && !tracker.Refused(err) {
		return nil, err
	}
	for _, name := range names {
		label := labelNamed(slices.Concat(known, shared), name)
		if label == nil {
			label, _, err = r.api(ctx).CreateLabel(r.owner, r.name, gitea.CreateLabelOption{Name: name, Color: labelColour})
			if err = plain(r.settings, err); tracker.Refused(err) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		known, ids = append(known, label), append(ids, label.ID)
	}
	return ids, nil
}

func labelNamed(labels []*gitea.Label, name string) *gitea.Label {
	if at := slices.IndexFunc(labels, func(label *gitea.Label) bool { return strings.EqualFold(label.Name, name) }); at >= 0 {
		return labels[at]
	}
	return nil
}

func (r giteaRepository) Close(ctx context.Context, number int) error {
	return r.setState(ctx, number, gitea.StateClosed)
}

func (r giteaRepository) Reopen(ctx context.Context, number int) error {
	return r.setState(ctx, number, gitea.StateOpen)
}

func (r giteaRepository) setState(ctx context.Context, number int, state gitea.StateType) error {
	_, _, err := r.api(ctx).EditIssue(r.owner, r.name, int64(number), gitea.EditIssueOption{State: &state})
	return plain(r.settings, err)
}

func (r giteaRepository) AddLabel(ctx context.Context, number int, name string) error {
	ids, err := r.labelIDs(ctx, []string{name})
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return &tracker.Error{Message: "Gitea does not let this account make the label " + name}
	}
	_, _, err = r.api(ctx).AddIssueLabels(r.owner, r.name, int64(number), gitea.IssueLabelsOption{Labels: ids})
	return plain(r.settings, err)
}

func (r giteaRepository) RemoveLabel(ctx context.Context, number int, name string) error {
	issue, _, err := r.api(ctx).GetIssue(r.owner, r.name, int64(number))
	if err != nil {
		return plain(r.settings, err)
	}
	if label := labelNamed(issue.Labels, name); label != nil {
		_, err = r.api(ctx).DeleteIssueLabel(r.owner, r.name, int64(number), label.ID)
	}
	return plain(r.settings, err)
}

func (r giteaRepository) Comments(ctx context.Context, number int) ([]Comment, error) {
	comments, err := giteaPages(r, func(page gitea.ListOptions) ([]*gitea.Comment, *gitea.Response, error) {
		return r.api(ctx).ListIssueComments(r.owner, r.name, int64(number), gitea.ListIssueCommentOptions{ListOptions: page})
	})
	return converted(comments, fromGiteaComment), err
}

func (r giteaRepository) Comment(ctx context.Context, number int, body string) (Comment, error) {
	comment, _, err := r.api(ctx).CreateIssueComment(r.owner, r.name, int64(number), gitea.CreateIssueCommentOption{Body: body})
	return fromGiteaComment(comment), plain(r.settings, err)
}

func (r giteaRepository) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	comment, _, err := r.api(ctx).EditIssueComment(r.owner, r.name, id, gitea.EditIssueCommentOption{Body: body})
	return fromGiteaComment(comment), plain(r.settings, err)
}

func (r giteaRepository) UploadLimit(ctx context.Context) (int64, error) {
	// Gitea's own limit is 2 GiB unless it is set, and a file is held in memory.
	const megabyte, mostHeld = 1 << 20, 100
	settings, _, err := r.api(ctx).GetGlobalAttachmentSettings()
	if err != nil {
		return 0, plain(r.settings, err)
	}
	if !settings.Enabled {
		return 0, nil
	}
	return min(settings.MaxSize, mostHeld) * megabyte, nil
}

func (r giteaRepository) Attachments(ctx context.Context, number int) ([]string, error) {
	files, _, err := r.api(ctx).ListIssueAttachments(r.owner, r.name, int64(number))
	// Where attachments are switched off, so is their list.
	if err = plain(r.settings, err); tracker.NotFound(err) {
		return nil, nil
	}
	return converted(files, func(file *gitea.Attachment) string { return file.Name }), err
}

func (r giteaRepository) Attach(ctx context.Context, number int, name string, content []byte) (string, error) {
	file, _, err := r.api(ctx).CreateIssueAttachment(r.owner, r.name, int64(number), bytes.NewReader(content), name)
	if err != nil {
		return "", plain(r.settings, err)
	}
	return file.Name, nil
}

func fromGiteaIssue(issue *gitea.Issue) Issue {
	issue = cmp.Or(issue, &gitea.Issue{})
	return Issue{
		Number: int(issue.Index), URL: issue.HTMLURL, Body: issue.Body, IsPullRequest: issue.PullRequest != nil,
		Closed: issue.State == gitea.StateClosed, ClosedAt: *cmp.Or(issue.Closed, &time.Time{}),
		Labels: converted(issue.Labels, func(label *gitea.Label) string { return label.Name }),
	}
}

func fromGiteaComment(comment *gitea.Comment) Comment {
	comment = cmp.Or(comment, &gitea.Comment{})
	return Comment{ID: comment.ID, URL: comment.HTMLURL, Body: comment.Body, Author: cmp.Or(comment.Poster, &gitea.User{}).UserName}
}
