package models

import "time"

// TicketDelivery is how far a ticket has got on its way to the tracker.
type TicketDelivery string

// The stages of a delivery.
const (
	// IssueNotSent is only kept here.
	IssueNotSent TicketDelivery = "not_sent"
	// IssueSending may have reached the tracker, and can no longer be taken back.
	IssueSending TicketDelivery = "sending"
	// IssueSent has been read back from the tracker.
	IssueSent TicketDelivery = "sent"
	// IssueUnseen has been made, but the tracker does not show it: it is deleted, or hidden from Referee's account.
	IssueUnseen TicketDelivery = "unseen"
)

// What a ticket's Status says while the tracker has none to show.
const (
	TicketNotSent = "not_sent"
	TicketSending = "sending"
	TicketUnseen  = "unseen"
)

// UndoWindow is how long an approved ticket is kept here, so that the approval can be undone without a trace in Jira.
const UndoWindow = 8 * time.Second

// Ticket is a filed finding's issue. It has no key until it has been sent.
type Ticket struct {
	Key      string         `json:"key"`
	URL      string         `json:"url"`
	Delivery TicketDelivery `json:"delivery"`
	// Status is the name of the issue's status in the tracker. Unless the ticket is sent, it repeats the delivery.
	Status string `json:"status"`
	// Closed is true while the tracker counts the status as done. Only then is there a Resolution.
	Closed     bool   `json:"closed"`
	Resolution string `json:"resolution,omitempty"`
	// Waiting says why the last try to bring Jira up to date failed.
	Waiting string `json:"waiting,omitempty"`
	// Automatic is true if the score filed it, and false if a person did.
	Automatic bool      `json:"automatic"`
	FiledAt   time.Time `json:"filed_at"`
}

// SetDelivery is for the stages in which the tracker has no status to show.
func (t *Ticket) SetDelivery(delivery TicketDelivery) {
	t.Delivery, t.Status = delivery, string(delivery)
}

// TicketContent is what a ticket says, in the order in which it says it. Every string is plain text that may come
// from a page or a finder, so each rendering escapes all of them.
type TicketContent struct {
	Summary string
	// Problem is what broke and where, and the real values.
	Problem []TicketFact
	// Causes are the stacks and the failed calls behind it. Each has several lines.
	Causes []TicketFact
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
	// Project is the project file that Command needs as ProjectName, with ${NAME} for each secret. Both are empty if it needs none.
	ProjectName string
	Project     string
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
	// Reopen has a closed ticket opened again first, and Close has an open one closed as its finding was dismissed.
	Reopen, Close bool
}

// TicketFact is one labelled line of a ticket.
type TicketFact struct {
	Label string
	Text  string
}
