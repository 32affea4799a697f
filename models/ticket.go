package models

import "time"

// TicketNotSent is the status of a ticket that is only kept here.
const TicketNotSent = "not_sent"

// Ticket is a filed finding's issue. It has no key until it has been sent.
type Ticket struct {
	Key    string `json:"key"`
	URL    string `json:"url"`
	Status string `json:"status"`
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
	// Why is the verdict's sentence, and Grounds are its factors and who filed it.
	Why     string
	Grounds []TicketFact
	Steps   []string
	Setup   []TicketFact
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
}

// TicketFact is one labelled line of a ticket.
type TicketFact struct {
	Label string
	Text  string
}
