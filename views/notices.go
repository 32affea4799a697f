package views

import (
	"fmt"
	"strings"
	"time"

	"referee/models"
	"referee/referee/score"
)

// DecidedNotice says what decisions of one kind, or their undoing, did to the precision of their rules.
// Refusals say why other findings were left as they were.
func DecidedNotice(changes []models.Decided, refusals []string) Notice {
	if len(changes) == 0 {
		return RefusedNotice(refusalsText(refusals))
	}
	first := changes[0].Finding
	var numbers []string
	for _, change := range changes {
		numbers = append(numbers, fmt.Sprint("#", change.Finding.ID))
	}
	done, subject := "Undone", fmt.Sprintf("%s (%s)", counted(len(changes), "finding"), shortened(strings.Join(numbers, ", "), 300))
	if len(changes) == 1 {
		subject = fmt.Sprintf("#%d %s", first.ID, shortened(shownTitle(first.Title), 60))
	}
	var undo []string
	if first.Decision != nil {
		done = choiceLabel(first.Decision.Choice).text
		for _, change := range changes {
			undo = append(undo, undoName(change.Finding))
		}
	}
	notice := Notice{Tone: ToneGood, Title: done + ": " + subject + ".", Text: precisionText(changes), Undo: strings.Join(undo, " ")}
	notice.Text += queueText(changes)
	if staysOpen(first) {
		notice.Text += fmt.Sprintf(" The issue %s is still open: the page of #%d offers to close it.", first.Ticket.Key, first.ID)
	}
	if len(refusals) > 0 {
		notice.Tone = ToneWarn
		notice.Text += fmt.Sprintf(" Left unchanged: %s. %s", counted(len(refusals), "finding"), refusalsText(refusals))
	}
	return notice
}

// queueText tells of the other findings that the new precision has moved.
func queueText(changes []models.Decided) (text string) {
	var moves models.QueueMoves
	for _, change := range changes {
		moves.Add(change.Queue)
	}
	if moves.Left > 0 {
		text += fmt.Sprintf(" That took %s from the queue to the suspects.", counted(moves.Left, "finding"))
	}
	if moves.Joined > 0 {
		text += fmt.Sprintf(" That took %s from the suspects to the queue.", counted(moves.Joined, "finding"))
	}
	if moves.Unfinished {
		text += " More findings are being scored again."
	}
	return text
}

// A notice travels in a cookie, so it names only a few rules and refusals.
const mostNamed = 2

func refusalsText(refusals []string) string {
	var sentences []string
	for _, refusal := range refusals[:min(len(refusals), mostNamed)] {
		sentences = append(sentences, sentence(shortened(refusal, 140)))
	}
	return strings.Join(sentences, " ")
}

func precisionText(changes []models.Decided) string {
	var rules []string
	before, after := map[string]float64{}, map[string]float64{}
	for _, change := range changes {
		rule := change.Finding.Rule
		if _, seen := before[rule]; !seen && rule != "" {
			rules, before[rule] = append(rules, rule), change.Before.Precision
		}
		after[rule] = change.After.Precision
	}
	var sentences []string
	for _, rule := range rules[:min(len(rules), mostNamed)] {
		from, to, name := score.Text(before[rule]), score.Text(after[rule]), shortened(rule, 60)
		switch {
		case from == to:
			sentences = append(sentences, fmt.Sprintf("The precision of %s stays at %s.", name, to))
		case after[rule] > before[rule]:
			sentences = append(sentences, fmt.Sprintf("The precision of %s rose from %s to %s.", name, from, to))
		default:
			sentences = append(sentences, fmt.Sprintf("The precision of %s fell from %s to %s.", name, from, to))
		}
	}
	if more := len(rules) - mostNamed; more > 0 {
		sentences = append(sentences, fmt.Sprintf("The Rules page has the figures of %s.", counted(more, "more rule")))
	}
	return strings.Join(sentences, " ")
}

// shortened cuts text to about a number of bytes.
func shortened(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

// RefusedNotice says why a change to a finding was not made.
func RefusedNotice(reason string) Notice {
	return Notice{Tone: ToneWarn, Title: "Nothing was changed.", Text: sentence(reason)}
}

// undoName tells the decision that stands on a finding from any later one.
func undoName(finding models.Finding) string {
	return fmt.Sprintf("%d.%d", finding.ID, finding.Decision.At.UnixMicro())
}

// ReadUndoName returns the finding and the time of a decision that an Undo button names.
func ReadUndoName(name string) (finding int64, at time.Time, err error) {
	var microseconds int64
	if _, err := fmt.Sscanf(name, "%d.%d", &finding, &microseconds); err != nil {
		return 0, at, models.Errorf(models.ErrInvalid, "%.40q names no decision: load the page again", name)
	}
	return finding, time.UnixMicro(microseconds), nil
}

// WithWarnings adds what a change could not do.
func (n Notice) WithWarnings(warnings []string) Notice {
	for _, warning := range warnings {
		n.Tone, n.Text = ToneWarn, n.Text+" "+shortened(warning, 500)
	}
	return n
}
