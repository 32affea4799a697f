package filing

import (
	"context"
	"fmt"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
	"referee/referee/ticket"
)

// Ticket returns what a finding's ticket says, or would say if the finding were filed now.
func (s *Service) Ticket(ctx context.Context, id int64) (models.TicketContent, error) {
	finding, err := s.Triage.Finding(ctx, id)
	if err != nil {
		return models.TicketContent{}, err
	}
	project, err := s.Store.Project(ctx, finding.Project)
	if err != nil {
		return models.TicketContent{}, err
	}
	content, err := ticket.Compose(finding, project.Project, s.PublicURL+models.FindingPath(id))
	if err != nil {
		return models.TicketContent{}, err
	}
	if content.ProjectName != "" {
		content.Project = bundle.WriteProjectWithVariables(ticket.ProjectToReplay(finding, project.Project))
	}
	if shown := finding.Shown(); shown >= 0 {
		timeline, err := s.Artifacts.Timeline(ctx, id, finding.Attempts[shown])
		if err != nil && models.KindOf(err) != models.ErrNotFound {
			return models.TicketContent{}, err
		}
		content.Causes = timeline.Causes(finding.Attempts[shown])
	}
	diagnosis, err := s.Store.Diagnosis(ctx, id)
	if err != nil {
		return models.TicketContent{}, err
	}
	if diagnosis.Result != nil {
		ticket.AddDiagnosis(&content, finding, *diagnosis.Result)
	}
	// A condition that has no translation costs the ticket only its test.
	if test, err := PlaywrightTest(finding, project.Project); err == nil && finding.Code == nil {
		content.Files = append(content.Files, test)
	}
	return content, nil
}

// PlaywrightTest has the original steps, since the verdict rests on those.
func PlaywrightTest(finding models.Finding, project models.Project) (models.TicketFile, error) {
	if finding.Reason == models.ReasonEmpty {
		return models.TicketFile{}, models.Errorf(models.ErrInvalid, "finding %d has too little in it to be a test", finding.ID)
	}
	export := convert.Export{Project: project.At(finding.Check.Site())}
	for _, attempt := range finding.Attempts {
		export.ThirdParties = append(export.ThirdParties, attempt.ThirdParties...)
	}
	test, err := export.Playwright(finding.Check)
	return models.TicketFile{Name: fmt.Sprintf("finding-%d.spec.js", finding.ID), Content: []byte(test)}, err
}
