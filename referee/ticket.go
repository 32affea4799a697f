package referee

import (
	"context"

	"referee/models"
	"referee/referee/ticket"
)

// Ticket returns what a finding's ticket says, or would say if the finding were filed now.
func (s *Service) Ticket(ctx context.Context, id int64) (models.TicketContent, error) {
	finding, err := s.store.Finding(ctx, id)
	if err != nil {
		return models.TicketContent{}, err
	}
	project, err := s.store.Project(ctx, finding.Project)
	if err != nil {
		return models.TicketContent{}, err
	}
	content, err := ticket.Compose(finding, project.Project, s.FindingURL(id))
	if err != nil {
		return models.TicketContent{}, err
	}
	diagnosis, err := s.store.Diagnosis(ctx, id)
	if err != nil {
		return models.TicketContent{}, err
	}
	if diagnosis.Result != nil {
		ticket.AddDiagnosis(&content, finding, *diagnosis.Result)
	}
	// A condition that has no translation costs the ticket only its test.
	if test, err := playwrightTest(finding, project.Project); err == nil && finding.Code == nil {
		content.Files = append(content.Files, test)
	}
	return content, nil
}

// TicketMarkdown is Ticket as Markdown, to be pasted into any tracker.
func (s *Service) TicketMarkdown(ctx context.Context, id int64) (string, error) {
	content, err := s.Ticket(ctx, id)
	if err != nil {
		return "", err
	}
	return ticket.Markdown(content), nil
}
