package store

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"referee/models"
)

const (
	joinDecision    = "LEFT JOIN decisions d ON d.finding_id = f.id AND d.undone_at IS NULL"
	joinTicket      = "LEFT JOIN tickets t ON t.finding_id = f.id"
	selectReplaying = "EXISTS (SELECT FROM runs r WHERE r.finding_id = f.id AND r.finished_at IS NULL) AS replaying"
	// Earlier releases store no origin, and give that name to resolutions alone.
	decisionOrigin = "coalesce(d.origin, CASE d.decided_by WHEN 'Jira' THEN 'tracker' END)"
)

// wholeFinding is a finding with what the other tables hold on it, read in one statement so that all of it agrees.
type wholeFinding struct {
	Columns findingColumns `gorm:"embedded"`
	Urgency int
	// Address is the base URL, also in the default environment.
	Address      string
	Replaying    bool
	Contradicted bool
	AllSources   document[[]string]
	Decision     document[*models.Decision]
	Ticket       document[*models.Ticket]
}

func (s *Store) wholeFindings(ctx context.Context) *gorm.DB {
	return s.db.WithContext(ctx).Table("findings f").Joins(joinDecision).Joins(joinTicket).Select(`f.*, ` + selectReplaying + `, ` + selectContradicted + `,
		coalesce(nullif(f.base_url, ''), (SELECT base_url FROM projects WHERE slug = f.project)) AS address,
		to_json(f.sources) AS all_sources,
		CASE WHEN d.id IS NOT NULL THEN json_build_object('decision', d.choice, 'note', d.note, 'cause', d.cause,
			'by', d.decided_by, 'user_id', d.user_id, 'origin', ` + decisionOrigin + `, 'at', d.decided_at, 'counts_for_rule', d.counts_for_rule) END AS decision,
		to_json(t) AS ticket`)
}

func (w wholeFinding) model() models.Finding {
	row := w.Columns
	finding := models.Finding{
		ID: row.ID, Project: row.Project, State: row.State, Verdict: row.Verdict.value, Check: row.BoundCheck.value,
		Environment: row.Environment, BaseURL: w.Address,
		SpotCheck: row.SpotCheck, SpotTurn: row.SpotTurn, KeptApart: row.KeptApart, Contradicted: w.Contradicted,
		Replaying: w.Replaying, EverReproduced: row.EverReproduced, Regressed: row.Regressed, Sources: w.AllSources.value,
		Decision: w.Decision.value, Ticket: w.Ticket.value, DuplicateOf: row.DuplicateOf, CreatedAt: row.CreatedAt.UTC(),
		Sightings: row.Sightings.value, Recheck: row.Recheck.value, Bug: row.Bug.value,
	}
	if row.FixedAt != nil {
		finding.FixedAt = row.FixedAt.UTC()
	}
	if row.JudgedAt != nil {
		finding.JudgedAt = row.JudgedAt.UTC()
	}
	if finding.Decision != nil {
		finding.Decision.At = finding.Decision.At.UTC()
	}
	if ticket := finding.Ticket; ticket != nil {
		ticket.FiledAt = ticket.FiledAt.UTC()
		if ticket.Delivery == models.IssueNotSent && ticket.Status != models.TicketNotSent {
			ticket.Delivery = models.IssueSending // A process of an earlier release writes only the status.
		}
	}
	return finding
}

// Finding returns one finding.
func (s *Store) Finding(ctx context.Context, id int64) (models.Finding, error) {
	var rows []wholeFinding
	if err := s.wholeFindings(ctx).Where("f.id = ?", id).Scan(&rows).Error; err != nil {
		return models.Finding{}, fmt.Errorf("reading finding %d: %w", id, err)
	}
	if len(rows) == 0 {
		return models.Finding{}, noFinding(id)
	}
	return rows[0].model(), nil
}

// ProjectOfFinding returns the slug of a finding's project, and reads nothing else.
func (s *Store) ProjectOfFinding(ctx context.Context, id int64) (string, error) {
	var slug string
	if err := s.db.WithContext(ctx).Raw("SELECT project FROM findings WHERE id = ?", id).Scan(&slug).Error; err != nil {
		return "", fmt.Errorf("reading finding %d: %w", id, err)
	}
	if slug == "" {
		return "", noFinding(id)
	}
	return slug, nil
}

func noFinding(id int64) error {
	return models.Errorf(models.ErrNotFound, "there is no finding %d", id)
}
