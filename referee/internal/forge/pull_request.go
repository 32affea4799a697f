package forge

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"referee/models"
	"referee/referee/internal/tracker"
)

// MaxBody is GitHub's limit, in characters, for the text of an issue or a comment.
const MaxBody = 65_536

// PostReport makes a report the one comment of its name on a pull request, and returns the comment's address.
func PostReport(ctx context.Context, settings models.Tracker, pull int, name, report string) (string, error) {
	mark := fmt.Sprintf("<!-- referee report %x -->\n", name)
	body := mark + strings.TrimSpace(report)
	if length := utf8.RuneCountInString(body); length > MaxBody {
		return "", models.Errorf(models.ErrInvalid, "the report has %d characters, and a comment takes %d", length, MaxBody)
	}
	repository, err := Open(settings)
	if err != nil {
		return "", err
	}
	isOurs, err := ownComments(ctx, settings, repository)
	if err != nil {
		return "", err
	}
	comments, err := repository.Comments(ctx, pull)
	if err != nil {
		return "", fmt.Errorf("reading the comments of %s#%d: %w", settings.Repo, pull, err)
	}
	for _, comment := range comments {
		// Anyone can copy the mark, and could change their own comment afterwards.
		if !isOurs(comment) || !strings.HasPrefix(strings.ReplaceAll(comment.Body, "\r", ""), mark) {
			continue
		}
		if comment.Body == body {
			return comment.URL, nil
		}
		_, err := repository.EditComment(ctx, comment.ID, body)
		return comment.URL, err
	}
	comment, err := repository.Comment(ctx, pull, body)
	return comment.URL, err
}

// ownComments returns a test of whether the token wrote a comment. That of a GitHub workflow or app may not ask for its own name.
func ownComments(ctx context.Context, settings models.Tracker, repository Repository) (func(Comment) bool, error) {
	account, err := repository.Account(ctx)
	switch {
	case tracker.Refused(err) && settings.Kind == models.TrackerGitHub:
		return func(comment Comment) bool { return comment.ByBot }, nil
	case err != nil:
		return nil, fmt.Errorf("asking whose token this is: %w", err)
	default:
		return func(comment Comment) bool { return comment.Author == account }, nil
	}
}
