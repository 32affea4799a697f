// Package projects keeps the versions of each project, their secrets and their accounts, and binds findings to them.
package projects

import (
	"bytes"
	"context"
	"encoding/json"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
	"referee/referee/internal/lifecycle"
)

// Service stores projects. A change asks for a rescoring, which is the caller's to carry out.
type Service struct {
	Store *store.Store
	Key   Key
}

// InUse returns a masked project that is to take something new.
func (s *Service) InUse(ctx context.Context, slug string) (models.ProjectVersion, error) {
	project, err := s.Store.Project(ctx, slug)
	if err != nil {
		return project, err
	}
	return project, project.RefuseIfArchived()
}

// Site returns a masked project with its site at a base URL. An address that is none of its environments' is refused.
func (s *Service) Site(ctx context.Context, slug, baseURL string) (models.ProjectVersion, models.Site, error) {
	project, err := s.Store.Project(ctx, slug)
	if err != nil {
		return project, models.Site{}, err
	}
	site, err := project.Project.FindSite(baseURL)
	return project, site, err
}

// Apply creates or replaces a project from a file.
func (s *Service) Apply(ctx context.Context, slug string, data []byte, actor string) (models.ProjectVersion, error) {
	if err := models.CheckSlug(slug); err != nil {
		return models.ProjectVersion{}, err
	}
	project, err := bundle.ReadProject(data)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	return s.change(ctx, slug, actor, func(*store.Store) (models.Project, error) { return project, nil })
}

// Revise makes the next version of the current, masked one, and checks it as a file is checked.
func (s *Service) Revise(ctx context.Context, slug, actor string, revise func(models.ProjectVersion) (models.Project, error)) (models.ProjectVersion, error) {
	return s.change(ctx, slug, actor, func(tx *store.Store) (models.Project, error) {
		current, err := tx.Project(ctx, slug)
		if err != nil {
			return models.Project{}, err
		}
		project, err := revise(current)
		if err != nil {
			return models.Project{}, err
		}
		return checkedProject(project)
	})
}

// change locks the project before it asks what to save, so that changes at the same time build on one another.
func (s *Service) change(ctx context.Context, slug, actor string, next func(*store.Store) (models.Project, error)) (version models.ProjectVersion, err error) {
	err = s.Store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockProject(ctx, slug); err != nil {
			return err
		}
		project, err := next(tx)
		if err != nil {
			return err
		}
		version, err = s.saveProject(ctx, tx, slug, project, actor)
		return err
	})
	return version, err
}

// saveProject stores a valid project as the next version of a locked one.
func (s *Service) saveProject(ctx context.Context, tx *store.Store, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	current, sealed, err := tx.SealedProject(ctx, slug)
	if err != nil && models.KindOf(err) != models.ErrNotFound {
		return models.ProjectVersion{}, err
	}
	// A lost key matters only to those who want to keep a secret, so that applying the whole file mends it.
	stored, keyErr := s.Key.Open(current, sealed)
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
		if err := tx.AddRescoring(ctx, RescoringFor(current, project)); err != nil {
			return models.ProjectVersion{}, err
		}
	}
	masked := Masked(project)
	next := models.ProjectVersion{Slug: slug, Version: current.Version + 1, Project: masked, Author: actor, At: tx.Now()}
	sealed = nil
	if hasMasks(masked) {
		if sealed, err = s.Key.seal(slug, project); err != nil {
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
	return next, lifecycle.RetryWaiting(ctx, tx, slug)
}

// RescoringFor is the request that a change of a project makes.
func RescoringFor(current models.ProjectVersion, next models.Project) store.Rescoring {
	return store.Rescoring{Project: current.Slug, ChecksChanged: !sameProject(checksOf(next), checksOf(current.Project))}
}

// checksOf is the part of a project that says what a check asks, and what it gets to see.
func checksOf(project models.Project) models.Project {
	return models.Project{
		Rules: project.Rules, Observe: project.Observe, Suites: project.Suites,
		TestID: project.TestID, IgnoreErrors: project.IgnoreErrors, ThirdParty: project.ThirdParty, Block: project.Block,
	}
}

// checkedProject returns a project that has been built in code as it would be read from a file.
func checkedProject(project models.Project) (models.Project, error) {
	data, err := File(project)
	if err != nil {
		return models.Project{}, err
	}
	return bundle.ReadProject(data)
}

// File writes a project that has been built in code.
func File(project models.Project) ([]byte, error) {
	data, err := json.Marshal(project)
	if err != nil {
		return nil, models.Errorf(models.ErrInvalid, "the project holds a value that is no ordinary number, such as NaN")
	}
	return data, nil
}

func sameProject(a, b models.Project) bool {
	first, errA := File(a)
	second, errB := File(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
