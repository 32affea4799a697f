package filing

import (
	"context"

	"referee/models"
	"referee/referee/ticket"
)

// mostReported bounds the findings of each state that a report reads.
const mostReported = 200

// Report says in Markdown what is new at a base URL, what was already there and what could not be judged.
func (s *Service) Report(ctx context.Context, slug, baseURL string) (string, error) {
	project, site, err := s.Projects.Site(ctx, slug, baseURL)
	if err != nil {
		return "", err
	}
	report := ticket.Report{BaseURL: project.Project.At(site).BaseURL}
	query := models.FindingQuery{Project: slug, Limit: mostReported}
	if query.BaseURL = site.BaseURL; site.IsDefault() {
		query.Environment = models.DefaultEnvironment
	}
	for _, query.State = range []models.State{models.StateFiled, models.StateQueued, models.StateSuspect, models.StatePending, models.StateRejected} {
		page, err := s.Store.Findings(ctx, query)
		if err != nil {
			return "", err
		}
		report.Partial = report.Partial || page.Next != ""
		for _, finding := range page.Items {
			report.AddFinding(finding.Linked(s.PublicURL))
		}
	}
	return report.Markdown(), nil
}
