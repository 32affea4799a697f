package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee/jira/jiratest"
	"referee/web/browsertest"
)

func TestALeadConnectsJiraAndAReviewerLinksAnIssue(t *testing.T) {
	t.Parallel()
	s, jira := startShop(t), jiratest.New(t, jiratest.Cloud)
	jira.Configure(func(site *jiratest.Site) { site.RequiredTeam = true })
	settings, finding := jira.Settings(), s.judged(t, "cart")
	tab := browsertest.Start(t).NewTab(t)
	tab.Open(s.SignInURL(t, models.RoleLead))

	tab.Open(s.URL + "/projects/shop/settings/jira")
	for name, text := range map[string]string{"url": settings.URL, "project": "shop", "email": settings.Email, "token": settings.Token} {
		tab.Fill("jira."+name, text)
	}
	tab.Click("Test connection")
	tab.Sees("table", "Jira needs a value for Team (customfield_10050), one of Web, Apps")
	tab.Fill("jira.fields", "Team = Web")
	tab.Click("Test connection")
	tab.Sees("table", "Every required field has a value")
	if strings.Contains(tab.Eval("document.documentElement.outerHTML"), settings.Token) {
		t.Error("the page holds the token")
	}
	stored, err := s.Store.Project(t.Context(), "shop")
	want := models.Jira{URL: settings.URL, Project: "SHOP", Email: settings.Email, Token: models.Masked, Fields: map[string]string{"Team": "Web"}}
	if diff := cmp.Diff(want, stored.Project.Jira); err != nil || diff != "" {
		t.Errorf("the stored settings differ: %v %s", err, diff)
	}

	tab.Open(fmt.Sprintf("%s/findings/%d", s.URL, finding.ID))
	tab.Follow("Link an existing issue")
	tab.Sees("main", "goto /cart")
	tab.Fill("issue", "SHOP-1")
	tab.Click("Link")
	tab.Sees("main", "Jira shows no issue SHOP-1")
	jira.Add(jiratest.Issue{Summary: "Known"})
	jira.Configure(func(site *jiratest.Site) { site.Denied = "ADD_COMMENTS" })
	tab.Click("Link")
	tab.Sees("main", "The comment cannot be added")
	jira.Configure(func(site *jiratest.Site) { site.Denied = "" })
	tab.Click("Try again now")
	tab.Sees("main", "Trying again")

	tab.Click("Undo")
	tab.Sees("main", "Undid the decision")
	tab.Click("False positive")
	tab.Sees(".banner", "False positive")
	tab.Open(fmt.Sprintf("%s/findings/%d", s.URL, finding.ID))
	tab.Sees("main", "The issue is still open.")
	tab.Click("Close SHOP-1")
	tab.Sees("main", "Closing the issue.")
}

func TestTheResolutionMapKeepsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	s, jira := startShop(t), jiratest.New(t, jiratest.DataCenter)
	lead := s.Person(t, models.RoleLead)
	form := url.Values{
		"jira.url": {jira.URL}, "jira.project": {"SHOP"}, "jira.webhook_secret": {jira.Settings().WebhookSecret}, "jira.fields": {"Team: Web"},
		"jira.resolutions.approve": {"done\r\nErledigt"}, "jira.resolutions.false_positive": {"Cannot Reproduce\nNot a Bug\nRejected\nInvalid\nWon’t Do"},
		"jira.resolutions.wont_fix": {"Won't Fix\nwont do"},
	}
	wantPage(t, lead.PostForm(t, "/projects/shop/settings/jira", form), http.StatusUnprocessableEntity, "is listed twice", "Components = Cart; see “Team: Web”")
	form.Set("jira.resolutions.wont_fix", "Won't Fix\nCancelled\nCanceled\nDeclined")
	form.Del("jira.fields")
	wantPage(t, lead.PostForm(t, "/projects/shop/settings/jira", form), http.StatusSeeOther)
	stored, err := s.Store.Project(t.Context(), "shop")
	want := map[string]models.Choice{"Erledigt": models.ChoiceApprove, "Won’t Do": models.ChoiceFalsePositive, "Fixed": models.CountsAsNothing}
	if diff := cmp.Diff(want, stored.Project.Jira.Resolutions); err != nil || diff != "" || stored.Project.Jira.WebhookSecret != models.Masked {
		t.Errorf("the stored settings are %+v: %v %s", stored.Project.Jira, err, diff)
	}

	body, signature := jira.Delivery(jira.Add(jiratest.Issue{}))
	wantPage(t, s.Nobody().With("X-Hub-Signature", signature).Do(t, http.MethodPost, "/hooks/jira/shop", string(body)), http.StatusOK)
	wantPage(t, s.Nobody().Do(t, http.MethodPost, "/hooks/jira/shop", string(body)), http.StatusUnauthorized)
}
