package store

import (
	"context"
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

// AddRunsOfLiveFindings opens a run of each live finding of the site that has no open one. A suspect that
// waits for another look gets only one, after the next deploy. Call it in a transaction.
func (s *Store) AddRunsOfLiveFindings(ctx context.Context, project string, trigger models.Trigger) ([]models.FindingRun, error) {
	if err := s.LockGates(ctx, project); err != nil {
		return nil, err
	}
	deploy, err := s.LatestDeploy(ctx, project)
	if err != nil {
		return nil, err
	}
	var rows []runRow
	err = s.db.WithContext(ctx).Raw(`WITH live AS (
			SELECT id FROM findings f WHERE project = ? AND base_url = ? AND state IN ? AND oracle <> 'review' AND (state <> 'suspect' OR reason <> 'another_look'
				OR ? AND NOT EXISTS (SELECT FROM runs WHERE finding_id = f.id AND trigger = 'deploy'))
			ORDER BY id FOR NO KEY UPDATE)
		INSERT INTO runs (finding_id, trigger, deploy_id, deploy, requested_at) SELECT id, ?, ?, ?, ? FROM live
		ON CONFLICT (finding_id) WHERE finished_at IS NULL DO NOTHING RETURNING *`,
		project, s.site.BaseURL, models.LiveStates(), trigger == models.TriggerDeploy, trigger, deploy.ID, deploy.Version, s.Now()).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("opening the runs of live findings: %w", err)
	}
	return modelsOf(rows), s.announce(ctx, Interest{Project: project})
}
