package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"referee/models"
	"referee/models/store"
)

var (
	accents   = regexp.MustCompile(`\p{Mn}`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

// slugOf goes by the site's host where the name has no Latin letter.
func slugOf(project models.Project) string {
	plain := func(text string) string {
		text = notInSlug.ReplaceAllString(accents.ReplaceAllString(norm.NFKD.String(cases.Fold().String(text)), ""), "-")
		return strings.Trim(fmt.Sprintf("%.63s", strings.Trim(text, "-")), "-")
	}
	_, host, _ := strings.Cut(models.Origin(project.BaseURL), "://")
	return cmp.Or(plain(project.Name), plain(host))
}

// Create stores a project under a slug that must be free.
func (s *Service) Create(ctx context.Context, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	if slug == "" {
		slug = slugOf(project)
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
	return s.change(ctx, slug, actor, func(tx *store.Store) (models.Project, error) {
		_, err := tx.Project(ctx, slug)
		if models.KindOf(err) == models.ErrNotFound {
			return project, nil
		}
		if err != nil {
			return project, err
		}
		refusal.Faults = []models.Fault{{Field: "slug", Message: "there is a project " + slug + " already; choose another short name"}}
		return project, refusal
	})
}
