//go:build gitea

package referee_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"referee/internal/giteatest"
	"referee/internal/trackertest"
	"referee/models"
	"referee/referee/refereetest"
)

var _ = func() bool {
	trackersUnderTest["Gitea"] = func(t *testing.T, _ *desk) trackerUnderTest {
		tracker, _, _ := realGitea(t)
		return tracker
	}
	return true
}()

func realGitea(t *testing.T) (trackerUnderTest, *giteatest.Site, trackertest.Person) {
	gitea := giteatest.New(t)
	person := trackertest.Person{API: gitea.URL + "/api/v1/repos/gardener/seeds", Token: gitea.Token(t, "all"), Client: gitea.Client}
	for _, label := range []string{"false-positive", "wontfix"} {
		person.Call(t, http.MethodPost, "/labels", fmt.Sprintf(`{"name": %q, "color": "#ffffff"}`, label))
	}
	// These are the scopes that the manual asks for.
	settings := models.Tracker{Kind: models.TrackerGitea, Repo: "gardener/seeds", Token: gitea.Token(t, "write:issue", "read:repository", "read:user")}
	tracker := repositoryUnderTest(trackertest.NewProxy(t, gitea.URL, gitea.Client.Transport), person, settings)
	tracker.takesFiles = true
	return tracker, gitea, person
}

func TestTextStaysTextOnARealGitea(t *testing.T) {
	t.Parallel()
	tracker, gitea, person := realGitea(t)
	d := newTrackerDesk(t, func(*testing.T, *desk) trackerUnderTest { return tracker })
	d.add(t, "An older issue")
	const hostile = "@gardener #1 gardener/seeds#1 :smile: ![x](https://evil.example/x.png) <img src=https://evil.example/y.png> ``` [a](https://evil.example)"
	bundle := refereetest.Bundle(hostile, universal)
	bundle.Description, bundle.Source = hostile+"\n```\n# Closes #1\n"+hostile, "@gardener"
	bundle.Steps = append(bundle.Steps, models.Step{Action: models.ActionFill, Selector: "#note", Value: hostile})
	d.take(t, bundle)
	_, err := d.Service.Decide(t.Context(), d.id, models.Decision{Choice: models.ChoiceApprove, By: "@gardener", Note: hostile})
	ok(t, err)
	d.after(models.UndoWindow)
	d.note(models.TicketNote{Text: hostile})
	d.note(models.TicketNote{Text: hostile + "\n\n" + hostile})
	d.poll()

	issue := d.oneIssue(3)
	alive := regexp.MustCompile(`<img|class="(mention|ref-issue|emoji)|href="https://evil`)
	render := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(person.Call(t, http.MethodPost, "/markup", fmt.Sprintf(`{"Mode": "comment", "Text": %s}`, quoted)))
	}
	if found := alive.FindAllString(render(strings.ReplaceAll(hostile, "`", "")), -1); len(found) < 5 {
		t.Fatalf("the text comes alive only as %q where it is not guarded", found)
	}
	for _, text := range append(issue.comments, issue.body) {
		if html := render(text); alive.MatchString(html) {
			t.Errorf("%s has come alive in %s", alive.FindString(html), html)
		}
	}
	if timeline := gitea.Call(t, http.MethodGet, "/repos/gardener/seeds/issues/1/timeline", ""); strings.Contains(string(timeline), "_ref") {
		t.Errorf("the older issue has been referred to: %s", timeline)
	}
}
