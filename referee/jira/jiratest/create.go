package jiratest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	bugType   = "10004"
	teamField = "customfield_10050"
	maxText   = 32_767
)

func priorities() []string { return []string{"Highest", "High", "Medium", "Low"} }
func teams() []string      { return []string{"Web", "Apps"} }

func (s *Server) permissions(r *http.Request, signedIn bool) reply {
	asked := r.URL.Query().Get("permissions")
	if asked == "" {
		return complaint(http.StatusBadRequest, "The 'permissions' query parameter is required.")
	}
	held := object{}
	for key := range strings.SplitSeq(asked, ",") {
		held[key] = object{"key": key, "havePermission": signedIn && key != s.site.Denied}
	}
	return reply{http.StatusOK, object{"permissions": held}}
}

func (s *Server) attachmentMeta(*http.Request, bool) reply {
	return reply{http.StatusOK, object{"enabled": !s.site.NoAttachments, "uploadLimit": s.site.UploadLimit}}
}

// page cuts a list into pages that are shorter than any client asks for.
func page(r *http.Request, key string, items []object) object {
	const size = 3
	start, _ := strconv.Atoi(r.URL.Query().Get("startAt"))
	start = min(start, len(items))
	return object{"startAt": start, "maxResults": size, "total": len(items), key: append([]object{}, items[start:min(start+size, len(items))]...)}
}

func (s *Server) metaPage(r *http.Request, signedIn bool, cloudKey string, items []object) reply {
	if !signedIn || r.PathValue("projectIdOrKey") != Project {
		return complaint(http.StatusBadRequest, "You cannot create issues in this project.")
	}
	if s.dialect == DataCenter {
		cloudKey = "values"
	}
	return reply{http.StatusOK, page(r, cloudKey, items)}
}

func (s *Server) issueTypes(r *http.Request, signedIn bool) reply {
	bug := "Bug"
	if s.site.German && (r.Header.Get("Accept-Language") != "en" || r.Header.Get("X-Force-Accept-Language") != "true") {
		bug = "Fehler"
	}
	return s.metaPage(r, signedIn, "issueTypes", []object{
		{"id": "10001", "name": "Story"}, {"id": "10002", "name": "Task"}, {"id": "10003", "name": "Epic"}, {"id": bugType, "name": bug},
	})
}

func (s *Server) createFields(r *http.Request, signedIn bool) reply {
	return s.metaPage(r, signedIn, "fields", s.screen())
}

func field(id, name, kind string, required bool, allowed ...string) object {
	f := object{
		"fieldId": id, "key": id, "name": name, "required": required, "hasDefaultValue": kind == "priority",
		"operations": []string{"set"}, "schema": object{"type": kind},
	}
	if kind == "array" {
		f["schema"] = object{"type": kind, "items": "string"}
	}
	var values []object
	for i, label := range allowed {
		if kind == "option" {
			values = append(values, object{"id": strconv.Itoa(i + 1), "value": label})
		} else {
			values = append(values, object{"id": strconv.Itoa(i + 1), "name": label})
		}
	}
	if values != nil {
		f["allowedValues"] = values
	}
	return f
}

func (s *Server) screen() []object {
	fields := []object{
		field("project", "Project", "project", true), field("issuetype", "Issue Type", "issuetype", true), field("reporter", "Reporter", "user", true),
		field("summary", "Summary", "string", true), field("description", "Description", "string", false),
	}
	if !s.site.NoPriority {
		fields = append(fields, field("priority", "Priority", "priority", true, priorities()...))
	}
	if !s.site.NoLabels {
		fields = append(fields, field("labels", "Labels", "array", false))
	}
	if s.site.RequiredTeam {
		fields = append(fields, field(teamField, "Team", "option", true, teams()...))
	}
	if s.site.Apps {
		fields = append(fields, appFields()...)
	}
	return fields
}

func appFields() []object {
	account, region, sprint := field("customfield_1", "Account", "option2", false), field("customfield_2", "Region", "string", false), field("customfield_3", "Sprint", "array", false)
	account["allowedValues"], region["allowedValues"] = []object{{"id": 7, "value": "Support"}}, []string{"North", "South"}
	sprint["schema"] = object{"type": "array", "items": "json", "custom": "com.pyxis.greenhopper.jira:gh-sprint"}
	return []object{account, region, sprint}
}

type pointer struct{ ID, Key string }

// among returns the name that a pointer's ID stands for, or "".
func (p pointer) among(names []string) string {
	if at, _ := strconv.Atoi(p.ID); at >= 1 && at <= len(names) {
		return names[at-1]
	}
	return ""
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

func (s *Server) create(r *http.Request, signedIn bool) reply {
	var request struct{ Fields json.RawMessage }
	var given map[string]json.RawMessage
	var fields struct {
		Project, IssueType, Priority pointer
		Team                         pointer `json:"customfield_10050"`
		Summary, Description         string
		Labels                       []string
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || json.Unmarshal(request.Fields, &given) != nil || json.Unmarshal(request.Fields, &fields) != nil {
		return complaint(http.StatusBadRequest, "Invalid request payload.")
	}
	issue := Issue{
		Summary: fields.Summary, Description: fields.Description, Labels: fields.Labels, ours: true, hidden: s.site.HidesIssues,
		Priority: fields.Priority.among(priorities()), Team: fields.Team.among(teams()),
		Apps: string(slices.Concat(given["customfield_1"], []byte(" "), given["customfield_2"], []byte(" "), given["customfield_3"])),
	}
	faults := object{}
	for id, wrong := range map[string]bool{
		"project":     !signedIn || fields.Project.Key != Project || s.site.Denied == "CREATE_ISSUES",
		"issuetype":   fields.IssueType.ID != bugType,
		"summary":     issue.Summary == "" || length(issue.Summary) > 255 || strings.ContainsAny(issue.Summary, "\r\n"),
		"description": length(issue.Description) > maxText,
		"labels":      slices.ContainsFunc(issue.Labels, func(label string) bool { return strings.Contains(label, " ") || len(label) > 255 }),
		"priority":    given["priority"] != nil && issue.Priority == "",
		teamField:     s.site.RequiredTeam && issue.Team == "",
	} {
		if wrong {
			faults[id] = "A valid value is required."
		}
	}
	for id := range maps.Keys(given) {
		if !slices.ContainsFunc(s.screen(), func(f object) bool { return f["fieldId"] == id }) {
			faults[id] = "Field '" + id + "' cannot be set. It is not on the appropriate screen, or unknown."
		}
	}
	if len(faults) > 0 {
		return reply{http.StatusBadRequest, object{"errorMessages": []string{}, "errors": faults}}
	}
	made := s.add(issue)
	return reply{http.StatusCreated, object{"id": made.ID, "key": made.Key, "self": s.URL + "/rest/api/2/issue/" + made.ID}}
}
