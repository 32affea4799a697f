package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

type filingRow struct {
	FindingID     int64
	Wakes         int
	HeldUntil     time.Time
	Site, IssueID string
	UnsureSince   time.Time
	Progress      document[models.FilingProgress]
}

func (r filingRow) model() models.Filing {
	return models.Filing{
		FindingID: r.FindingID, Wakes: r.Wakes, HeldUntil: r.HeldUntil, Site: r.Site, IssueID: r.IssueID,
		UnsureSince: r.UnsureSince, FilingProgress: r.Progress.value,
	}
}

// Filing returns the filing of a finding's ticket.
func (s *Store) Filing(ctx context.Context, finding int64) (models.Filing, error) {
	var rows []filingRow
	if err := s.db.WithContext(ctx).Raw("SELECT * FROM filings WHERE finding_id = ?", finding).Scan(&rows).Error; err != nil {
		return models.Filing{}, fmt.Errorf("reading the filing of finding %d: %w", finding, err)
	}
	if len(rows) == 0 {
		return models.Filing{}, models.Errorf(models.ErrNotFound, "finding %d has no ticket", finding)
	}
	return rows[0].model(), nil
}

// DueFilings returns the findings of a project whose tickets have work to do, the longest due first.
func (s *Store) DueFilings(ctx context.Context, project string, limit int) ([]int64, error) {
	var ids []int64
	err := s.db.WithContext(ctx).Raw("SELECT finding_id FROM filings WHERE project = ? AND due_at <= ? ORDER BY due_at LIMIT ?", project, s.Now(), limit).
		Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("listing the tickets that are due: %w", err)
	}
	return ids, nil
}

// SaveFiling stores a filing together with its locked finding's ticket, and tells the watchers.
func (s *Store) SaveFiling(ctx context.Context, finding *models.Finding, filing models.Filing) error {
	db, t := s.db.WithContext(ctx), finding.Ticket
	err := db.Exec("UPDATE filings SET site = ?, issue_id = ?, unsure_since = ?, progress = ? WHERE finding_id = ?",
		plain(filing.Site), plain(filing.IssueID), nullTime(filing.UnsureSince), document[models.FilingProgress]{filing.FilingProgress}, finding.ID).Error
	if err == nil {
		err = db.Exec("UPDATE tickets SET key = ?, url = ?, delivery = ?, status = ?, closed = ?, resolution = ?, waiting = ? WHERE finding_id = ?",
			brief(t.Key), plain(t.URL), t.Delivery, brief(t.Status), t.Closed, brief(t.Resolution), plain(t.Waiting), finding.ID).Error
	}
	if err != nil {
		return fmt.Errorf("storing the filing of finding %d: %w", finding.ID, err)
	}
	return s.announce(ctx, Interest{Project: finding.Project, Finding: finding.ID})
}

// ScheduleFiling says when a filing is due next, which the zero time makes never. One that has been woken since it
// was read stays due.
func (s *Store) ScheduleFiling(ctx context.Context, filing models.Filing, due time.Time) error {
	err := s.db.WithContext(ctx).Exec("UPDATE filings SET due_at = ? WHERE finding_id = ? AND wakes = ?", nullTime(due), filing.FindingID, filing.Wakes).Error
	if err != nil {
		return fmt.Errorf("scheduling the ticket of finding %d: %w", filing.FindingID, err)
	}
	return nil
}

// MarkNoteSent records that Jira has a comment.
func (s *Store) MarkNoteSent(ctx context.Context, note int64) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE ticket_notes SET sent_at = ? WHERE id = ?", s.Now(), note).Error; err != nil {
		return fmt.Errorf("recording a comment as sent: %w", err)
	}
	return nil
}

// WakeIssue has the tickets that are one issue of a project's Jira read again.
func (s *Store) WakeIssue(ctx context.Context, project, issueID string) error {
	return s.wakeWhere(ctx, project, "f.issue_id <> '' AND f.issue_id = ?", plain(issueID))
}

// WakeIssueUnlike is WakeIssue for those that do not have this status and resolution yet.
func (s *Store) WakeIssueUnlike(ctx context.Context, project, issueID, status, resolution string) error {
	return s.wakeWhere(ctx, project, "f.issue_id <> '' AND f.issue_id = ? AND (t.status <> ? OR t.closed AND t.resolution <> ?)",
		plain(issueID), brief(status), brief(resolution))
}

// WakeWaitingTickets has the tickets of a project whose last try failed tried again.
func (s *Store) WakeWaitingTickets(ctx context.Context, project string) error {
	return s.wakeWhere(ctx, project, "t.waiting <> ''")
}

func (s *Store) wakeWhere(ctx context.Context, project, condition string, args ...any) error {
	err := s.db.WithContext(ctx).Exec(`UPDATE filings f SET due_at = least(due_at, ?), wakes = wakes + 1
		FROM tickets t WHERE t.finding_id = f.finding_id AND f.project = ? AND `+condition, append([]any{s.Now(), project}, args...)...).Error
	if err != nil {
		return fmt.Errorf("scheduling tickets: %w", err)
	}
	return nil
}
