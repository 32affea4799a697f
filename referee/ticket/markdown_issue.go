package ticket

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"referee/models"
)

// maxNote keeps a comment well within what a tracker takes.
const maxNote = 20_000

// activeInTitle matches the place where a mention, a reference, a link, an emoji or code begins.
var activeInTitle = regexp.MustCompile("([@#!:`]|(?i:\\bgh-))(\\S)")

// MarkdownTitle keeps a title as it reads. A title cannot be set as code, so an unseen joiner breaks up what would come alive.
func MarkdownTitle(summary string) string {
	// Twice, since two matches may overlap.
	for range 2 {
		summary = strings.ReplaceAll(activeInTitle.ReplaceAllString(summary, "$1\u2060$2"), "\u2060\u2060", "\u2060")
	}
	return shorten(summary, maxSummary)
}

// MarkdownIssue is a ticket without its title. If that has more characters than the limit, parts are left out and whole is false.
func MarkdownIssue(content models.TicketContent, limit int) (text string, whole bool) {
	if text = markdownBody(content); utf8.RuneCountInString(text) <= limit {
		return strings.TrimPrefix(text, "\n"), true
	}
	var md strings.Builder
	for _, fact := range content.Problem {
		if line := fmt.Sprintf("- **%s:** %s\n", fact.Label, inline(shorten(fact.Text, maxValue))); md.Len()+len(line) < limit/2 {
			md.WriteString(line)
		}
	}
	fmt.Fprintf(&md, "\n## Why this was filed\n\n%s\n", inline(shorten(content.Why, maxValue)))
	fmt.Fprintf(&md, "\nThe rest is too long for an issue. [All of it is in Referee](<%s>), with the steps and the evidence.\n", content.Link)
	return md.String(), false
}

// MarkdownNote writes a comment of plain text.
func MarkdownNote(text, link string) string {
	if text = shorten(printable(text), maxNote); strings.Contains(text, "\n") {
		text = fenced("text", text)
	} else {
		text = inline(text) + "\n"
	}
	return fmt.Sprintf("%s\n[The finding in Referee](<%s>)\n", text, link)
}

// MarkdownFiles writes the comment that names a ticket's attachments, and links the files that are not attached.
func MarkdownFiles(files []models.FiledAttachment) string {
	var md strings.Builder
	md.WriteString("### Evidence\n\n")
	for _, file := range files {
		if file.As != "" {
			fmt.Fprintf(&md, "- %s is attached to the issue\n", code(oneLine(file.As)))
		} else {
			fmt.Fprintf(&md, "- [%s](<%s>) is in Referee\n", code(file.Name), file.Link)
		}
	}
	return md.String()
}
