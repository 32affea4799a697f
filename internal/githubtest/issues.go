package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// GitHub's limits, in characters.
const maxTitle, maxBody = 256, 65_536

type issue struct {
	Number    int        `json:"number"`
	URL       string     `json:"html_url"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	User      user       `json:"user"`
	Labels    []label    `json:"labels"`
	State     string     `json:"state"`
	Reason    *string    `json:"state_reason"`
	UpdatedAt time.Time  `json:"updated_at"`
	ClosedAt  *time.Time `json:"closed_at"`
}

type label struct {
	Name string `json:"name"`
}

type comment struct {
	ID   int    `json:"id"`
	URL  string `json:"html_url"`
	Body string `json:"body"`
	User user   `json:"user"`

	issue int
}

// fields are those that any write may send.
type fields struct {
	Title, Body, State string
	Reason             string `json:"state_reason"`
	Labels             []string
}

// read refuses a body that GitHub would.
func (c call) read() (sent fields, valid bool) {
	valid = json.NewDecoder(c.Body).Decode(&sent) == nil
	if valid = valid && utf8.RuneCountInString(sent.Title) <= maxTitle && utf8.RuneCountInString(sent.Body) <= maxBody; !valid {
		c.refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	return sent, valid
}

func (s *Server) onIssue(serve func(call, *issue)) func(call) {
	return func(c call) {
		number, _ := strconv.Atoi(c.PathValue("issue_number"))
		if number < 1 || number > len(s.issues) {
			c.refuse(http.StatusNotFound, "Not Found")
			return
		}
		if c.Method != http.MethodGet {
			s.issues[number-1].UpdatedAt = time.Now()
		}
		serve(c, s.issues[number-1])
	}
}

func (s *Server) listIssues(c call) {
	query := c.URL.Query()
	since, _ := time.Parse(time.RFC3339, query.Get("since"))
	state, creator := cmp.Or(query.Get("state"), "open"), query.Get("creator")
	var found []*issue
	for _, one := range slices.Backward(s.issues) {
		if (state == "all" || state == one.State) && (creator == "" || creator == one.User.Login) && !one.UpdatedAt.Before(since) {
			found = append(found, one)
		}
	}
	replyWithPage(c, found)
}

func (s *Server) createIssue(c call) {
	sent, valid := c.read()
	if !valid {
		return
	}
	number := len(s.issues) + 1
	made := &issue{
		Number: number, URL: fmt.Sprintf("%s/%s/issues/%d", s.URL, Repo, number), Title: sent.Title, Body: sent.Body, User: c.user,
		Labels: []label{}, State: "open", UpdatedAt: time.Now(),
	}
	made.add(sent.Labels)
	s.issues = append(s.issues, made)
	c.reply(http.StatusCreated, made)
}

func updateIssue(c call, found *issue) {
	sent, valid := c.read()
	switch {
	case !valid:
		return
	case sent.State == "closed":
		found.State, found.Reason, found.ClosedAt = sent.State, new(cmp.Or(sent.Reason, "completed")), new(time.Now())
	case sent.State == "open" && found.State != sent.State:
		found.State, found.Reason, found.ClosedAt = sent.State, new("reopened"), nil
	}
	c.reply(http.StatusOK, found)
}

func (i *issue) add(names []string) {
	for _, name := range names {
		if !slices.Contains(i.Labels, label{name}) {
			i.Labels = append(i.Labels, label{name})
		}
	}
}

func addLabels(c call, found *issue) {
	if sent, valid := c.read(); valid {
		found.add(sent.Labels)
		c.reply(http.StatusOK, found.Labels)
	}
}

func removeLabel(c call, found *issue) {
	at := slices.Index(found.Labels, label{c.PathValue("name")})
	if at < 0 {
		c.refuse(http.StatusNotFound, "Label does not exist")
		return
	}
	found.Labels = slices.Delete(found.Labels, at, at+1)
	c.reply(http.StatusOK, found.Labels)
}

func (s *Server) listComments(c call, found *issue) {
	replyWithPage(c, slices.DeleteFunc(slices.Clone(s.comments), func(one *comment) bool { return one.issue != found.Number }))
}

func (s *Server) createComment(c call, found *issue) {
	if sent, valid := c.read(); valid {
		id := len(s.comments) + 1
		s.comments = append(s.comments, &comment{ID: id, URL: fmt.Sprintf("%s#issuecomment-%d", found.URL, id), Body: sent.Body, User: c.user, issue: found.Number})
		c.reply(http.StatusCreated, s.comments[id-1])
	}
}

func (s *Server) updateComment(c call) {
	id, _ := strconv.Atoi(c.PathValue("comment_id"))
	if id < 1 || id > len(s.comments) {
		c.refuse(http.StatusNotFound, "Not Found")
	} else if sent, valid := c.read(); valid {
		s.comments[id-1].Body = sent.Body
		c.reply(http.StatusOK, s.comments[id-1])
	}
}
