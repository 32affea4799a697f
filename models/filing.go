package models

import "time"

// Filing is a ticket's way to Jira.
type Filing struct {
	FindingID int64
	// Wakes counts the requests to look at it again.
	Wakes     int
	HeldUntil time.Time
	// Site and IssueID say where the issue is, once that is known. Its key changes when it is moved; its ID does not.
	Site    string
	IssueID string
	// UnsureSince is when the write began whose answer is missing: the create while there is no IssueID, and then
	// the comment or the upload that Writing names.
	UnsureSince time.Time
	FilingProgress
}

// FilingProgress is what a filing remembers from one sync to the next.
type FilingProgress struct {
	// Failures counts the syncs in a row that have failed.
	Failures int `json:"failures,omitempty"`
	// Creates counts the creates that may have made an issue. The others describe them, for the search.
	Creates       int       `json:"creates,omitempty"`
	FirstCreate   time.Time `json:"first_create,omitzero"`
	JiraProject   string    `json:"jira_project,omitempty"`
	Unlabelled    bool      `json:"unlabelled,omitempty"`
	EmptySearches int       `json:"empty_searches,omitempty"`
	// NeedsPerson is true while only a person can tell whether the create went through.
	NeedsPerson bool `json:"needs_person,omitempty"`
	// DoublesUntil is how long to keep looking for a second issue. Doubles are the IDs of those that have been given up.
	DoublesUntil time.Time `json:"doubles_until,omitzero"`
	Doubles      []string  `json:"doubles,omitempty"`
	// Linked is true of an issue that a person chose.
	Linked bool `json:"linked,omitempty"`

	Writing string            `json:"writing,omitempty"`
	Files   []FiledAttachment `json:"files,omitempty"`
	// Complete is true once the files, and the comment that shows them, are on the issue.
	Complete bool `json:"complete,omitempty"`
	// Reopened is the last note whose reopening has been seen to.
	Reopened int64 `json:"reopened,omitempty"`
	// ClosedByReferee is true of an issue that was closed to follow a dismissal, so that its resolution is no vote.
	ClosedByReferee bool `json:"closed_by_referee,omitempty"`

	// Closure identifies the closing that has been counted, and is empty while the issue is open.
	Closure string `json:"closure,omitempty"`
	// Leftover identifies a resolution that the workflow did not clear when the issue was reopened.
	Leftover string `json:"leftover,omitempty"`
	// Replaced is the decision that a resolution took the place of.
	Replaced *Decision `json:"replaced,omitempty"`
}

// FiledAttachment is a file of a ticket that has been seen to.
type FiledAttachment struct {
	Name string `json:"name"`
	// As is its name in Jira. If Jira would not take it, Link leads to it instead.
	As   string `json:"as,omitempty"`
	Link string `json:"link,omitempty"`
}

// TicketWait says why Jira does not have all of a ticket yet. Why is empty if it has.
type TicketWait struct {
	Why string
	// Stuck is true after a failure, which a person may try again at once.
	Stuck bool
	// NeedsPerson is true if trying again sends the ticket a second time.
	NeedsPerson bool
}
