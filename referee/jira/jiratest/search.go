package jiratest

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var clause = regexp.MustCompile(`^(?:(project|labels) = "([^"\\]*)"|(created|updated) >= "-([0-9]+m)"|creator = currentUser\(\))$`)

// matching answers the JQL that Referee writes, and reports false for any other.
func (s *Server) matching(r *http.Request, signedIn bool) ([]object, bool) {
	now, query := s.site.Now(), r.URL.Query()
	found := slices.DeleteFunc(slices.Clone(s.issues), func(issue *Issue) bool {
		return !signedIn || issue.deleted || issue.hidden || now.Sub(issue.created) < s.site.SearchLag
	})
	for text := range strings.SplitSeq(strings.TrimSuffix(query.Get("jql"), " ORDER BY created ASC"), " AND ") {
		parts := clause.FindStringSubmatch(text)
		if parts == nil {
			return nil, false
		}
		span, _ := time.ParseDuration(parts[4])
		found = slices.DeleteFunc(found, func(issue *Issue) bool {
			switch parts[1] + parts[3] {
			case "project":
				return !strings.HasPrefix(issue.Key, parts[2]+"-")
			case "labels":
				return !slices.Contains(issue.Labels, parts[2])
			case "created":
				return now.Sub(issue.created) > span
			case "updated":
				return now.Sub(issue.updated) > span || now.Sub(issue.updated) < s.site.SearchLag
			default:
				return !issue.ours
			}
		})
	}
	issues := []object{}
	for _, issue := range found {
		issues = append(issues, issue.json(query.Get("fields")))
	}
	return issues, true
}

func (s *Server) searchByOffset(r *http.Request, signedIn bool) reply {
	if s.dialect == Cloud {
		return complaint(http.StatusGone, "The requested API has been removed.")
	}
	issues, ok := s.matching(r, signedIn)
	if !ok {
		return complaint(http.StatusBadRequest, "Error in the JQL query.")
	}
	return reply{http.StatusOK, page(r, "issues", issues)}
}

// searchByToken gives one issue a page.
func (s *Server) searchByToken(r *http.Request, signedIn bool) reply {
	if s.dialect == DataCenter {
		return reply{http.StatusNotFound, "null for uri"}
	}
	issues, ok := s.matching(r, signedIn)
	if !ok {
		return complaint(http.StatusBadRequest, "Error in the JQL query.")
	}
	start, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Query().Get("nextPageToken"), "after"))
	issues = issues[min(start, len(issues)):]
	if len(issues) <= 1 {
		return reply{http.StatusOK, object{"issues": issues, "isLast": true}}
	}
	return reply{http.StatusOK, object{"issues": issues[:1], "isLast": false, "nextPageToken": "after" + strconv.Itoa(start+1)}}
}
