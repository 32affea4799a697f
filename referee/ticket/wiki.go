package ticket

import (
	"fmt"
	"regexp"
	"strings"

	"referee/models"
)

const (
	// maxWiki leaves room below Jira's limit of 32,767 characters, close to which it has been known to refuse.
	maxWiki = 28_000
	// maxBlock keeps one long text from crowding out the sections after it.
	maxBlock  = 6000
	maxInline = 300
)

var (
	wikiSpecial = regexp.MustCompile(`[-#*_+?^~|%{}\[\]()!@]`)
	// beyondEscaping matches what a backslash does not disarm: itself, addresses, emoticons, issue keys, entities
	// and the names of blocks.
	beyondEscaping = regexp.MustCompile(`\\|:\S|(?i:www\.)|[A-Z][A-Z0-9_]+-[0-9]|&\w+;|\{(?i:noformat|code)`)
	blockMacro     = regexp.MustCompile(`(?i)\{(noformat|code)`)
	plainFileName  = regexp.MustCompile(`^[\w.-]+$`)
)

// Wiki writes a ticket in Jira's markup. If that is too long for Jira, parts are left out and whole is false.
func Wiki(content models.TicketContent) (text string, whole bool) {
	var w wiki
	w.facts(content.Problem)
	if content.Code != "" {
		w.block(content.Code)
	}
	for _, cause := range content.Causes {
		w.lines(cause.Label, cause.Text)
	}

	w.heading("Why this was filed")
	w.fact("Why", content.Why)
	w.facts(content.Grounds)

	if len(content.Shortest) > 0 {
		w.heading("Shortest steps")
		w.fact("Found by replays", content.ShortestNote)
		w.steps(content.Shortest)
	}
	if len(content.Steps) > 0 {
		w.heading("Steps")
		w.steps(content.Steps)
		w.heading("Setup")
		w.facts(content.Setup)
	}
	if len(content.DependsOn) > 0 {
		w.heading("What it depends on")
		w.facts(content.DependsOn)
	}

	w.heading("Replay it")
	w.block(content.Command)

	w.heading("The finder's words, not verified")
	w.fact("From", content.Finder)
	w.block(content.FinderWords)

	if w.cut {
		w.WriteString("\nThis is shortened. The whole ticket is attached as Markdown.\n")
	}
	w.WriteString("\n" + wikiLink("Screenshots, traces and history in Referee", content.Link) + "\n")
	return w.String(), !w.cut
}

// WikiNote writes plain text as a comment, with a link to the finding.
func WikiNote(text, link string) string {
	var w wiki
	if strings.Contains(text, "\n") {
		w.lines("Referee", text)
	} else {
		w.fact("Referee", text)
	}
	return w.String() + "\n" + wikiLink("The finding and its history", link) + "\n"
}

// WikiFiles writes the comment that shows a ticket's attachments, and links the files that Jira did not take.
func WikiFiles(files []models.FiledAttachment) string {
	var w wiki
	w.heading("Evidence")
	for _, file := range files {
		switch {
		case file.As == "":
			w.add("Not attached, because Jira did not take it: " + wikiLink(file.Name, file.Link) + "\n")
		case !plainFileName.MatchString(file.As):
			w.fact("Attached", file.As)
		case strings.HasSuffix(file.As, ".jpg"):
			w.add("!" + file.As + "|thumbnail!\n")
		default:
			w.add("[^" + file.As + "]\n")
		}
	}
	return strings.TrimLeft(w.String(), "\n")
}

// wiki builds markup in which every given text stays text.
type wiki struct {
	strings.Builder
	cut bool
}

// add takes markup whole or not at all, so that no block is left open.
func (w *wiki) add(markup string) {
	if w.Len()+len(markup) > maxWiki {
		w.cut = true
		return
	}
	w.WriteString(markup)
}

func (w *wiki) heading(title string) { w.add("\nh3. " + title + "\n") }

func (w *wiki) facts(facts []models.TicketFact) {
	for _, fact := range facts {
		w.fact(fact.Label, fact.Text)
	}
}

// fact starts the line with its label, since the start of a line has a markup of its own.
func (w *wiki) fact(label, text string) {
	if len(text) > maxInline || beyondEscaping.MatchString(oneLine(text)) {
		w.lines(label, text)
	} else {
		w.add("*" + escaped(label) + ":* " + escaped(text) + "\n")
	}
}

// lines is a fact that keeps its line breaks.
func (w *wiki) lines(label, text string) { w.add("*" + escaped(label) + ":*\n" + w.noformat(text)) }

// steps numbers them by hand, since a block would end a list of Jira's.
func (w *wiki) steps(steps []string) {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("%d. %s", i+1, oneLine(step))
	}
	w.block(strings.Join(lines, "\n"))
}

func (w *wiki) block(text string) { w.add(w.noformat(text)) }

// noformat breaks up the macro's name inside the text, because nothing can escape it.
func (w *wiki) noformat(text string) string {
	text = printable(text)
	w.cut = w.cut || len(text) > maxBlock
	return "{noformat}\n" + blockMacro.ReplaceAllString(shorten(text, maxBlock), "{ $1") + "\n{noformat}\n"
}

func escaped(text string) string {
	text = strings.NewReplacer("\u2028", " ", "\u2029", " ", `\`, "/").Replace(oneLine(text))
	return wikiSpecial.ReplaceAllString(text, `\$0`)
}

// wikiLink takes a title of our own.
func wikiLink(title, address string) string {
	return "[" + title + "|" + strings.NewReplacer("[", "%5B", "]", "%5D", "|", "%7C").Replace(address) + "]"
}
