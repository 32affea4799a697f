package models

import "time"

// The statuses that are Referee's own. A ticket that Jira shows has the name of its status there.
const (
	// TicketNotSent is only kept here.
	TicketNotSent = "not_sent"
	// TicketSending may have reached Jira, and can no longer be taken back.
	TicketSending = "sending"
	// TicketUnseen has been made, but Jira does not show it: it is deleted, or hidden from Referee's account.
	TicketUnseen = "unseen"
)

// EventTicket is a step of a ticket's way to Jira, or something that happened to it there.
const EventTicket EventKind = "ticket"

// UndoWindow is how long an approved ticket is kept here, so that the approval can be undone without a trace in Jira.
const UndoWindow = 8 * time.Second

// Ticket is a filed finding's issue. It has no key until it has been sent.
type Ticket struct {
	Key    string `json:"key"`
	URL    string `json:"url"`
	Status string `json:"status"`
	// Closed is true while the status is one of Jira's category Done. Only then is there a Resolution.
	Closed     bool   `json:"closed"`
	Resolution string `json:"resolution,omitempty"`
	// Waiting says why the last try to bring Jira up to date failed.
	Waiting string `json:"waiting,omitempty"`
	// Automatic is true if the score filed it, and false if a person did.
	Automatic bool      `json:"automatic"`
	FiledAt   time.Time `json:"filed_at"`
}

// TicketContent is what a ticket says, in the order in which it says it. Every string is plain text that may come
// from a page or a finder, so each rendering escapes all of them.
type TicketContent struct {
	Summary string
	// Problem is what broke and where, and the real values.
	Problem []TicketFact
	// Code is the snippet of a code-review finding, which has no steps and no setup.
	Code string
	// Why is the verdict's sentence, and Grounds are its factors and who filed it.
	Why     string
	Grounds []TicketFact
	Steps   []string
	Setup   []TicketFact
	// Shortest are fewer steps that fail in the same way, if any were found, and ShortestNote says how that is known.
	Shortest     []string
	ShortestNote string
	// DependsOn says what became of the failure when one thing of the setup was changed.
	DependsOn []TicketFact
	// Command replays Bundle, once that is saved as BundleName.
	Command    string
	BundleName string
	Bundle     string
	// Finder is who reported it, and FinderWords is what they wrote, which nobody has verified.
	Finder      string
	FinderWords string
	// Link leads to the finding's page.
	Link string
	// Evidence is that of the attempt that is shown.
	Evidence Evidence
	// Files are attached beside the evidence and the bundle.
	Files []TicketFile
}

// TicketFile is an attachment. Its name is made of a-z, 0-9, dots and hyphens.
type TicketFile struct {
	Name    string
	Content []byte
}

// TicketNote is a comment that is still to be made on a ticket.
type TicketNote struct {
	ID int64
	// Text is plain text.
	Text string
	// Reopen has a closed ticket opened again first.
	Reopen bool
}

// TicketFact is one labelled line of a ticket.
type TicketFact struct {
	Label string
	Text  string
}
