// Package triage decides what becomes of a finding. Submit takes a report in, SaveVerdict routes it once it has been
// replayed, and Decide takes a person's word on it. The other files serve those three, or are a use case each.
package triage

import (
	"log/slog"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/artifacts"
	"referee/referee/internal/lease"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
)

// Service carries out what reports, replays and people's decisions mean for findings.
type Service struct {
	Store     *store.Store
	Findings  lifecycle.Writer
	Projects  *projects.Service
	Artifacts *artifacts.Service
	Leases    lease.Keeper
	Log       *slog.Logger
	// TokenBacklog is how many findings of one token may wait for their first verdict. Zero is no limit.
	TokenBacklog int
}

// invalid is the error for one field of a request.
func invalid(message, field, fault string) error {
	return &models.Error{Kind: models.ErrInvalid, Message: message, Faults: []models.Fault{{Field: field, Message: fault}}}
}
