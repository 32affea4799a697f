package models

import "time"

// Outage is a time in which a project's whole site is down. Its findings wait for the end of it.
type Outage struct {
	Since time.Time `json:"since,omitzero"`
	// Message says what the base URL answered.
	Message string `json:"message,omitempty"`
}

// SiteOutage is the outage of one of a project's sites.
type SiteOutage struct {
	Project string
	Site
}
