package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gorm.io/gorm"

	"referee/models"
)

type alertRow struct {
	ID             int64
	Project        string
	Rule           string
	Surface        string
	Summary        string
	Details        document[[]string]
	Findings       document[[]int64] `gorm:"->"`
	RaisedAt       time.Time
	RemindAt       *time.Time
	AcknowledgedBy string
	AcknowledgedAt *time.Time
}

func (r alertRow) model() models.Alert {
	return models.Alert{
		ID: r.ID, Project: r.Project, Rule: r.Rule, Surface: r.Surface, Summary: r.Summary, Details: r.Details.value,
		Findings: r.Findings.value, RaisedAt: r.RaisedAt.UTC(), AcknowledgedBy: r.AcknowledgedBy, AcknowledgedAt: inUTC(r.AcknowledgedAt),
	}
}

func inUTC(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.UTC())
}

func (s *Store) alerts(ctx context.Context) *gorm.DB {
	return s.db.WithContext(ctx).Table("alerts").
		Select("*, (SELECT json_agg(finding_id ORDER BY at, finding_id) FROM alert_findings WHERE alert_id = alerts.id) AS findings")
}

// stillMatters is true of an alert with a finding that has not been dismissed, fixed or rejected since.
const stillMatters = `EXISTS (SELECT FROM alert_findings a JOIN findings f ON f.id = a.finding_id
	JOIN findings lead ON lead.id = coalesce(f.duplicate_of, f.id)
	WHERE a.alert_id = alerts.id AND NOT a.fixed AND lead.state NOT IN ('dismissed', 'rejected'))`

// HasAlerted reports whether a finding has become part of an alert since it was last fixed.
func (s *Store) HasAlerted(ctx context.Context, finding int64) (alerted bool, err error) {
	if err := s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM alert_findings WHERE finding_id = ? AND NOT fixed)", finding).Scan(&alerted).Error; err != nil {
		return false, fmt.Errorf("looking for the alert of finding %d: %w", finding, err)
	}
	return alerted, nil
}

// EndAlerts notes that a locked finding is fixed, with those that have joined it, so that its return raises a new alert.
func (s *Store) EndAlerts(ctx context.Context, finding int64) error {
	err := s.db.WithContext(ctx).Exec("UPDATE alert_findings SET fixed = true FROM findings f WHERE f.id = ? AND "+inGroup, finding).Error
	if err != nil {
		return fmt.Errorf("ending the alerts of finding %d: %w", finding, err)
	}
	return nil
}

// RaiseAlert puts a locked finding in an alert of the same rule and surface that was raised within the window, and
// still matters. An acknowledged one takes in only what it describes, and then needs acknowledging again. If there is
// none it stores this one, and reports true.
func (s *Store) RaiseAlert(ctx context.Context, alert models.Alert, finding int64, window, remindAfter time.Duration) (id int64, raised bool, err error) {
	row := alertRow{
		Project: alert.Project, Rule: brief(alert.Rule), Surface: brief(alert.Surface), Summary: plain(alert.Summary),
		Details: document[[]string]{alert.Details}, RaisedAt: s.Now(), RemindAt: new(s.Now().Add(remindAfter)),
	}
	if err := s.lockName(ctx, "alert", row.Project, row.Rule, row.Surface); err != nil {
		return 0, false, err
	}
	db := s.db.WithContext(ctx)
	var recent []alertRow
	err = s.alerts(ctx).Where("project = ? AND rule = ? AND surface = ? AND raised_at > ? AND "+stillMatters, row.Project, row.Rule, row.Surface, s.Now().Add(-window)).
		Order("id DESC").Scan(&recent).Error
	if err != nil {
		return 0, false, fmt.Errorf("reading the recent alerts: %w", err)
	}
	joined := slices.IndexFunc(modelsOf(recent), func(earlier models.Alert) bool {
		return !slices.Contains(earlier.Findings, finding) && (earlier.AcknowledgedAt == nil || earlier.Describes(row.model()))
	})
	if raised = joined < 0; raised {
		err = db.Table("alerts").Create(&row).Error
	} else {
		row.ID = recent[joined].ID
		err = db.Exec("UPDATE alerts SET acknowledged_by = '', acknowledged_at = NULL WHERE id = ?", row.ID).Error
	}
	if err != nil {
		return 0, false, fmt.Errorf("storing the alert of finding %d: %w", finding, err)
	}
	if err := db.Exec("INSERT INTO alert_findings (finding_id, alert_id, at) VALUES (?, ?, ?)", finding, row.ID, s.Now()).Error; err != nil {
		return 0, false, fmt.Errorf("adding finding %d to its alert: %w", finding, err)
	}
	return row.ID, raised, nil
}

