// Package ticket works out what a finding's ticket says, and writes it as Markdown.
package ticket

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"referee/models"
	"referee/referee/score"
)

const (
	// maxSummary is Jira's limit, which it counts in UTF-16 units. No text has more of those than it has bytes.
	maxSummary = 255
	maxValue   = 1000
)

// Compose writes the ticket of a finding, with the numbers of its verdict. Link is the address of the finding's page.
func Compose(finding models.Finding, project models.Project, link string) (models.TicketContent, error) {
	if finding.Code != nil {
		return composeCode(finding, link)
	}
	// The command names the site, so that the bundle can be tried on any other.
	bundle := finding.Check.Bundle
	bundle.Setup.BaseURL = ""
	file, err := json.MarshalIndent(bundle, "", "  ")
	if err != nil {
		return models.TicketContent{}, fmt.Errorf("encoding the bundle of finding %d: %w", finding.ID, err)
	}
	var shown models.Attempt
	if i := finding.Shown(); i >= 0 {
		shown = finding.Attempts[i]
	}
	content := models.TicketContent{
		Summary:     summary(finding, shown),
		Problem:     problem(finding, shown),
		Why:         cmp.Or(finding.WhyHere(), "The finding has not been replayed yet."),
		Grounds:     grounds(finding),
		Setup:       append(setup(bundle.Setup.WithDefaults()), siteData(bundle, shown)...),
		BundleName:  bundleName(finding),
		Bundle:      string(file),
		Finder:      bundle.Source,
		FinderWords: strings.TrimSpace(bundle.Title + "\n\n" + bundle.Description),
		Link:        link,
		Evidence:    shown.Evidence,
	}
	for i, step := range bundle.Steps {
		content.Steps = append(content.Steps, stepText(step, shown.Target(i)))
	}
	content.Command, content.ProjectName = Command(finding, project)
	return content, nil
}

// stepText says a step in words too, where the page has a name for its element.
func stepText(step models.Step, name string) string {
	if name == "" {
		return step.String()
	}
	return step.InWords(name) + " — " + step.String()
}

// summary takes the finder's title only where a person has vouched for it.
func summary(finding models.Finding, shown models.Attempt) string {
	text := cmp.Or(finding.Title, fmt.Sprintf("Finding %d", finding.ID))
	automatic := finding.Ticket != nil && finding.Ticket.Automatic || finding.Ticket == nil && finding.Route == models.RouteFile
	if automatic {
		text = cmp.Or(finding.Check.Rule.Title, finding.Rule) + ": fails on " + models.PathOf(shown.URL)
		if finding.Seen != "" {
			text += " (" + finding.Seen + ")"
		}
	}
	return shorten(oneLine(text), maxSummary)
}

func problem(finding models.Finding, shown models.Attempt) []models.TicketFact {
	rule := finding.Check.Rule
	facts := []models.TicketFact{
		{Label: "Seen", Text: cmp.Or(finding.Seen, shown.Message)},
		{Label: "Page", Text: shown.URL},
	}
	if rule.Oracle != models.OracleAgent {
		facts = append(facts, models.TicketFact{Label: "Rule", Text: rule.Title})
	}
	facts = append(facts, models.TicketFact{Label: "Should hold", Text: finding.Check.Claim()})
	for _, name := range slices.Sorted(maps.Keys(finding.Check.WithoutExpects(shown.Observed))) {
		facts = append(facts, models.TicketFact{Label: "Observed", Text: shorten(name+" = "+shown.Observed[name].String(), maxValue)})
	}
	if site := finding.Check.Site(); !site.IsDefault() {
		facts = append(facts, models.TicketFact{Label: "Environment", Text: site.Environment})
	}
	if baseline := finding.Baseline; baseline != nil {
		facts = append(facts, models.TicketFact{Label: "On the baseline", Text: shorten(baseline.Why+" ("+baseline.BaseURL+")", maxValue)})
	}
	if claim := finding.Claim; claim != nil {
		facts = append(facts,
			models.TicketFact{Label: "The finder expected", Text: claim.Condition},
			models.TicketFact{Label: "In its place", Text: shorten(claim.Seen, maxValue)})
	}
	return stated(facts)
}

func grounds(finding models.Finding) []models.TicketFact {
	var facts []models.TicketFact
	if s := finding.Score; s.Oracle != "" {
		weight, reproduction, precision := score.Factors(s)
		facts = []models.TicketFact{
			{Label: "Score", Text: fmt.Sprintf("%s = %s × %s × %s", score.Text(s.Value), weight, reproduction, precision)},
			{Label: "Oracle weight", Text: fmt.Sprintf("%s (%s)", weight, s.Oracle)},
			{Label: "Reproduction", Text: fmt.Sprintf("%s (%d of %d replays)", reproduction, finding.K, finding.N)},
			{Label: "Rule precision", Text: fmt.Sprintf("%s (%s: %d confirmed, %d dismissed, prior %s)",
				precision, finding.Rule, s.Record.Confirmed, s.Record.Dismissed(), score.Text(s.Prior))},
		}
	}
	if finding.Ticket != nil && finding.Ticket.Automatic {
		facts = append(facts, models.TicketFact{Label: "Filed", Text: "automatically, at a threshold of " + score.Text(finding.Thresholds.File)})
	}
	return stated(append(facts, approval(finding)...))
}

func approval(finding models.Finding) []models.TicketFact {
	decision := finding.Decision
	if decision == nil || decision.Choice != models.ChoiceApprove {
		return nil
	}
	label := "Approved by"
	if decision.Origin == models.FromTracker {
		label = "Confirmed in"
	}
	return []models.TicketFact{
		{Label: label, Text: decision.By + decision.At.UTC().Format(" on 2006-01-02 at 15:04 UTC")},
		{Label: "Note", Text: decision.Note},
	}
}

func setup(s models.Setup) []models.TicketFact {
	viewport := fmt.Sprintf("%d × %d", s.Viewport.Width, s.Viewport.Height)
	if s.Viewport.Scale != 1 {
		viewport += fmt.Sprintf(", scale %g", s.Viewport.Scale)
	}
	if s.Viewport.Mobile {
		viewport += ", mobile"
	}
	if s.Viewport.Touch {
		viewport += ", touch"
	}
	network := s.Network.Preset
	if network == "" && s.Network != (models.Network{}) {
		network = fmt.Sprintf("%g ms latency, %g kbit/s down, %g kbit/s up", s.Network.LatencyMS, s.Network.DownKbps, s.Network.UpKbps)
	}
	return stated([]models.TicketFact{
		{Label: "Viewport", Text: viewport},
		{Label: "Locale", Text: s.Locale},
		{Label: "Time zone", Text: s.Timezone},
		{Label: "Clock", Text: s.Time},
		{Label: "Colour scheme", Text: s.ColorScheme},
		{Label: "Network", Text: network},
		{Label: "Account", Text: s.Account},
		{Label: "User agent", Text: s.UserAgent},
	})
}

// stated leaves out the facts that have nothing to say.
func stated(facts []models.TicketFact) []models.TicketFact {
	return slices.DeleteFunc(facts, func(fact models.TicketFact) bool { return strings.TrimSpace(fact.Text) == "" })
}

func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":/._-", r)
	}
	if !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// printable drops what could steer a terminal or turn the text around, and keeps line breaks and tabs.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsControl(r):
			return ' '
		default:
			return r
		}
	}, text)
}

func oneLine(text string) string {
	return strings.TrimSpace(strings.NewReplacer("\n", " ", "\t", " ").Replace(printable(text)))
}

func shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len("…")], "") + "…"
}
