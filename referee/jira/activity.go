package jira

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"referee/models"
)

// Comment sends a comment, which is wiki markup, once.
func (c *Client) Comment(ctx context.Context, id, body string) error {
	// go-jira's own method would send hollow authors and an empty visibility along.
	comment := struct {
		ID   string `json:"id,omitempty"`
		Body string `json:"body"`
	}{Body: body}
	if err := c.call(ctx, http.MethodPost, issuePath(id, "comment"), comment, &comment); err != nil {
		return err
	}
	if comment.ID == "" {
		return unreadable()
	}
	return nil
}

// Comments returns the bodies of all the comments on an issue.
func (c *Client) Comments(ctx context.Context, id string) ([]string, error) {
	var bodies []string
	for {
		var page struct {
			Total    int
			Comments []struct{ Body string }
		}
		if err := c.call(ctx, http.MethodGet, issuePath(id, fmt.Sprintf("comment?startAt=%d&maxResults=%d", len(bodies), pageSize)), nil, &page); err != nil {
			return nil, err
		}
		for _, comment := range page.Comments {
			bodies = append(bodies, comment.Body)
		}
		if len(page.Comments) == 0 || len(bodies) >= page.Total {
			return bodies, nil
		}
	}
}

// UploadLimit is the size in bytes of the largest attachment. It is 0 where attachments are switched off.
func (c *Client) UploadLimit(ctx context.Context) (int64, error) {
	var meta struct {
		Enabled     bool
		UploadLimit int64
	}
	if err := c.call(ctx, http.MethodGet, "attachment/meta", nil, &meta); err != nil || !meta.Enabled {
		return 0, err
	}
	return meta.UploadLimit, nil
}

// Attach sends a file once, and returns the name that Jira has given it.
func (c *Client) Attach(ctx context.Context, id, name string, content []byte) (string, error) {
	stored, _, err := c.api.Issue.PostAttachmentWithContext(ctx, url.PathEscape(id), bytes.NewReader(content), name)
	if err != nil {
		return "", failure(err)
	}
	if len(*stored) == 0 || (*stored)[0].Filename == "" {
		return "", unreadable()
	}
	return (*stored)[0].Filename, nil
}

type transition struct {
	ID     string
	To     gojira.Status
	Fields map[string]field
}

// Reopen moves an issue to a status that is to do, or else in progress. It reports false if the workflow offers no
// such move that needs nothing filled in.
func (c *Client) Reopen(ctx context.Context, id string) (bool, error) {
	offered, err := c.transitions(ctx, id)
	if err != nil {
		return false, err
	}
	for _, category := range []string{gojira.StatusCategoryToDo, gojira.StatusCategoryInProgress} {
		for _, move := range offered {
			if move.To.StatusCategory.Key == category && move.needsOnly("") {
				return true, c.move(ctx, id, move, nil)
			}
		}
	}
	return false, nil
}

// CloseAsDuplicate closes an issue if the workflow lets it be resolved as Duplicate, and otherwise leaves it open.
func (c *Client) CloseAsDuplicate(ctx context.Context, id string) error {
	_, err := c.close(ctx, id, func(_, resolution string) bool { return strings.EqualFold(resolution, "Duplicate") })
	return err
}

// CloseAs closes an issue in a way that counts as a choice. It reports false if the workflow offers none.
func (c *Client) CloseAs(ctx context.Context, id string, wanted models.Choice) (bool, error) {
	return c.close(ctx, id, func(status, resolution string) bool {
		_, meaning := c.settings.Meaning(status, resolution)
		return meaning == wanted
	})
}

func (c *Client) close(ctx context.Context, id string, fits func(status, resolution string) bool) (bool, error) {
	offered, err := c.transitions(ctx, id)
	if err != nil {
		return false, err
	}
	for _, move := range offered {
		if move.To.StatusCategory.Key != gojira.StatusCategoryComplete || !move.needsOnly("resolution") {
			continue
		}
		for _, resolution := range move.Fields["resolution"].AllowedValues {
			if fits(move.To.Name, resolution.label()) {
				return true, c.move(ctx, id, move, map[string]reference{"resolution": {ID: resolution.ID}})
			}
		}
		if move.needsOnly("") && fits(move.To.Name, "") {
			return true, c.move(ctx, id, move, nil)
		}
	}
	return false, nil
}

func (t transition) needsOnly(filled string) bool {
	for id, f := range t.Fields {
		if f.needsValue() && id != filled {
			return false
		}
	}
	return true
}

func (c *Client) transitions(ctx context.Context, id string) ([]transition, error) {
	var reply struct{ Transitions []transition }
	err := c.call(ctx, http.MethodGet, issuePath(id, "transitions?expand=transitions.fields"), nil, &reply)
	return reply.Transitions, err
}

// move never carries a comment, which Jira drops without a word where the transition has no screen.
func (c *Client) move(ctx context.Context, id string, move transition, fields map[string]reference) error {
	response, err := c.api.Issue.DoTransitionWithPayloadWithContext(ctx, url.PathEscape(id), struct {
		Transition reference            `json:"transition"`
		Fields     map[string]reference `json:"fields,omitempty"`
	}{reference{ID: move.ID}, fields})
	if err == nil && response.StatusCode != http.StatusNoContent {
		return unreadable()
	}
	return failure(err)
}
