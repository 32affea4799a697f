package jiratest

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	reopenID = "11"
	closeID  = "31"
)

func resolutions() []string { return []string{"Done", "Won't Do", "Duplicate", "Cannot Reproduce"} }

func status(name string) object {
	category := "done"
	switch name {
	case "To Do":
		category = "new"
	case "In Progress":
		category = "indeterminate"
	}
	return object{"name": name, "statusCategory": object{"key": category}}
}

func (i *Issue) closed() bool { return i.Status != "To Do" && i.Status != "In Progress" }

// json has only the fields that are asked for.
func (i *Issue) json(asked string) object {
	if asked == "" {
		return object{"id": i.ID}
	}
	files := []object{}
	for _, file := range i.Attachments {
		files = append(files, object{"filename": file.Name, "size": len(file.Content)})
	}
	all := object{"status": status(i.Status), "description": i.Description, "attachment": files}
	if i.Resolution != "" {
		all["resolution"], all["resolutiondate"] = object{"name": i.Resolution}, i.resolved.Format(timeLayout)
	}
	fields := object{}
	for name := range strings.SplitSeq(asked, ",") {
		fields[name] = all[name]
	}
	return object{"id": i.ID, "key": i.Key, "fields": fields}
}

func (s *Server) onIssue(answer func(*http.Request, *Issue) reply) endpoint {
	return func(r *http.Request, signedIn bool) reply {
		issue := s.find(r.PathValue("issueIdOrKey"))
		if issue == nil || issue.hidden || !signedIn {
			return complaint(http.StatusNotFound, "Issue does not exist or you do not have permission to see it.")
		}
		if r.Method == http.MethodPost {
			issue.updated = s.site.Now()
		}
		return answer(r, issue)
	}
}

func (s *Server) get(r *http.Request, issue *Issue) reply {
	return reply{http.StatusOK, issue.json(r.URL.Query().Get("fields"))}
}

func (s *Server) comments(r *http.Request, issue *Issue) reply {
	var all []object
	for i, body := range issue.Comments {
		all = append(all, object{"id": strconv.Itoa(i + 1), "body": body})
	}
	return reply{http.StatusOK, page(r, "comments", all)}
}

func (s *Server) comment(r *http.Request, issue *Issue) reply {
	var comment struct{ Body string }
	if json.NewDecoder(r.Body).Decode(&comment) != nil || comment.Body == "" || length(comment.Body) > maxText || s.site.Denied == "ADD_COMMENTS" {
		return complaint(http.StatusBadRequest, "The comment cannot be added.")
	}
	if s.site.NoCommentsWhenClosed && issue.closed() {
		return complaint(http.StatusBadRequest, "You do not have the permission to comment on this issue.")
	}
	issue.Comments = append(issue.Comments, comment.Body)
	return reply{http.StatusCreated, object{"id": strconv.Itoa(len(issue.Comments)), "body": comment.Body, "created": s.site.Now().Format(timeLayout)}}
}

func (s *Server) upload(r *http.Request, issue *Issue) reply {
	if !slices.Contains([]string{"no-check", "nocheck"}, r.Header.Get("X-Atlassian-Token")) {
		return reply{http.StatusNotFound, "XSRF check failed"}
	}
	if s.site.NoAttachments || s.site.Denied == "CREATE_ATTACHMENTS" {
		return complaint(http.StatusForbidden, "You do not have permission to create attachments for this issue.")
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return reply{http.StatusOK, []object{}}
	}
	defer file.Close()
	content, _ := io.ReadAll(file)
	if len(content) > s.site.UploadLimit || s.site.ProxyLimit > 0 && len(content) > s.site.ProxyLimit {
		if s.dialect == Cloud {
			return complaint(http.StatusRequestEntityTooLarge, "The attachment is too large.")
		}
		return complaint(http.StatusNotFound, "The attachment is too large.")
	}
	issue.Attachments = append(issue.Attachments, Attachment{header.Filename, content})
	return reply{http.StatusOK, []object{{"id": strconv.Itoa(len(issue.Attachments)), "filename": header.Filename, "size": len(content)}}}
}

func (s *Server) offered(issue *Issue) []object {
	required := func(f object) object {
		delete(f, "fieldId")
		return f
	}
	switch {
	case s.site.Denied == "TRANSITION_ISSUES" || issue.closed() && s.site.NoReopen:
		return []object{}
	case issue.closed():
		return []object{
			{"id": "5", "name": "Escalate", "to": status("To Do"), "fields": object{"assignee": required(field("assignee", "Assignee", "user", true))}},
			{"id": "21", "name": "Resume", "to": status("In Progress"), "fields": object{}},
			{"id": reopenID, "name": "Back to the backlog", "to": status("To Do"), "fields": object{}},
		}
	default:
		resolution := required(field("resolution", "Resolution", "resolution", true, resolutions()...))
		return []object{{"id": closeID, "name": "Finish", "to": status("Done"), "fields": object{"resolution": resolution}}}
	}
}

func (s *Server) transitions(_ *http.Request, issue *Issue) reply {
	return reply{http.StatusOK, object{"transitions": s.offered(issue)}}
}

// transition drops a comment that comes with it, as Jira does where the transition has no screen.
func (s *Server) transition(r *http.Request, issue *Issue) reply {
	var request struct {
		Transition pointer
		Fields     struct{ Resolution pointer }
	}
	err := json.NewDecoder(r.Body).Decode(&request)
	id, resolution := request.Transition.ID, request.Fields.Resolution.among(resolutions())
	switch {
	case err != nil || !slices.ContainsFunc(s.offered(issue), func(offer object) bool { return offer["id"] == id }):
		if s.dialect == DataCenter {
			return complaint(http.StatusInternalServerError, "Internal server error")
		}
		return complaint(http.StatusBadRequest, "The transition is not valid for this issue.")
	case id == reopenID:
		s.reopen(issue)
	case id == "21":
		s.reopen(issue)
		issue.Status = "In Progress"
	case id == closeID && resolution != "":
		s.close(issue, "Done", resolution)
	default:
		return complaint(http.StatusBadRequest, "A required field is missing.")
	}
	return reply{http.StatusNoContent, nil}
}
