package models

import "time"

// RecheckResult is what a later run says about a bug that an earlier one saw. It is also the kind of its event.
type RecheckResult string

// The results of checking again.
const (
	RecheckStillThere RecheckResult = "still_there"
	RecheckFixed      RecheckResult = "fixed"
	RecheckRegressed  RecheckResult = "regressed"
	RecheckUnverified RecheckResult = "unverified"
	// RecheckPassed stands for RecheckFixed outside the default environment, where nothing is called fixed.
	RecheckPassed RecheckResult = "passed"
)

// Recheck is the latest word on whether a bug is still there.
type Recheck struct {
	Result RecheckResult `json:"result"`
	// Detail says in plain words what the run showed.
	Detail string `json:"detail"`
	// TicketDone is true if the ticket was closed as done at the time.
	TicketDone bool `json:"ticket_done,omitempty"`
	// CheckChanged is true if the rule, an observation or a setting had been changed since the bug was seen.
	CheckChanged bool      `json:"check_changed,omitempty"`
	At           time.Time `json:"at"`
}

// Sighting is a run that reproduced a bug: how many attempts did, and how many held.
type Sighting struct {
	Reproduced int `json:"reproduced"`
	Held       int `json:"held"`
}

// Schedule has a project's live findings checked again with no deploy. The zero Schedule never does.
type Schedule struct {
	EveryHours int `json:"every_hours"`
}
