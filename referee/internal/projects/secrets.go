package projects

import (
	"context"
	"strings"

	"referee/models"
)

// secret is one secret of a project.
type secret struct {
	// field is the path to it in the project file.
	field string
	// name knows it again in a later version, in which lists may be in another order.
	name  string
	value string
	mask  string
	// seenBy is who gets to see it.
	seenBy audience
}

// Masked returns the project as it may be shown.
func Masked(project models.Project) models.Project {
	return replaceSecrets(project, func(s secret) string { return s.mask })
}

func (s secret) isMasked() bool { return strings.HasSuffix(s.value, models.Masked) }

func hasMasks(project models.Project) (found bool) {
	replaceSecrets(project, func(s secret) string {
		found = found || s.isMasked()
		return s.value
	})
	return found
}

// NeedsSecretsToReplay reports whether a masked project lacks a secret that goes to its site or its proxy.
func NeedsSecretsToReplay(masked models.Project) bool {
	masked.Jira, masked.Tracker, masked.Notify = models.Jira{}, models.Tracker{}, nil
	return hasMasks(masked)
}

// WithSecrets returns a project for work that has to reach its site or its tracker. It must not be shown.
func (s *Service) WithSecrets(ctx context.Context, slug string) (models.ProjectVersion, error) {
	version, sealed, err := s.Store.SealedProject(ctx, slug)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	version.Project, err = s.Key.Open(version, sealed)
	return version, err
}

// restoreSecrets fills in the masks of a project from the stored one. A secret is never taken along to a wider audience,
// or whoever may edit a project could read its secrets by having them sent to a server of their own.
func restoreSecrets(project, stored models.Project) (models.Project, error) {
	known := map[string]secret{}
	replaceSecrets(stored, func(s secret) string {
		known[s.name] = s
		return s.value
	})
	var faults []models.Fault
	restored := replaceSecrets(project, func(s secret) string {
		if !s.isMasked() {
			return s.value
		}
		kept, found := known[s.name]
		if !found {
			faults = append(faults, models.Fault{Field: s.field, Message: "is masked, but no secret is stored for it: give the real value"})
		} else if risk := s.seenBy.beyond(kept.seenBy); risk != "" {
			faults = append(faults, models.Fault{Field: s.field, Message: risk + ": give the real value again"})
		}
		return kept.value
	})
	if len(faults) > 0 {
		return models.Project{}, &models.Error{Kind: models.ErrInvalid, Message: "the stored secrets cannot be kept", Faults: faults}
	}
	return restored, nil
}
