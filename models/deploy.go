package models

import "time"

// Deploy is word that a project's site has changed. The zero Deploy stands for the time before the first.
type Deploy struct {
	ID          int64  `json:"id"`
	Project     string `json:"project"`
	Environment string `json:"environment"`
	// BaseURL is empty for the default environment.
	BaseURL string `json:"base_url,omitempty"`
	// Version is the site's own name for what went live. It may be empty.
	Version string    `json:"version"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
}

// Deployed is a deploy with the number of findings that it has had checked again. With more than 200 live
// findings it is their number, though some may turn out not to be due.
type Deployed struct {
	Deploy
	Checking int `json:"checking"`
}

// LiveStates lists the states in which a deploy, or the schedule, has a finding checked again.
func LiveStates() []State { return []State{StateSuspect, StateQueued, StateFiled, StateFixed} }