// AcknowledgeAlert notes who has seen an alert, unless someone already has.
func (s *Store) AcknowledgeAlert(ctx context.Context, project string, id int64, actor string) error {
	err := s.db.WithContext(ctx).Exec("UPDATE alerts SET acknowledged_by = ?, acknowledged_at = ? WHERE project = ? AND id = ? AND acknowledged_at IS NULL",
		plain(actor), s.Now(), plain(project), id).Error
	if err != nil {
		return fmt.Errorf("acknowledging alert %d: %w", id, err)
	}
	return s.announce(ctx, Interest{Project: project})
}

// TakeDueReminders returns, once each, the alerts that are due a reminder: nobody has acknowledged them, and not all
// of their findings have gone away. Call it in a transaction.
func (s *Store) TakeDueReminders(ctx context.Context) ([]models.Alert, error) {
	var rows []alertRow
	err := s.db.WithContext(ctx).Raw(`WITH due AS (UPDATE alerts SET remind_at = NULL WHERE remind_at <= ? AND acknowledged_at IS NULL RETURNING *)
		SELECT * FROM due alerts WHERE `+stillMatters, s.Now()).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("looking for alerts to remind of: %w", err)
	}
	return modelsOf(rows), nil
}

// Alert returns one alert of a project, with its deliveries.
func (s *Store) Alert(ctx context.Context, project string, id int64) (models.Alert, error) {
	alerts, err := s.withDeliveries(ctx, s.alerts(ctx).Where("project = ? AND id = ?", plain(project), id))
	if err != nil {
		return models.Alert{}, err
	}
	if len(alerts) == 0 {
		return models.Alert{}, models.Errorf(models.ErrNotFound, "project %.64q has no alert %d", project, id)
	}
	return alerts[0], nil
}

// Alerts returns a page of alerts, with their deliveries.
func (s *Store) Alerts(ctx context.Context, query models.AlertQuery) (page models.Page[models.Alert], err error) {
	size := min(cmp.Or(query.Limit, defaultPageSize), maxPageSize)
	db := s.alerts(ctx).Where("project = ?", plain(query.Project)).Order("id DESC").Limit(size + 1)
	if query.Open {
		db = db.Where("acknowledged_at IS NULL AND " + stillMatters)
	}
	if query.Cursor != "" {
		after, err := strconv.ParseInt(query.Cursor, 10, 64)
		if err != nil {
			return page, &models.Error{Kind: models.ErrInvalid, Message: "these alerts cannot be listed", Faults: []models.Fault{
				{Field: "cursor", Message: "pass the `next` of the page before, unchanged"},
			}}
		}
		db = db.Where("id < ?", after)
	}
	if page.Items, err = s.withDeliveries(ctx, db); len(page.Items) > size {
		page.Items, page.Next = page.Items[:size], strconv.FormatInt(page.Items[size-1].ID, 10)
	}
	return page, err
}

func (s *Store) withDeliveries(ctx context.Context, query *gorm.DB) ([]models.Alert, error) {
	var rows []alertRow
	if err := query.Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("reading alerts: %w", err)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	deliveries, err := s.scanDeliveries(ctx, "SELECT * FROM deliveries WHERE alert_id IN ? ORDER BY id", ids)
	if err != nil {
		return nil, err
	}
	byAlert := map[int64][]models.Delivery{}
	for _, delivery := range deliveries {
		byAlert[*delivery.AlertID] = append(byAlert[*delivery.AlertID], delivery)
	}
	alerts := modelsOf(rows)
	for i := range alerts {
		alerts[i].Deliveries = append([]models.Delivery{}, byAlert[alerts[i].ID]...)
	}
	return alerts, nil
}
