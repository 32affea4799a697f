package projects

import (
	"context"

	"referee/models"
	"referee/models/store"
)

// Reseal masks, in every stored version, what an earlier release did not yet take for a secret. That takes the key,
// so no migration can do it. A version that the key does not open is left as it is.
func (s *Service) Reseal(ctx context.Context) error {
	versions, err := s.Store.ProjectVersions(ctx)
	if err != nil {
		return err
	}
	for _, version := range versions {
		if sameProject(version.Project, Masked(version.Project)) {
			continue
		}
		project, err := s.openVersion(ctx, version.Slug, version.Version)
		if models.KindOf(err) != "" {
			continue
		}
		if err != nil {
			return err
		}
		if err := s.reseal(ctx, version, project); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) reseal(ctx context.Context, version models.ProjectVersion, project models.Project) error {
	sealed, err := s.Key.seal(version.Slug, project)
	if err != nil {
		return err
	}
	shown := version.Project.Destinations()
	version.Project = Masked(project)
	return s.Store.InTx(ctx, func(tx *store.Store) error {
		for i, masked := range version.Project.Destinations() {
			if err := tx.RenameDestination(ctx, version.Slug, shown[i].Address, masked.Address); err != nil {
				return err
			}
		}
		return tx.RewriteProjectVersion(ctx, version, sealed)
	})
}
