package jiratest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Issue is an issue as the fake keeps it.
type Issue struct {
	ID, Key              string
	Summary, Description string
	Labels               []string
	// Priority and Team are names, and empty if none was sent.
	Priority, Team string
	// Apps is the JSON that was sent for Account, Region and Sprint, with spaces between.
	Apps string
	// Status is To Do or In Progress while it is open, and anything else once it is closed.
	Status, Resolution string
	Comments           []string
	Attachments        []Attachment

	ours, hidden, deleted      bool
	formerKey                  string
	created, updated, resolved time.Time
}

// Attachment is an uploaded file.
type Attachment struct {
	Name    string
	Content []byte
}

// Issues returns every issue that has not been deleted, oldest first.
func (s *Server) Issues() []Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	var issues []Issue
	for _, issue := range s.issues {
		if !issue.deleted {
			issues = append(issues, *issue)
		}
	}
	return issues
}

// Add makes an issue as a person would, from the summary, description and labels of a template, and returns its key.
func (s *Server) Add(template Issue) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(Issue{Summary: template.Summary, Description: template.Description, Labels: template.Labels}).Key
}

func (s *Server) add(issue Issue) *Issue {
	issue.ID, issue.Key = strconv.Itoa(10001+len(s.issues)), fmt.Sprintf("%s-%d", Project, len(s.issues)+1)
	issue.Status, issue.created, issue.updated = "To Do", s.site.Now(), s.site.Now()
	s.issues = append(s.issues, &issue)
	return &issue
}

// Resolve closes an issue in the status Done.
func (s *Server) Resolve(key, resolution string) { s.Close(key, "Done", resolution) }

// Close closes an issue in a status. With no resolution, the workflow sets none.
func (s *Server) Close(key, status, resolution string) {
	s.edit(key, func(issue *Issue) { s.close(issue, status, resolution) })
}

func (s *Server) close(issue *Issue, status, resolution string) {
	if issue.Status = status; resolution != "" {
		issue.Resolution, issue.resolved = resolution, s.site.Now()
	}
}

// Reopen opens an issue again, as a person would.
func (s *Server) Reopen(key string) { s.edit(key, s.reopen) }

func (s *Server) reopen(issue *Issue) {
	if issue.Status = "To Do"; !s.site.KeepsResolution {
		issue.Resolution, issue.resolved = "", time.Time{}
	}
}

// Move gives an issue a key in another project.
func (s *Server) Move(key, newKey string) {
	s.edit(key, func(issue *Issue) { issue.formerKey, issue.Key = issue.Key, newKey })
}

// Delete deletes an issue.
func (s *Server) Delete(key string) { s.edit(key, func(issue *Issue) { issue.deleted = true }) }

// Delivery returns the body and the X-Hub-Signature of a webhook delivery about an issue as it is now. The test
// posts it, and so can repeat, reorder or lose it, or leave out its signature.
func (s *Server) Delivery(key string) (body []byte, signature string) {
	s.edit(key, func(issue *Issue) {
		body, _ = json.Marshal(object{
			"timestamp": s.site.Now().UnixMilli(), "webhookEvent": "jira:issue_updated", "issue": issue.json("status,resolution"),
		})
	})
	mac := hmac.New(sha256.New, []byte(s.Settings().WebhookSecret))
	mac.Write(body)
	return body, fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func (s *Server) edit(key string, change func(*Issue)) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	issue := s.find(key)
	if issue == nil {
		s.t.Errorf("Jira has no issue %q", key)
		return
	}
	change(issue)
	issue.updated = s.site.Now()
}

func (s *Server) find(idOrKey string) *Issue {
	at := slices.IndexFunc(s.issues, func(issue *Issue) bool {
		return idOrKey != "" && !issue.deleted && slices.Contains([]string{issue.ID, issue.Key, issue.formerKey}, idOrKey)
	})
	if at < 0 {
		return nil
	}
	return s.issues[at]
}
