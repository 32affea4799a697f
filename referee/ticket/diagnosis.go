package ticket

import (
	"fmt"
	"strings"

	"referee/models"
)

// AddDiagnosis puts the shortest steps, and what the failure depends on, in a finding's ticket.
func AddDiagnosis(content *models.TicketContent, finding models.Finding, diagnosis models.Diagnosis) {
	for _, step := range diagnosis.ShortestOf(finding.Check.Bundle.Steps) {
		content.Shortest, content.ShortestNote = append(content.Shortest, step.String()), diagnosis.Note
	}
	for _, control := range diagnosis.Controls {
		content.DependsOn = append(content.DependsOn, models.TicketFact{Label: control.Varied, Text: shorten(control.Text, maxValue)})
	}
}

// DiagnosisNote is a diagnosis as a comment on a ticket that was written without it. It is empty if there is no news.
func DiagnosisNote(finding models.Finding, diagnosis models.Diagnosis) string {
	var content models.TicketContent
	AddDiagnosis(&content, finding, diagnosis)
	var note strings.Builder
	note.WriteString(content.ShortestNote + "\n")
	for i, step := range content.Shortest {
		fmt.Fprintf(&note, "%d. %s\n", i+1, oneLine(step))
	}
	for _, fact := range content.DependsOn {
		fmt.Fprintf(&note, "%s: %s\n", fact.Label, oneLine(fact.Text))
	}
	return strings.TrimSpace(note.String())
}
