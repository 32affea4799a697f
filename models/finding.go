package models

import "time"

// State is where a finding stands.
type State string

// The states of a finding.
const (
	StatePending   State = "pending"
	StateRejected  State = "rejected"
	StateSuspect   State = "suspect"
	StateQueued    State = "queued"
	StateFiled     State = "filed"
	StateDismissed State = "dismissed"
	StateFixed     State = "fixed"
	StateMerged    State = "merged"
)

// Finding is a bundle on the server, with all that became of it.
type Finding struct {
	ID int64 `json:"id"`
	// Project is the project's slug.
	Project string `json:"project"`
	// URL is the finding's page. Only the API fills it in.
	URL   string `json:"url"`
	State State  `json:"state"`
	// Verdict holds only the title and the rule until the finding has been judged.
	Verdict
	Sources     []string  `json:"sources"`
	Decision    *Decision `json:"decision"`
	Ticket      *Ticket   `json:"ticket"`
	DuplicateOf *int64    `json:"duplicate_of"`
	CreatedAt   time.Time `json:"created_at"`
	JudgedAt    time.Time `json:"judged_at,omitzero"`
	// Check is the bundle with its rule as that stood at the last replay.
	Check Check `json:"-"`
}

// Choice is what a person decided.
type Choice string

// The choices.
const (
	ChoiceApprove       Choice = "approve"
	ChoiceFalsePositive Choice = "false_positive"
	ChoiceWontFix       Choice = "wont_fix"
)

// Decision is a person's word on a finding.
type Decision struct {
	Choice Choice `json:"decision"`
	Note   string `json:"note,omitempty"`
	// Cause is "steps" on a false positive that is the finder's fault and not the rule's.
	Cause string    `json:"cause,omitempty"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
}

// Ticket is a filed finding's issue. It has no key until it has been sent.
type Ticket struct {
	Key    string `json:"key"`
	URL    string `json:"url"`
	Status string `json:"status"`
}
