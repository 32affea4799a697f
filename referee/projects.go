package referee

import (
	"context"

	"referee/models"
	"referee/referee/internal/projects"
	"referee/referee/scan"
	"referee/referee/score"
)

// Key encrypts the secrets of projects.
type Key struct{ key projects.Key }

// LoadKey derives the key from secret. If that is empty it uses the file "key" in dataDir, which it makes on first
// use, and whose content serves as the secret on other machines.
func LoadKey(dataDir, secret string) (Key, error) {
	key, err := projects.LoadKey(dataDir, secret)
	return Key{key}, err
}

// NeedsSecretsToReplay reports whether a masked project lacks a secret that goes to its site or its proxy.
func NeedsSecretsToReplay(masked models.Project) bool { return projects.NeedsSecretsToReplay(masked) }

// ProjectWithSecrets returns a project as a replay gets it. It must not be shown.
func (s *Service) ProjectWithSecrets(ctx context.Context, slug string) (models.Project, error) {
	version, err := s.projects.WithSecrets(ctx, slug)
	return version.Project, err
}

// rescored has the waiting findings follow a change of their project, unless that has failed.
func (s *Service) rescored(ctx context.Context) func(models.ProjectVersion, error) (models.ProjectVersion, error) {
	return func(version models.ProjectVersion, err error) (models.ProjectVersion, error) {
		if err != nil {
			return models.ProjectVersion{}, err
		}
		return s.triage.AfterChange(ctx, version), nil
	}
}

// ApplyProjectFile creates or replaces a project from a file in JSON or YAML. A masked secret keeps the stored one.
// A file that changes nothing makes no new version.
func (s *Service) ApplyProjectFile(ctx context.Context, slug string, data []byte, actor string) (models.ProjectVersion, error) {
	return s.rescored(ctx)(s.projects.Apply(ctx, slug, data, actor))
}

// ApplyProject is ApplyProjectFile for a project that has been built in code.
func (s *Service) ApplyProject(ctx context.Context, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	data, err := projects.File(project)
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
	return s.rescored(ctx)(s.projects.Revise(ctx, slug, actor, revise))
}

// CreateProject is ApplyProject for a slug that must be free. With no slug, it makes one of the project's name.
func (s *Service) CreateProject(ctx context.Context, slug string, project models.Project, actor string) (models.ProjectVersion, error) {
	return s.projects.Create(ctx, slug, project, actor)
}

// RollBackProject makes an earlier version, with its secrets, the next one. Seen is the version that the actor takes
// for the current one, so that no change that they have not seen is taken back.
func (s *Service) RollBackProject(ctx context.Context, slug string, to, seen int, actor string) (models.ProjectVersion, error) {
	return s.rescored(ctx)(s.projects.RollBack(ctx, slug, to, seen, actor))
}

// ProjectHistory returns up to limit versions, from one backwards, each with what it changed.
func (s *Service) ProjectHistory(ctx context.Context, slug string, from, limit int) ([]models.ProjectChange, error) {
	return s.projects.History(ctx, slug, from, limit)
}

// PreviewProject says what it would do to save a project after the version current. It changes nothing.
func (s *Service) PreviewProject(ctx context.Context, current models.ProjectVersion, project models.Project) (score.Preview, error) {
	return s.projects.Preview(ctx, current, project, s.triage.TryChange)
}

// PreviewRollBack is PreviewProject for an earlier version, whose secrets are known.
func (s *Service) PreviewRollBack(ctx context.Context, current, to models.ProjectVersion) (score.Preview, error) {
	return s.projects.PreviewRollBack(ctx, current, to, s.triage.TryChange)
}

// PausedAccounts lists the accounts of a project that are not tried, because the site keeps refusing their login.
func (s *Service) PausedAccounts(ctx context.Context, project string) ([]models.PausedAccount, error) {
	return s.projects.PausedAccounts(ctx, project)
}

// ResumeAccount ends the pause of an account, or with no name that of each, and has the findings that wait tried at once.
func (s *Service) ResumeAccount(ctx context.Context, slug, account string) error {
	return s.projects.ResumeAccount(ctx, slug, account)
}

// RequestSiteCheck has a worker open a project's home page, as a visitor or with an account, and keep what it sees.
func (s *Service) RequestSiteCheck(ctx context.Context, slug, account string) error {
	return s.worker.RequestSiteCheck(ctx, slug, account)
}

// HasAgentReports reports whether a project has a finding that no scan made.
func (s *Service) HasAgentReports(ctx context.Context, slug string) (bool, error) {
	return s.store.HasReportsBesides(ctx, slug, scan.Source)
}
