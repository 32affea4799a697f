package referee

import (
	"bytes"
	"context"
	"encoding/json"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
)

// ApplyProjectFile creates or replaces a project from a file in JSON or YAML. A masked secret keeps the stored one.
// A file that changes nothing makes no new version.
func (s *Service) ApplyProjectFile(ctx context.Context, slug string, data []byte, actor string) (models.ProjectVersion, error) {
	if err := models.CheckSlug(slug); err != nil {
		return models.ProjectVersion{}, err
	}
	project, err := bundle.ReadProject(data)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	var version models.ProjectVersion
	err = s.store.InTx(ctx, func(tx *store.Store) (err error) {
		if err := tx.LockProject(ctx, slug); err != nil {
			return err
		}
		version, err = s.saveProject(ctx, tx, slug, project, actor)
		return err
	})
	if err == nil {
		s.rescoreNow(ctx, slug, "", rescoredWithSettings)
	}
	return version, err
}

// ApplyProject is ApplyProjectFile for a project that has been built in code.
func (s *Service) ApplyProject(ctx context.Context, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	data, err := projectFile(project)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	return s.ApplyProjectFile(ctx, slug, data, actor)
}

// ChangeProject lets edit change the masked project, and checks the result as a file is checked.
// Changes that are made at the same time build on one another.
func (s *Service) ChangeProject(ctx context.Context, slug, actor string, edit func(*models.Project)) (models.ProjectVersion, error) {
	return s.ReviseProject(ctx, slug, actor, func(current models.ProjectVersion) (models.Project, error) {
		edit(&current.Project)
		return current.Project, nil
	})
}

// ReviseProject is ChangeProject for a change that depends on the current version, and may be refused.
func (s *Service) ReviseProject(ctx context.Context, slug, actor string, revise func(models.ProjectVersion) (models.Project, error)) (models.ProjectVersion, error) {
	var version models.ProjectVersion
	err := s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockProject(ctx, slug); err != nil {
			return err
		}
		current, err := tx.Project(ctx, slug)
		if err != nil {
			return err
		}
		project, err := revise(current)
		if err != nil {
			return err
		}
		if project, err = checkedProject(project); err != nil {
			return err
		}
		version, err = s.saveProject(ctx, tx, slug, project, actor)
		return err
	})
	if err == nil {
		s.rescoreNow(ctx, slug, "", rescoredWithSettings)
	}
	return version, err
}

// saveProject stores a valid project as the next version of a locked one.
func (s *Service) saveProject(ctx context.Context, tx *store.Store, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	current, sealed, err := tx.SealedProject(ctx, slug)
	if err != nil && models.KindOf(err) != models.ErrNotFound {
		return models.ProjectVersion{}, err
	}
	// A lost key matters only to those who want to keep a secret, so that applying the whole file mends it.
	stored, keyErr := s.key.open(current, sealed)
	if hasMasks(project) {
		if keyErr != nil {
			return models.ProjectVersion{}, keyErr
		}
		if project, err = restoreSecrets(project, stored); err != nil {
			return models.ProjectVersion{}, err
		}
	}
	if sameProject(project, stored) {
		return current, nil
	}

	if current.Version > 0 {
		if err := tx.RequestRescoring(ctx, slug, ""); err != nil {
			return models.ProjectVersion{}, err
		}
	}
	masked, hasSecrets := maskSecrets(project)
	next := models.ProjectVersion{Slug: slug, Version: current.Version + 1, Project: masked, Author: actor, At: tx.Now()}
	sealed = nil
	if hasSecrets {
		if sealed, err = s.key.seal(slug, project); err != nil {
			return models.ProjectVersion{}, err
		}
	}
	if err := tx.AddProjectVersion(ctx, next, sealed); err != nil {
		return models.ProjectVersion{}, err
	}
	if err := resumeChangedAccounts(ctx, tx, next, stored, project); err != nil {
		return models.ProjectVersion{}, err
	}
	// The change may be the certificate, the proxy or the password that they wait for.
	return next, retryWaiting(ctx, tx, slug)
}

// checkedProject returns a project that has been built in code as it would be read from a file.
func checkedProject(project models.Project) (models.Project, error) {
	data, err := projectFile(project)
	if err != nil {
		return models.Project{}, err
	}
	return bundle.ReadProject(data)
}

func projectFile(project models.Project) ([]byte, error) {
	data, err := json.Marshal(project)
	if err != nil {
		return nil, models.Errorf(models.ErrInvalid, "the project holds a value that is no ordinary number, such as NaN")
	}
	return data, nil
}

func sameProject(a, b models.Project) bool {
	first, errA := projectFile(a)
	second, errB := projectFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
