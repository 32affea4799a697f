package referee_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"referee/internal/githubtest"
	"referee/internal/trackertest"
	"referee/models"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

// trackerUnderTest is a tracker as the suite uses it: Referee reaches it through the proxy, and people directly.
type trackerUnderTest struct {
	proxy   *trackertest.Proxy
	connect func(*models.Project)
	// issues lists those that have a title.
	issues func(t *testing.T, title string) []seenIssue
	add    func(t *testing.T, title string) (key string)
	close  func(t *testing.T, key string, as models.Choice)
	reopen func(t *testing.T, key string)
	// takesFiles is false where the evidence is only linked.
	takesFiles bool
}

type seenIssue struct {
	key, body               string
	closed                  bool
	labels, files, comments []string
}

// trackersUnderTest gains the real Gitea under the build tag gitea.
var trackersUnderTest = map[string]func(*testing.T, *desk) trackerUnderTest{"Jira": fakeJira, "GitHub": fakeGitHub}

func fakeJira(t *testing.T, d *desk) trackerUnderTest {
	jira := jiratest.New(t, jiratest.DataCenter)
	jira.Configure(func(site *jiratest.Site) { site.Now = d.now })
	settings, proxy := jira.Settings(), trackertest.NewProxy(t, jira.URL, nil)
	settings.URL = proxy.URL
	resolutions := map[models.Choice]string{models.ChoiceApprove: "Done", models.ChoiceWontFix: "Won't Do", models.ChoiceFalsePositive: "Cannot Reproduce"}
	return trackerUnderTest{
		proxy: proxy, takesFiles: true,
		connect: func(p *models.Project) { p.Jira = settings },
		add:     func(_ *testing.T, title string) string { return jira.Add(jiratest.Issue{Summary: title}) },
		close:   func(_ *testing.T, key string, as models.Choice) { jira.Resolve(key, resolutions[as]) },
		reopen:  func(_ *testing.T, key string) { jira.Reopen(key) },
		issues: func(_ *testing.T, title string) (found []seenIssue) {
			for _, issue := range jira.Issues() {
				seen := seenIssue{key: issue.Key, body: issue.Description, closed: issue.Status != "To Do", labels: issue.Labels, comments: issue.Comments}
				for _, file := range issue.Attachments {
					seen.files = append(seen.files, file.Name)
				}
				if issue.Summary == title {
					found = append(found, seen)
				}
			}
			return found
		},
	}
}

func fakeGitHub(t *testing.T, _ *desk) trackerUnderTest {
	github := githubtest.New(t)
	person := trackertest.Person{API: github.URL + "/api/v3/repos/" + githubtest.Repo, Token: githubtest.PersonToken, Client: http.DefaultClient}
	proxy := trackertest.NewProxy(t, github.URL, nil)
	tracker := repositoryUnderTest(proxy, person, models.Tracker{Kind: models.TrackerGitHub, Repo: githubtest.Repo, Token: githubtest.Token})
	withLabel := tracker.close
	tracker.close = func(t *testing.T, key string, as models.Choice) {
		if as == models.ChoiceWontFix {
			person.Edit(t, issueNumber(key), `{"state": "closed", "state_reason": "not_planned"}`)
		} else {
			withLabel(t, key, as)
		}
	}
	return tracker
}

func issueNumber(key string) int {
	_, text, _ := strings.Cut(key, "#")
	number, _ := strconv.Atoi(text)
	return number
}

