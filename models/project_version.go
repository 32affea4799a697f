package models

import "time"

// Masked stands in for a secret in a project that is read back. Put back, it keeps the stored secret.
const Masked = "********"

// ProjectVersion is a project's settings as one change left them, with the secrets masked.
type ProjectVersion struct {
	Slug    string
	Version int
	Project Project
	Author  string
	At      time.Time
}
