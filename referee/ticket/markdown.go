package ticket

import (
	"fmt"
	"regexp"
	"strings"

	"referee/models"
)

// active matches what may mean something to Markdown or to a tracker: markup, mentions, references, emoji and links.
var active = regexp.MustCompile("[\\\\`*_~\\[\\]<>&|#@$^{}]|://|:[[:alnum:]+-]+:|(?i:www\\.|gh-[0-9])|\\b[0-9a-f]{7,40}\\b|![0-9]|^[-+=]|^[0-9]+[.)]( |$)")

// Markdown writes a ticket for pasting into a tracker. Text that could come alive there is set as code, because
// trackers find mentions and links even behind backslashes.
func Markdown(content models.TicketContent) string {
	return "# " + inline(content.Summary) + "\n" + markdownBody(content)
}

func markdownBody(content models.TicketContent) string {
	var md strings.Builder
	writeFacts(&md, content.Problem)
	if content.Code != "" {
		md.WriteString("\n" + fenced("text", content.Code))
	}
	for _, cause := range content.Causes {
		fmt.Fprintf(&md, "\n**%s**\n\n%s", cause.Label, fenced("text", cause.Text))
	}

	fmt.Fprintf(&md, "\n## Why this was filed\n\n%s\n", inline(content.Why))
	writeFacts(&md, content.Grounds)

	if len(content.Shortest) > 0 {
		fmt.Fprintf(&md, "\n## Shortest steps\n\n%s\n\n", inline(content.ShortestNote))
		writeSteps(&md, content.Shortest)
	}
	if len(content.Steps) > 0 {
		md.WriteString("\n## Steps\n\n")
		writeSteps(&md, content.Steps)
		md.WriteString("\n## Setup\n")
		writeFacts(&md, content.Setup)
	}
	if len(content.DependsOn) > 0 {
		md.WriteString("\n## What it depends on\n")
		writeFacts(&md, content.DependsOn)
	}

	fmt.Fprintf(&md, "\n## The finder's words\n\nFrom %s, not verified:\n\n%s", inline(content.Finder), fenced("text", content.FinderWords))
	fmt.Fprintf(&md, "\n## Replay it\n\n%s\nwith this as %s:\n\n%s", fenced("sh", content.Command), code(content.BundleName), fenced("json", content.Bundle))
	if content.Project != "" {
		fmt.Fprintf(&md, "\nand this as %s:\n\n%s", code(content.ProjectName), fenced("yaml", strings.TrimSpace(content.Project)))
	}
	fmt.Fprintf(&md, "\n[Screenshots, traces and history in Referee](<%s>)\n", content.Link)
	return md.String()
}

func writeSteps(md *strings.Builder, steps []string) {
	for i, step := range steps {
		fmt.Fprintf(md, "%d. %s\n", i+1, code(oneLine(step)))
	}
}

func writeFacts(md *strings.Builder, facts []models.TicketFact) {
	if len(facts) > 0 {
		md.WriteString("\n")
	}
	for _, fact := range facts {
		fmt.Fprintf(md, "- **%s:** %s\n", fact.Label, inline(fact.Text))
	}
}

func inline(text string) string {
	if text = oneLine(text); active.MatchString(text) {
		return code(text)
	}
	return text
}

func code(text string) string {
	ticks := delimiter(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenced(language, text string) string {
	text = printable(text)
	fence := delimiter(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

// delimiter returns a run of backticks that is longer than any in the text.
func delimiter(text string, atLeast int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
