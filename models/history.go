package models

import "time"

// EventKind is what happened to a finding.
type EventKind string

// The kinds of event. Each RecheckResult is one too.
const (
	EventSubmitted       EventKind = "submitted"
	EventReplayRequested EventKind = "replay_requested"
	EventReplayFailed    EventKind = "replay_failed"
	EventJudged          EventKind = "judged"
	EventRescored        EventKind = "rescored"
	EventPromoted        EventKind = "promoted"
	EventDecided         EventKind = "decided"
	EventUndone          EventKind = "undone"
	EventVote            EventKind = "vote"
	EventRepeated        EventKind = "repeated"
	EventMerged          EventKind = "merged"
	EventSplit           EventKind = "split"
	EventContradicted    EventKind = "contradicted"
	EventSettled         EventKind = "settled"
	EventRemembered      EventKind = "remembered"
	EventReturned        EventKind = "returned"
	EventForgotten       EventKind = "forgotten"
	EventSelector        EventKind = "selector"
	EventAlerted         EventKind = "alerted"
	EventExpired         EventKind = "expired"
	EventTicket          EventKind = "ticket"
)

// Event is one line of a finding's history.
type Event struct {
	Kind EventKind `json:"kind"`
	// Actor is empty where the referee itself acted.
	Actor string `json:"actor,omitempty"`
	// Detail says in plain words what happened.
	Detail string `json:"detail,omitempty"`
	// State is where the finding stood afterwards.
	State State     `json:"state"`
	RunID *int64    `json:"run_id,omitempty"`
	At    time.Time `json:"at"`
}

// Trigger is what asked for a run.
type Trigger string

// The triggers.
const (
	TriggerSubmission    Trigger = "submission"
	TriggerRuleChanged   Trigger = "rule_changed"
	TriggerManual        Trigger = "manual"
	TriggerRepeat        Trigger = "repeat"
	TriggerContradiction Trigger = "contradiction"
	TriggerSplit         Trigger = "split"
	TriggerForgotten     Trigger = "forgotten"
	TriggerDeploy        Trigger = "deploy"
	TriggerSchedule      Trigger = "schedule"
	TriggerTicketDone    Trigger = "ticket_done"
)

// IsRoutine is true of the triggers that check every live finding.
func (t Trigger) IsRoutine() bool { return t == TriggerDeploy || t == TriggerSchedule }

// FindingRun is a run in a finding's history. It is open from its request until its verdict.
type FindingRun struct {
	ID        int64   `json:"id"`
	FindingID int64   `json:"-"`
	Trigger   Trigger `json:"trigger"`
	// DeployID is the deploy that was live when its last try began, or 0 before the first. Deploy is that one's version.
	DeployID    int64     `json:"deploy_id,omitempty"`
	Deploy      string    `json:"deploy,omitempty"`
	RequestedAt time.Time `json:"requested_at"`
	// Failures counts the tries that ended in an error on our side.
	Failures int `json:"failures"`
	// Progress has the results so far of the try that is under way.
	Progress []Result `json:"progress,omitempty"`
	// Verdict is nil until a try has ended. While the run is open it is that of the last failure.
	Verdict *Verdict `json:"verdict"`
	// EvidenceFolder is the prefix of the keys of the verdict's evidence.
	EvidenceFolder string     `json:"-"`
	FinishedAt     *time.Time `json:"finished_at"`
}

// Submission is one report of a finding, as it arrived.
type Submission struct {
	FindingID int64
	Project   string
	Source    string
	// Actor is the person or token that sent it. Each actor has idempotency keys of its own.
	Actor          string
	IdempotencyKey string
	Body           []byte
}
