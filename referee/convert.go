package referee

import (
	"context"
	"maps"
	"slices"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
	"referee/referee/internal/filing"
)

// RecorderImport is what a person adds to a recording.
type RecorderImport = convert.Import

// ImportRecording makes a bundle for a project of a Recorder flow, and submits nothing.
func (s *Service) ImportRecording(ctx context.Context, slug string, flow []byte, added RecorderImport) (convert.Imported, error) {
	project, err := s.store.Project(ctx, slug)
	if err != nil {
		return convert.Imported{}, err
	}
	added.Project = project.Project
	return added.Recorder(flow)
}

// ImportPlaywright is ImportRecording for a trace, the saved session of Playwright MCP, or a script.
func (s *Service) ImportPlaywright(ctx context.Context, slug string, file []byte, added RecorderImport) (convert.Imported, error) {
	return s.ImportPlaywrightAt(ctx, slug, "", file, added)
}

// ImportPlaywrightAt is ImportPlaywright for what was recorded in the environment at a base URL.
func (s *Service) ImportPlaywrightAt(ctx context.Context, slug, baseURL string, file []byte, added RecorderImport) (convert.Imported, error) {
	project, site, err := s.projects.Site(ctx, slug, baseURL)
	if err != nil {
		return convert.Imported{}, err
	}
	added.Project = project.Project.At(site)
	return added.Playwright(file)
}

// IsRecorderFlow tells what ImportRecording takes from what ImportPlaywright takes.
func IsRecorderFlow(file []byte) bool { return convert.IsRecorderFlow(file) }

// PlaywrightTest writes a finding as a test. An error of the kind ErrInvalid says why there can be none.
func (s *Service) PlaywrightTest(ctx context.Context, id int64) (models.TicketFile, error) {
	finding, err := s.store.Finding(ctx, id)
	if err != nil {
		return models.TicketFile{}, err
	}
	project, err := s.store.Project(ctx, finding.Project)
	if err != nil {
		return models.TicketFile{}, err
	}
	return filing.PlaywrightTest(finding, project.Project)
}

// ImportChoices are the rules and the names of the accounts that an imported flow may use.
type ImportChoices struct {
	Rules    []models.Rule
	Accounts []string
}

// ImportChoices returns what a project offers.
func (s *Service) ImportChoices(ctx context.Context, slug string) (ImportChoices, error) {
	version, err := s.store.Project(ctx, slug)
	project := version.Project
	rules := slices.DeleteFunc(bundle.Rules(project), func(rule models.Rule) bool { return project.SwitchedOff(rule.ID) || rule.BuiltIn().FromBaseline })
	return ImportChoices{Rules: rules, Accounts: slices.Sorted(maps.Keys(project.Accounts))}, err
}
