package referee

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"referee/models"
	"referee/models/store"
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// CreateProject is ApplyProject for a slug that must be free. With no slug, it makes one of the project's name.
func (s *Service) CreateProject(ctx context.Context, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	if slug == "" {
		slug = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(project.Name), "-"), "-")
	}
	refusal := models.Errorf(models.ErrInvalid, "the project was not created")
	project, err := checkedProject(project)
	if invalid, ok := errors.AsType[*models.Error](err); ok {
		refusal.Faults = invalid.Faults
	}
	if err := models.CheckSlug(slug); err != nil {
		refusal.Faults = append(refusal.Faults, models.Fault{Field: "slug", Message: err.Error()})
	}
	if err != nil || len(refusal.Faults) > 0 {
		return models.ProjectVersion{}, refusal
	}
	var version models.ProjectVersion
	err = s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockProject(ctx, slug); err != nil {
			return err
		}
		switch _, err := tx.Project(ctx, slug); {
		case err == nil:
			refusal.Faults = []models.Fault{{Field: "slug", Message: "there is a project " + slug + " already; choose another short name"}}
			return refusal
		case models.KindOf(err) != models.ErrNotFound:
			return err
		}
		version, err = s.saveProject(ctx, tx, slug, project, actor)
		return err
	})
	return version, err
}
