package models

import "time"

// Choice is what a person decided.
type Choice string

// The choices.
const (
	ChoiceApprove       Choice = "approve"
	ChoiceFalsePositive Choice = "false_positive"
	ChoiceWontFix       Choice = "wont_fix"
)

// BlameSteps is the cause of a false positive whose steps or selectors were wrong.
const BlameSteps = "steps"

// DecisionOrigin is where a decision was taken. It is empty for one that was taken in Referee.
type DecisionOrigin string

// FromTracker is the origin of a decision that an issue's resolution stands for.
const FromTracker DecisionOrigin = "tracker"

// Decision is a person's word on a finding.
type Decision struct {
	Choice Choice `json:"decision"`
	Note   string `json:"note,omitempty"`
	// Cause is BlameSteps on a false positive that is the finder's fault and not the rule's.
	Cause string `json:"cause,omitempty"`
	// By is a name to show. UserID tells apart people of one name, and is 0 for a token or a tracker.
	By     string         `json:"by"`
	UserID int64          `json:"user_id,omitempty"`
	Origin DecisionOrigin `json:"origin,omitempty"`
	At     time.Time      `json:"at"`
	// CountsForRule is false for a decision that goes only on the source's record.
	CountsForRule bool `json:"counts_for_rule"`
}

// InWords names a decision for people. It is empty for an unknown choice.
func (d Decision) InWords() string {
	switch {
	case d.Choice == ChoiceApprove:
		return "approved"
	case d.Choice == ChoiceWontFix:
		return "won't fix"
	case d.Choice == ChoiceFalsePositive && d.Cause == BlameSteps:
		return "false positive, with the steps at fault"
	case d.Choice == ChoiceFalsePositive:
		return "false positive"
	default:
		return ""
	}
}

// Decided is a finding after a decision or an undo, with what that did to its rule.
type Decided struct {
	Finding Finding
	Before  RuleStanding
	After   RuleStanding
	// Unchanged is true if that decision stood already, or there was none to undo.
	Unchanged bool
	Queue     QueueMoves
}

// QueueMoves counts the findings that a rescoring took out of the queue, and into it.
type QueueMoves struct {
	Left, Joined int
	// Unfinished is true if more findings are being rescored in the background.
	Unfinished bool
}

// Count notes one finding.
func (m *QueueMoves) Count(before, after State) {
	if before == StateQueued && after != StateQueued {
		m.Left++
	}
	if before != StateQueued && after == StateQueued {
		m.Joined++
	}
}

// Add notes another rescoring.
func (m *QueueMoves) Add(other QueueMoves) {
	m.Left, m.Joined, m.Unfinished = m.Left+other.Left, m.Joined+other.Joined, m.Unfinished || other.Unfinished
}

// RuleStanding is a rule with its record in one project.
type RuleStanding struct {
	Rule
	Record
	Precision float64 `json:"precision"`
	// Off is true if the project has switched the rule off.
	Off bool `json:"off"`
	// Probation is true while recent dismissals keep the rule from filing by itself. Only the list of rules has it.
	Probation bool `json:"probation"`
	// Earlier has the records of the conditions that the rule had before, newest first. Only the list of rules has it.
	Earlier []ConditionRecord `json:"earlier,omitempty"`
}

// ConditionRecord is a rule's record under one of its conditions.
type ConditionRecord struct {
	Condition string `json:"condition"`
	Record
	LastDecidedAt time.Time `json:"last_decided_at"`
}
