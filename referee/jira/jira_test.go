package jira_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/jira"
	"referee/referee/jira/jiratest"
)

func TestSignatureOfAtlassiansExample(t *testing.T) {
	const secret, signature = "It's a Secret to Everybody", "sha256=a4771c39fbe90f317c7824e83ddef3caae9cb3d976c214ace1f2937e133263c9"
	if !jira.Signed(secret, signature, []byte("Hello World!")) {
		t.Error("the example is refused")
	}
	if jira.Signed(secret, signature, []byte("Hello World?")) || jira.Signed(secret, "sha256=", nil) || jira.Signed("other", signature, []byte("Hello World!")) {
		t.Error("a wrong signature is accepted")
	}
}

func TestConnectionTestNamesWhatIsWrong(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	type site = jiratest.Site
	cases := []struct {
		check  string
		result models.CheckResult
		text   string
		spoil  func(*models.Jira, *site)
	}{
		{"Login", models.CheckFailed, "cannot be reached", func(j *models.Jira, _ *site) { j.URL = closed.URL }},
		{"Login", models.CheckFailed, "there is no Jira at", func(j *models.Jira, _ *site) { j.URL += "/browse/SHOP" }},
		{"Login", models.CheckFailed, "no token", func(j *models.Jira, _ *site) { j.Token = "" }},
		{"Login", models.CheckFailed, "does not accept the token", func(_ *models.Jira, s *site) { s.Token, s.Anonymous, s.Silent = "new", true, true }},
		{"Login", models.CheckFailed, "write:jira-work", func(_ *models.Jira, s *site) { s.NarrowToken = true }},
		{"Project", models.CheckFailed, `no project "WEB"`, func(j *models.Jira, _ *site) { j.Project = "WEB" }},
		{"Issue type", models.CheckFailed, "Story, Task, Epic, Bug", func(j *models.Jira, _ *site) { j.IssueType = "Defect" }},
		{"Permissions", models.CheckFailed, "Add Comments", func(_ *models.Jira, s *site) { s.Denied = "ADD_COMMENTS" }},
		{"Permissions", models.CheckLimited, "Transition Issues", func(_ *models.Jira, s *site) { s.Denied = "TRANSITION_ISSUES" }},
		{"Required fields", models.CheckFailed, `has no field "Team"`, func(j *models.Jira, _ *site) { j.Fields = map[string]string{"Team": "Web"} }},
		{"Required fields", models.CheckFailed, "choose from Web, Apps", func(j *models.Jira, s *site) {
			s.RequiredTeam, j.Fields = true, map[string]string{"customfield_10050": "Ops"}
		}},
		{"Priorities", models.CheckLimited, `no priority "P1"`, func(j *models.Jira, _ *site) { j.Priorities = map[models.Severity]string{"critical": "P1"} }},
		{"Labels", models.CheckLimited, "no Labels", func(_ *models.Jira, s *site) { s.NoLabels = true }},
		{"Attachments", models.CheckLimited, "switched off", func(_ *models.Jira, s *site) { s.NoAttachments = true }},
	}
	for _, dialect := range []jiratest.Dialect{jiratest.Cloud, jiratest.DataCenter} {
		for _, c := range cases {
			t.Run(string(dialect)+" "+c.text, func(t *testing.T) {
				fake := jiratest.New(t, dialect)
				settings := fake.Settings()
				fake.Configure(func(s *site) { c.spoil(&settings, s) })
				var wrong []models.JiraCheck
				for _, check := range jira.Check(t.Context(), settings) {
					if check.Result != models.CheckPassed {
						wrong = append(wrong, check)
					}
				}
				if len(wrong) != 1 || wrong[0].Name != c.check || wrong[0].Result != c.result || !strings.Contains(wrong[0].Text, c.text) {
					t.Errorf("the test found %+v", wrong)
				}
				if fake.Requests(jiratest.Create) > 0 {
					t.Error("the test made an issue")
				}
			})
		}
	}
}