func repositoryUnderTest(proxy *trackertest.Proxy, person trackertest.Person, settings models.Tracker) trackerUnderTest {
	settings.URL, settings.Labels = proxy.URL, []string{"bug"}
	names := func(all []trackertest.Named) (names []string) {
		for _, one := range all {
			names = append(names, one.Name)
		}
		return names
	}
	issues := func(t *testing.T, title string) (found []seenIssue) {
		for _, issue := range person.Issues(t) {
			if strings.ReplaceAll(issue.Title, "\u2060", "") == title {
				found = append(found, seenIssue{
					key: fmt.Sprint(settings.Repo, "#", issue.Number), body: issue.Body, closed: issue.State == "closed",
					labels: names(issue.Labels), files: names(issue.Assets), comments: person.Comments(t, issue.Number),
				})
			}
		}
		return found
	}
	return trackerUnderTest{
		proxy: proxy, issues: issues,
		connect: func(p *models.Project) { p.Tracker = settings },
		add: func(t *testing.T, title string) string {
			person.Call(t, http.MethodPost, "/issues", fmt.Sprintf(`{"title": %q}`, title))
			return issues(t, title)[0].key
		},
		reopen: func(t *testing.T, key string) { person.Edit(t, issueNumber(key), `{"state": "open"}`) },
		close: func(t *testing.T, key string, as models.Choice) {
			if label := map[models.Choice]string{models.ChoiceFalsePositive: "false-positive", models.ChoiceWontFix: "wontfix"}[as]; label != "" {
				person.Call(t, http.MethodPost, fmt.Sprintf("/issues/%d/labels", issueNumber(key)), fmt.Sprintf(`{"labels": [%q]}`, label))
			}
			person.Edit(t, issueNumber(key), `{"state": "closed"}`)
		},
	}
}

// trackerDesk is a desk whose project files in a tracker under test.
type trackerDesk struct {
	*desk
	trackerUnderTest
}

func newTrackerDesk(t *testing.T, start func(*testing.T, *desk) trackerUnderTest) trackerDesk {
	d := trackerDesk{desk: newDesk(t, 0)}
	d.trackerUnderTest = start(t, d.desk)
	d.Change(t, d.connect)
	return d
}

// next takes up a new finding, with the test's name as its title.
func (d trackerDesk) next(t *testing.T) { d.take(t, refereetest.Bundle(t.Name(), universal)) }

func (d trackerDesk) take(t *testing.T, bundle models.Bundle) {
	d.t = t
	d.Replayer.Always("RRR")
	d.id = d.Submit(t, bundle).ID
	d.must(d.Service.DoJobsOf(t.Context(), d.id))
}

// replayed has the finding replayed with an outcome, and lets its ticket hear of that.
func (d trackerDesk) replayed(marks string) models.Finding {
	d.t.Helper()
	d.Replayer.Always(marks)
	_, err := d.Service.ReplayAgain(d.t.Context(), d.id, "reviewer")
	d.must(err)
	d.must(d.Service.DoJobsOf(d.t.Context(), d.id))
	d.after(time.Second)
	return d.finding()
}

// oneIssue wants exactly one issue of the finding, which is its ticket, with each file once and so many comments.
func (d trackerDesk) oneIssue(comments int) seenIssue {
	d.t.Helper()
	finding := d.finding()
	issues := d.issues(d.t, finding.Title)
	if len(issues) != 1 || issues[0].key != finding.Ticket.Key || d.wait().Why != "" {
		d.t.Fatalf("the tracker has %d issues, and the ticket is %+v: %s", len(issues), finding.Ticket, d.wait().Why)
	}
	issue := issues[0]
	if len(issue.comments) != comments {
		d.t.Fatalf("the issue has the comments %q, want %d", issue.comments, comments)
	}
	for _, name := range []string{"screenshot", fmt.Sprint("finding-", d.id, ".json")} {
		stem, extension, _ := strings.Cut(name, ".")
		attached := 0
		for _, file := range issue.files {
			if strings.HasPrefix(file, stem+"-") && strings.HasSuffix(file, extension) && !strings.Contains(file, ".spec.") {
				attached++
			}
		}
		if d.takesFiles && attached != 1 || !d.takesFiles && !strings.Contains(issue.comments[0], "[`"+name) {
			d.t.Errorf("%s is attached %d times among %q, and the comment says %s", name, attached, issue.files, issue.comments[0])
		}
	}
	return issue
}
