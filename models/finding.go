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

// States lists every state.
func States() []State {
	return []State{StatePending, StateRejected, StateSuspect, StateQueued, StateFiled, StateDismissed, StateFixed, StateMerged}
}

// Finding is a bundle on the server, with all that became of it.
type Finding struct {
	ID int64 `json:"id"`
	// Project is the project's slug.
	Project string `json:"project"`
	// Environment and BaseURL say where it is replayed. They follow its check.
	Environment string `json:"environment"`
	BaseURL     string `json:"base_url"`
	// URL is the finding's page. Only the API fills it in.
	URL   string `json:"url"`
	State State  `json:"state"`
	// Verdict holds only the title and the rule until the finding has been judged. Once there is a ticket or a
	// decision it stays as it was, and later runs are only in the history.
	Verdict
	// Advice says what to do about each of the hints. Only the API fills it in.
	Advice []string `json:"advice,omitempty"`
	// Replaying is true from the request for a run until its verdict.
	Replaying bool `json:"replaying"`
	// SpotCheck offers a suspect to people, so that its rule gets decisions. SpotTurn is its place among the rule's
	// candidates for that, counted from 1.
	SpotCheck bool `json:"spot_check"`
	SpotTurn  int  `json:"-"`
	// EverReproduced is true if any attempt of any run has reproduced.
	EverReproduced bool      `json:"-"`
	Sources        []string  `json:"sources"`
	Decision       *Decision `json:"decision"`
	Ticket         *Ticket   `json:"ticket"`
	DuplicateOf    *int64    `json:"duplicate_of"`
	CreatedAt      time.Time `json:"created_at"`
	JudgedAt       time.Time `json:"judged_at,omitzero"`
	// Recheck is nil until a run has followed one that saw the bug. FixedAt is zero unless the bug is gone.
	Recheck *Recheck  `json:"recheck"`
	FixedAt time.Time `json:"fixed_at,omitzero"`
	// Regressed is true of a bug that was fixed and has come back, until it is fixed again.
	Regressed bool `json:"regressed"`
	// Sightings are the latest runs that saw the bug, newest first.
	Sightings []Sighting `json:"-"`
	// Bug is how the bug was seen. While it is nil, the verdict stands in.
	Bug *Bug `json:"-"`
	// KeptApart is true of a finding that was split off, and that the referee may not merge again.
	KeptApart bool `json:"-"`
	// Contradicted is true while a contradiction with another finding is open.
	Contradicted bool `json:"-"`
	// Check is the bundle with its rule as that stood at the last replay.
	Check Check `json:"-"`
}

// Standing derives the state from the facts. It is the only source of a finding's state.
func (f Finding) Standing() State {
	switch {
	case f.DuplicateOf != nil:
		return StateMerged
	case f.Decision != nil && f.Decision.Choice != ChoiceApprove:
		return StateDismissed
	case !f.FixedAt.IsZero():
		return StateFixed
	case f.Ticket != nil:
		return StateFiled
	}
	switch f.Route {
	case RouteRejected:
		return StateRejected
	case RouteSuspect:
		return StateSuspect
	case RouteQueue, RouteFile:
		// The route to Jira with no ticket: a person's decision held it back, so a person looks again.
		return StateQueued
	default:
		return StatePending
	}
}

// FindingRow is as much of a finding as a list shows.
type FindingRow struct {
	ID        int64
	State     State
	Title     string
	Rule      string
	Oracle    Oracle
	Source    string
	Route     Route
	Reason    Reason
	Outcome   Outcome
	Grade     Grade
	Critical  bool
	SpotCheck bool
	K         int
	N         int
	Score     float64
	Seen      string
	Replaying bool
	// Marks are those of the verdict, and Progress those of a run that is under way.
	Marks, Progress Marks
	// Path and Screenshot are those of the attempt that is shown.
	Path       string
	Screenshot string
	// Choice is empty while no decision stands, and TicketKey until Jira has a ticket.
	Choice    Choice
	TicketKey string
	// BaseURL is empty in the default environment, and Compared unless the finding has been replayed on a baseline.
	Environment, BaseURL string
	Compared             BaselineResult
	CreatedAt            time.Time
	Regressed            bool
	// Urgency is what its list goes by before the ID.
	Urgency int
}

// FindingQuery asks for one page of a project's findings, newest first.
type FindingQuery struct {
	Project string
	// State narrows the list, unless it is empty. Within one state the critical findings come first, then spot checks.
	State State
	FindingFilter
	// Limit is 50 when zero, and at most 200.
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

// Page is a part of a list. Next is empty on the last one.
type Page[T any] struct {
	Items []T
	Next  string
}

// WhyHere opens with who or what filed the finding. The verdict's own sentence may end in a route that a person has overruled.
func (f Finding) WhyHere() string {
	switch decision := f.Decision; {
	case f.Ticket == nil || f.Why == "":
		return f.Why
	case f.Ticket.Automatic:
		return "Referee filed it automatically. " + f.Why
	case decision != nil && decision.Choice == ChoiceApprove && decision.Origin != FromTracker:
		return decision.By + " approved it. Until then, Referee's verdict was: “" + f.Why + "”"
	default:
		// A tracker's resolution has taken the place of the approval.
		return "A person approved it. Until then, Referee's verdict was: “" + f.Why + "”"
	}
}
