package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"referee/models"
)

// samplesListed bounds the list of a project's samples.
const samplesListed = 20

type sampleRow struct {
	ID         int64
	Reason     models.Reason
	Population int
	DrawnBy    string
	DrawnAt    time.Time
	Findings   document[[]models.SampledFinding]
}

func (r sampleRow) model() models.Sample {
	return models.Sample{
		ID: r.ID, Reason: r.Reason, Population: r.Population, DrawnBy: r.DrawnBy, DrawnAt: r.DrawnAt.UTC(), Findings: r.Findings.value,
	}
}

// AddSample draws up to size of a project's rejected findings, each as likely as any other. An empty reason stands
// for all. It returns the sample's ID, or 0 if there is nothing to draw from.
func (s *Store) AddSample(ctx context.Context, project string, reason models.Reason, size int, actor string) (id int64, err error) {
	err = s.db.WithContext(ctx).Raw(`WITH population AS (
			SELECT id, reason FROM findings WHERE project = @project AND state = 'rejected' AND @reason IN (reason, '')
		), sample AS (
			INSERT INTO samples (project, reason, population, drawn_by, drawn_at)
			SELECT @project, @reason, count(*), @actor, @now FROM population HAVING count(*) > 0 RETURNING id
		), drawn AS (
			INSERT INTO sampled_findings (sample_id, position, finding_id, reason)
			SELECT sample.id, row_number() OVER (ORDER BY lot), p.id, p.reason
			FROM sample, (SELECT *, random() AS lot FROM population ORDER BY lot LIMIT @size) p
		) SELECT id FROM sample`,
		sql.Named("project", plain(project)), sql.Named("reason", plain(string(reason))), sql.Named("size", size),
		sql.Named("actor", plain(actor)), sql.Named("now", s.Now())).Scan(&id).Error
	if err != nil {
		return 0, fmt.Errorf("drawing a sample: %w", err)
	}
	return id, nil
}

// Samples returns a project's latest samples, newest first, each with its findings in the order of the draw.
func (s *Store) Samples(ctx context.Context, project string) ([]models.Sample, error) {
	var rows []sampleRow
	err := s.db.WithContext(ctx).Raw(`SELECT s.*, (
			SELECT json_agg(json_build_object('id', f.id, 'title', f.title, 'reason', i.reason, 'decision', d.choice) ORDER BY i.position)
			FROM sampled_findings i JOIN findings f ON f.id = i.finding_id `+joinDecision+` WHERE i.sample_id = s.id
		) AS findings FROM samples s WHERE s.project = ? ORDER BY s.id DESC LIMIT ?`, plain(project), samplesListed).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading samples: %w", err)
	}
	return modelsOf(rows), nil
}
