package ticket_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"referee/models"
	"referee/referee/ticket"
)

func saying(text string, steps int) models.TicketContent {
	facts := []models.TicketFact{{Label: "Seen", Text: text}}
	content := models.TicketContent{
		Problem: facts, Why: text, Grounds: facts, Setup: facts, DependsOn: facts, Shortest: []string{text}, ShortestNote: text,
		Command: text, Finder: text, FinderWords: text, Link: "https://referee.example/findings/1",
	}
	for range steps {
		content.Steps = append(content.Steps, text)
	}
	return content
}

func TestWikiOpensWithTheRealValues(t *testing.T) {
	content := saying("x", 2)
	content.Problem = []models.TicketFact{{Label: "Seen", Text: "item 4 is 9.99 after 24.99 (-60%)"}, {Label: "Page", Text: "https://shop.example/"}}
	text, whole := ticket.Wiki(content)
	const opening = "*Seen:* item 4 is 9.99 after 24.99 \\(\\-60\\%\\)\n*Page:*\n{noformat}\nhttps://shop.example/\n{noformat}\n"
	if !whole || !strings.HasPrefix(text, opening) || !strings.Contains(text, "h3. Steps\n{noformat}\n1. x\n2. x\n{noformat}\n") {
		t.Errorf("the ticket is:\n%s", text)
	}
}

func TestNoTextComesAliveInWikiMarkup(t *testing.T) {
	pieces := []string{
		"{noformat}", "{NoFormat", "{code:js}", "{no", "format}", "}", "\\", "\n", "\r", "\x00", "\u202e", "\u2028", " ", "a", "[~admin]", "!x.png!",
		"[a|b]", "https://x.example", "www.x.example", "h1. ", "* ", "||", "(x)", ":D", "SHOP-1", "&lt;", "{{", "??", "@", strings.Repeat("*é", 1500),
	}
	// Outside the blocks, every line is one of ours, with nothing but escaped text after its label.
	ours := regexp.MustCompile(`^(|h3\. [\w ,']+|This is shortened[\w .]+|\[[\w ,]+\|https://referee\.example/findings/1\]|` +
		`\*[\w ]+:\*( (\\[-#*_+?^~|%{}\[\]()!@]|[^-#*_+?^~|%{}\[\]()!@\\\x{2028}\x{202e}\x00\r])*)?)$`)
	live := regexp.MustCompile(`://|www\.|:D|&lt;|SHOP\\?-1`)
	macro := regexp.MustCompile(`(?i)\{noformat\}?`)
	rapid.Check(t, func(t *rapid.T) {
		given := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		description, _ := ticket.Wiki(saying(given, rapid.IntRange(1, 20).Draw(t, "steps")))
		for _, text := range []string{description, ticket.WikiNote(given, "https://referee.example/findings/1")} {
			parts := macro.Split(text, -1)
			if len(parts)%2 == 0 || len(text) > 29_000 || !strings.HasSuffix(text, "/findings/1]\n") {
				t.Fatalf("a block is left open, or the text of %d bytes is too long or has lost its link", len(text))
			}
			for i := 0; i < len(parts); i += 2 {
				for line := range strings.SplitSeq(parts[i], "\n") {
					if !ours.MatchString(line) || !strings.HasPrefix(line, "[") && live.MatchString(line) {
						t.Fatalf("this line is live: %q", line)
					}
				}
			}
		}
	})
}

func TestWikiSaysWhenItIsShortened(t *testing.T) {
	if text, whole := ticket.Wiki(saying(strings.Repeat("long ", 2000), 1)); whole || !strings.Contains(text, "This is shortened") {
		t.Errorf("a ticket of %d bytes is called whole", len(text))
	}
}

func TestANoteKeepsItsLines(t *testing.T) {
	const note = "It takes 2 steps.\n1. goto /\n2. click button"
	for _, written := range []string{ticket.WikiNote(note, "https://referee.example"), ticket.MarkdownNote(note, "https://referee.example")} {
		if !strings.Contains(written, note) {
			t.Errorf("the lines have run together in %q", written)
		}
	}
}
