package models

import "time"

// SiteCheck is the latest look at a project's home page, as a visitor or with one account.
type SiteCheck struct {
	Project string
	// Account is empty for a visitor.
	Account     string
	RequestedAt time.Time
	// Attempt is nil until it has been made, with the settings of Version. It passes if the page answered below 400.
	Attempt       *Attempt
	Version       int
	HasScreenshot bool
}

// Passed reports whether the browser got to the page, and was signed in if it had an account.
func (c SiteCheck) Passed() bool { return c.Attempt != nil && c.Attempt.Result == ResultHeld }
