package store

import (
	"context"
	"fmt"

	"referee/models"
)

// Count adds to a counter. It passes over a row that another transaction holds, and so never waits.
func (s *Store) Count(ctx context.Context, project string, metric models.Metric, label string, more int) error {
	err := s.db.WithContext(ctx).Exec(`WITH added AS (
			UPDATE counters SET value = value + $4 WHERE id = (
				SELECT id FROM counters WHERE (project, metric, label) = ($1, $2, $3) LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id)
		INSERT INTO counters (project, metric, label, value) SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT FROM added)`,
		project, string(metric), label, more).Error
	if err != nil {
		return fmt.Errorf("counting %s: %w", metric, err)
	}
	return nil
}

// Measurements returns the metrics of every project, as of one moment. Most values that are zero are left out.
func (s *Store) Measurements(ctx context.Context) ([]models.Measurement, error) {
	var measurements []models.Measurement
	err := s.db.WithContext(ctx).Raw(`WITH open AS (
			SELECT (SELECT project FROM findings WHERE id = finding_id) AS project, requested_at,
				CASE WHEN EXISTS (SELECT FROM turns WHERE line = encode(sha256(convert_to(format(?, runs.id, failures), 'UTF8')), 'hex') AND turns.held_until > ?)
					THEN 'running' ELSE 'waiting' END AS status
			FROM runs WHERE finished_at IS NULL)
		SELECT project, metric, label, sum(value)::float8 AS value FROM counters GROUP BY 1, 2, 3
		UNION ALL SELECT project, ?, status, count(*) FROM open GROUP BY project, status
		UNION ALL SELECT project, ?, '', greatest(extract(epoch FROM ?::timestamptz - min(requested_at)), 0) FROM open GROUP BY project
		UNION ALL SELECT project, ?, state, sum(count) FROM finding_counts GROUP BY project, state
		UNION ALL SELECT project, ?, '', 1 FROM outages
		UNION ALL SELECT project, ?, '', 1 FROM jira_contacts c JOIN projects p ON (p.slug, p.version) = (c.project, c.version) WHERE problem <> ''`,
		runLease, s.databaseTime(0), models.MetricQueueDepth, models.MetricQueueAge, s.Now(), models.MetricFindings, models.MetricSiteDown, models.MetricJiraFailing).
		Scan(&measurements).Error
	if err != nil {
		return nil, fmt.Errorf("reading the metrics: %w", err)
	}
	return measurements, nil
}
