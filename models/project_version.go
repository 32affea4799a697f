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
	// Archived is true of a project that takes nothing new. Only the current version has it.
	Archived bool
	// Warnings name what the change could not do to the waiting findings. Only the answer to a change has them.
	Warnings []string
}

// RefuseIfArchived stops a report, a deploy or a scan.
func (v ProjectVersion) RefuseIfArchived() error {
	if !v.Archived {
		return nil
	}
	return Errorf(ErrConflict, "the project %s is archived; a lead can restore it under Administration", v.Slug)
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
