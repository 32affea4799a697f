package ticket_test

import (
	"strings"
	"testing"

	"referee/models"
	"referee/referee/ticket"
)

func TestTheTicketHasWhatTheStepsNeedToBeDoneAgain(t *testing.T) {
	finding := sortingFinding(t)
	bundle := &finding.Check.Bundle
	bundle.Setup.Time, bundle.Fresh = "2031-03-04T10:00:00Z", models.Fresh{"repo": models.FreshWord}
	bundle.Cleanup = []models.Step{{Action: models.ActionGoto, URL: "/empty"}}
	finding.Attempts[0].Fresh = models.Values{"repo": models.Text("maple")}
	var setup []string
	for _, fact := range compose(t, finding).Setup {
		setup = append(setup, fact.Label+": "+fact.Text)
	}
	for _, want := range []string{"Clock: 2031-03-04T10:00:00Z", "Fresh: {{repo}} is a new word each time, such as maple", "Cleanup 1: goto /empty"} {
		if !strings.Contains(strings.Join(setup, "\n"), want) {
			t.Errorf("%q is missing from %q", want, setup)
		}
	}
}

func TestSettingsThatTheCommandNeedsTheProjectFileFor(t *testing.T) {
	for name, set := range map[string]func(*models.Project){
		"tls":           func(p *models.Project) { p.TLS.Insecure = true },
		"proxy":         func(p *models.Project) { p.Proxy.URL = "http://proxy.shop.example" },
		"headers":       func(p *models.Project) { p.Headers = map[string]string{"x-pass": models.Masked} },
		"basic_auth":    func(p *models.Project) { p.BasicAuth.Username = "preview" },
		"block":         func(p *models.Project) { p.Block = []string{"ads.example"} },
		"ignore_errors": func(p *models.Project) { p.IgnoreErrors = []string{"*slow*"} },
		"overlays":      func(p *models.Project) { p.Overlays = []models.Overlay{{When: "#consent", Click: "text=Accept"}} },
		"test_id":       func(p *models.Project) { p.TestID = "data-qa" },
		"health":        func(p *models.Project) { p.Health.URL = "/status" },
	} {
		project := models.NewProject("https://shop.example")
		set(&project)
		content, err := ticket.Compose(sortingFinding(t), project, "")
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(content.Command, "--project shop.yaml") {
			t.Errorf("with %s the command is %s", name, content.Command)
		}
	}
}
