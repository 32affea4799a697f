package projects

import (
	"context"
	"slices"
	"time"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/score"
)

// previewPeriod is how far back a preview routes findings again.
const previewPeriod = 30 * 24 * time.Hour

// History returns up to limit versions, from one backwards, each with what it changed.
func (s *Service) History(ctx context.Context, slug string, from, limit int) ([]models.ProjectChange, error) {
	var changes []models.ProjectChange
	for number := from; number > 0 && len(changes) < limit; number-- {
		change, err := s.compareVersions(ctx, slug, max(number-1, 1), number)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// compareVersions returns the version to, with what sets it apart from the version from.
func (s *Service) compareVersions(ctx context.Context, slug string, from, to int) (models.ProjectChange, error) {
	before, sealedBefore, err := s.Store.SealedProjectVersion(ctx, slug, from)
	if err != nil {
		return models.ProjectChange{}, err
	}
	after, sealedAfter, err := s.Store.SealedProjectVersion(ctx, slug, to)
	if err != nil {
		return models.ProjectChange{}, err
	}
	change := models.ProjectChange{ProjectVersion: after, Differences: bundle.CompareProjects(before.Project, after.Project)}
	// With the key lost, the rest of the history is still worth showing.
	was, errBefore := s.Key.Open(before, sealedBefore)
	is, errAfter := s.Key.Open(after, sealedAfter)
	if errBefore == nil && errAfter == nil {
		change.Differences = append(change.Differences, replacedSecrets(was, is)...)
	}
	return change, nil
}

// replacedSecrets names the secrets that have another value, which their masks do not show.
func replacedSecrets(before, after models.Project) (differences []models.Difference) {
	known := map[string]string{}
	replaceSecrets(before, func(s secret) string {
		known[s.name] = s.value
		return s.value
	})
	replaceSecrets(after, func(s secret) string {
		if old, found := known[s.name]; found && old != s.value && !s.isMasked() {
			differences = append(differences, models.Difference{Field: s.field, Before: "a secret", After: "another secret"})
		}
		return s.value
	})
	return differences
}

// RollBack makes an earlier version, with its secrets, the next one. Seen is the version that the actor takes
// for the current one, so that no change that they have not seen is taken back.
func (s *Service) RollBack(ctx context.Context, slug string, to, seen int, actor string) (models.ProjectVersion, error) {
	earlier, err := s.openVersion(ctx, slug, to)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	return s.Revise(ctx, slug, actor, func(current models.ProjectVersion) (models.Project, error) {
		if current.Version != seen {
			return models.Project{}, models.Errorf(models.ErrConflict,
				"%s has changed the settings in the meantime; this is what rolling back would do now", current.Author)
		}
		return earlier, nil
	})
}

func (s *Service) openVersion(ctx context.Context, slug string, number int) (models.Project, error) {
	version, sealed, err := s.Store.SealedProjectVersion(ctx, slug, number)
	if err != nil {
		return models.Project{}, err
	}
	return s.Key.Open(version, sealed)
}

// Trial tries a change to a masked project on its findings.
type Trial func(context.Context, models.ProjectVersion, models.Project) (score.Rescoring, error)

// Preview says what it would do to save a project after the version current. It changes nothing.
func (s *Service) Preview(ctx context.Context, current models.ProjectVersion, project models.Project, try Trial) (score.Preview, error) {
	project, err := checkedProject(project)
	if err != nil {
		return score.Preview{}, err
	}
	preview := score.Preview{Differences: append(bundle.CompareProjects(current.Project, Masked(project)), replacedSecrets(current.Project, project)...)}
	if preview.Rescoring, err = try(ctx, current, Masked(project)); err != nil {
		return score.Preview{}, err
	}
	if score.RouteAlike(current.Project, project) {
		return preview, nil
	}
	cohorts, err := s.Store.Cohorts(ctx, current.Slug, s.Store.Now().Add(-previewPeriod), slices.Concat(current.Project.Surfaces, project.Surfaces))
	preview.Comparison = new(score.WhatIf(current.Project, project, cohorts))
	preview.DeadEnds = score.NewDeadEnds(current.Project, project)
	preview.StopsFiling = !project.AutoFile || project.MaxPerDay == 0
	return preview, err
}

// PreviewRollBack is Preview for an earlier version, whose secrets are known.
func (s *Service) PreviewRollBack(ctx context.Context, current, to models.ProjectVersion, try Trial) (score.Preview, error) {
	preview, err := s.Preview(ctx, current, to.Project, try)
	if err != nil {
		return score.Preview{}, err
	}
	change, err := s.compareVersions(ctx, to.Slug, current.Version, to.Version)
	preview.Differences = change.Differences
	return preview, err
}
