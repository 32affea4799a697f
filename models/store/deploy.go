package store

import (
	"context"
	"database/sql"
	"fmt"

	"referee/models"
)

// AddDeploy records a deploy, which is from then on the site's latest.
func (s *Store) AddDeploy(ctx context.Context, project, version, actor string) (models.Deploy, error) {
	// One at a time, so that the order of the IDs is that of the commits.
	if err := s.lockName(ctx, "deploy", project); err != nil {
		return models.Deploy{}, err
	}
	deploy := models.Deploy{Project: project, Environment: s.site.Name(), BaseURL: s.site.BaseURL, Version: plain(version), By: plain(actor), At: s.Now()}
	err := s.db.WithContext(ctx).Raw("INSERT INTO deploys (project, environment, base_url, version, actor, at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
		deploy.Project, deploy.Environment, deploy.BaseURL, deploy.Version, deploy.By, deploy.At).Scan(&deploy.ID).Error
	if err != nil {
		return models.Deploy{}, fmt.Errorf("recording a deploy: %w", err)
	}
	return deploy, nil
}

// LatestDeploy returns the deploy that is live, or the zero Deploy if none has been reported.
func (s *Store) LatestDeploy(ctx context.Context, project string) (models.Deploy, error) {
	deploys, err := s.Deploys(ctx, project, 1)
	if len(deploys) == 0 {
		return models.Deploy{}, err
	}
	return deploys[0], nil
}

// Deploys returns the site's latest deploys, newest first.
func (s *Store) Deploys(ctx context.Context, project string, limit int) ([]models.Deploy, error) {
	var deploys []models.Deploy
	err := s.db.WithContext(ctx).Raw(`SELECT *, actor AS "by" FROM deploys WHERE project = ? AND base_url = ? ORDER BY id DESC LIMIT ?`,
		plain(project), s.site.BaseURL, limit).Scan(&deploys).Error
	if err != nil {
		return nil, fmt.Errorf("reading the deploys: %w", err)
	}
	for i := range deploys {
		deploys[i].At = deploys[i].At.UTC()
	}
	return deploys, nil
}

// stampDeploy notes on a run which deploy is live now.
func (s *Store) stampDeploy(ctx context.Context, run *runRow) error {
	err := s.db.WithContext(ctx).Raw(`UPDATE runs SET deploy_id = live.id, deploy = live.version
		FROM (SELECT id, version FROM deploys WHERE (project, base_url) = (SELECT project, base_url FROM findings WHERE id = ?) ORDER BY id DESC LIMIT 1) live
		WHERE runs.id = ? RETURNING runs.*`, run.FindingID, run.ID).Scan(run).Error
	if err != nil {
		return fmt.Errorf("noting the deploy of run %d: %w", run.ID, err)
	}
	return nil
}

// LiveBatch is a stretch of a site's live findings, with the runs that were opened for it.
type LiveBatch struct {
	Runs []models.FindingRun
	// Next is where the following stretch begins, or 0 after the last.
	Next int64
}

// A fixed finding is checked each time for a week. Then it waits a quarter of the time since, and at most 30 days.
const fixedIsDue = `NOT EXISTS (SELECT FROM runs WHERE finding_id = f.id AND requested_at > CAST(@now AS timestamptz) - least((@now - f.fixed_at - interval '7 days') / 4, interval '30 days'))`

// AddRunsOfLiveBatch opens a run of each of the site's next live findings, newest first from an ID down, that is due
// and has no open one. A suspect that waits for another look gets only one, after the next deploy. Call it in a transaction.
func (s *Store) AddRunsOfLiveBatch(ctx context.Context, project string, trigger models.Trigger, from int64, size int) (batch LiveBatch, err error) {
	if err := s.LockGates(ctx, project); err != nil {
		return batch, err
	}
	deploy, err := s.LatestDeploy(ctx, project)
	if err != nil {
		return batch, err
	}
	db := s.db.WithContext(ctx)
	var ids []int64
	err = db.Raw("SELECT id FROM findings WHERE project = ? AND base_url = ? AND "+isLive+" AND id <= ? ORDER BY id DESC LIMIT ?",
		project, s.site.BaseURL, from, size+1).Scan(&ids).Error
	if err != nil {
		return batch, fmt.Errorf("listing live findings: %w", err)
	}
	if len(ids) > size {
		ids, batch.Next = ids[:size], ids[size]
	}
	var rows []runRow
	err = db.Raw(`WITH due AS (
			SELECT id FROM findings f WHERE id IN @ids AND `+isLive+` AND oracle <> 'review'
				AND (state <> 'suspect' OR reason <> 'another_look' OR @deployed AND NOT EXISTS (SELECT FROM runs WHERE finding_id = f.id AND trigger = 'deploy'))
				AND (state <> 'fixed' OR f.fixed_at > CAST(@now AS timestamptz) - interval '7 days' OR `+fixedIsDue+`)
				AND NOT (@deployed AND EXISTS (SELECT FROM runs WHERE finding_id = f.id AND deploy_id = @deploy AND trigger = 'deploy'))
			ORDER BY id FOR NO KEY UPDATE)
		INSERT INTO runs (finding_id, trigger, deploy_id, deploy, requested_at) SELECT id, @trigger, @deploy, @version, @now FROM due
		ON CONFLICT (finding_id) WHERE finished_at IS NULL DO NOTHING RETURNING *`,
		sql.Named("ids", ids), sql.Named("deployed", trigger == models.TriggerDeploy), sql.Named("trigger", trigger),
		sql.Named("deploy", deploy.ID), sql.Named("version", deploy.Version), sql.Named("now", s.Now())).Scan(&rows).Error
	if err != nil {
		return batch, fmt.Errorf("opening the runs of live findings: %w", err)
	}
	batch.Runs = modelsOf(rows)
	return batch, s.announce(ctx, Interest{Project: project})
}

// isLive is spelled as in the index findings_live, which serves it.
const isLive = "state IN ('suspect', 'queued', 'filed', 'fixed')"

// CountLive counts the site's live findings. It reads only those of previews, which expire.
func (s *Store) CountLive(ctx context.Context, project string) (int, error) {
	db := s.db.WithContext(ctx)
	if !s.site.IsDefault() {
		return scanOne[int](db.Raw("SELECT count(*) FROM findings WHERE project = ? AND base_url = ? AND "+isLive, project, s.site.BaseURL), "count of findings")
	}
	return scanOne[int](db.Raw(`SELECT coalesce(sum(count), 0) - (SELECT count(*) FROM findings WHERE project = ? AND base_url <> '' AND `+isLive+`)
		FROM finding_counts WHERE project = ? AND `+isLive, project, project), "count of findings")
}
