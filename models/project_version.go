package models

import "time"

// Masked stands in for a secret in a project that is read back. Put back, it keeps the stored secret.
const Masked = "********"

// WarningHeader carries each warning of a ProjectVersion over HTTP, percent-encoded.
const WarningHeader = "Referee-Warning"

// ProjectVersion is a project's settings as one change left them, with the secrets masked.
type ProjectVersion struct {
	Slug    string
	Version int
	Project Project
	Author  string
	At      time.Time
	// Warnings name what the change could not do to the waiting findings. Only the answer to a change has them.
	Warnings []string
}

// Difference is one setting in two versions of a project, each as YAML. A side is empty where the setting is not there.
type Difference struct {
	Field         string
	Before, After string
}

// ProjectChange is a version of a project, with what sets it apart from another.
type ProjectChange struct {
	ProjectVersion
	Differences []Difference
}
