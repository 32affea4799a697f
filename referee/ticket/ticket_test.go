package ticket_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/ticket"
)

func sortingFinding(t *testing.T) models.Finding {
	t.Helper()
	project := models.NewProject("https://shop.example")
	entries, err := bundle.ReadFor([]byte(`
title: Lowest price leaves the prices out of order
steps: [goto /category/garden, 'select "Lowest price"']
observe: {values: {selector: .price, as: numbers}}
rule: sorted-ascending`), project, "explorer-7")
	if err != nil || entries[0].Err != nil {
		t.Fatal(err, entries)
	}
	var run models.Run
	for range 8 {
		run.Attempts = append(run.Attempts, models.Attempt{
			Result: models.ResultReproduced, URL: "https://shop.example/category/garden",
			Observed: models.Values{"values": models.Numbers(12, 19.5, 24.99, 9.99)},
		})
	}
	return models.Finding{
		ID: 12, Project: "shop", Check: entries[0].Check, Ticket: &models.Ticket{},
		Verdict:  judge.Verdict(judge.Case{Project: project, Check: entries[0].Check}, run),
		Decision: &models.Decision{Choice: models.ChoiceApprove, By: "reviewer", At: time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC)},
	}
}

func compose(t *testing.T, finding models.Finding) models.TicketContent {
	t.Helper()
	content, err := ticket.Compose(finding, models.NewProject("https://shop.example"), "https://referee.example/findings/12")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestApprovedTicket(t *testing.T) {
	finding := sortingFinding(t)
	finding.Seen, finding.Why = "item 4 is 9.99 after 24.99", "The rule failed in 8 of 8 replays."
	finding.Check.Rule.Title = "A list that is sorted upwards never falls"
	want, err := os.ReadFile("testdata/approved.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), ticket.Markdown(compose(t, finding))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBundleInATicketCanBeReplayed(t *testing.T) {
	finding := sortingFinding(t)
	entries, err := bundle.ReadFor([]byte(compose(t, finding).Bundle), models.NewProject("https://shop.example"), "cli")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(finding.Check, entries[0].Check); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAutomaticSummaryIsInTheRefereesWordsAndFitsJira(t *testing.T) {
	finding := sortingFinding(t)
	finding.Decision, finding.Ticket.Automatic = nil, true
	if got, want := compose(t, finding).Summary, finding.Check.Rule.Title+": fails on /category/garden ("+finding.Seen+")"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	finding.Seen = strings.Repeat("é\n", 300)
	if got := compose(t, finding).Summary; len(got) > 255 || !utf8.ValidString(got) || strings.Contains(got, "\n") {
		t.Errorf("%q is no summary", got)
	}
}

func TestForeignTextStaysText(t *testing.T) {
	fences := regexp.MustCompile("(?ms)^````[a-z]+\n.*?\n````$")
	spans := regexp.MustCompile("```` .*? ````")
	for _, live := range []string{
		"@everyone", "#12", "![x](y)", "<img src=x>", "https://other.example", "www.other.example", "**bold**", ":tada:", "\n# Heading",
	} {
		text := "``` " + live + " \x1b[2J\u202e\n```\n" + live
		finding := sortingFinding(t)
		finding.Title, finding.Seen, finding.Why, finding.Decision.Note, finding.Decision.By = text, text, text, text, text
		finding.Check.Bundle.Description, finding.Check.Bundle.Source, finding.Check.Bundle.Steps[1].Selector = text, text, text
		markdown := ticket.Markdown(compose(t, finding))
		if outside := spans.ReplaceAllString(fences.ReplaceAllString(markdown, ""), ""); strings.Contains(outside, live) {
			t.Errorf("%q is outside code in:\n%s", live, outside)
		}
		if strings.ContainsAny(markdown, "\x1b\u202e") {
			t.Errorf("a control character is left in %q", markdown)
		}

		finding = sortingFinding(t)
		finding.Seen = strings.TrimSpace(live)
		if markdown := ticket.Markdown(compose(t, finding)); !strings.Contains(markdown, "**Seen:** `"+finding.Seen+"`\n") {
			t.Errorf("%q by itself is not set as code in:\n%s", live, markdown)
		}
	}
}

func TestWhyOpensWithWhoOrWhatFiledIt(t *testing.T) {
	for want, change := range map[string]func(*models.Finding){
		"reviewer approved it. ":           func(*models.Finding) {},
		"Referee filed it automatically. ": func(f *models.Finding) { f.Ticket.Automatic, f.Decision = true, nil },
		"A person approved it. ":           func(f *models.Finding) { f.Decision.By, f.Decision.Origin = "Jira", models.FromTracker },
	} {
		finding := sortingFinding(t)
		change(&finding)
		content := compose(t, finding)
		namesJira := slices.ContainsFunc(content.Grounds, func(fact models.TicketFact) bool {
			return fact.Label == "Approved by" && strings.HasPrefix(fact.Text, "Jira")
		})
		if !strings.HasPrefix(content.Why, want) || namesJira {
			t.Errorf("got %q and %v, want it to open with %q", content.Why, content.Grounds, want)
		}
	}
}
