package referee

import (
	"context"
	"errors"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
)

const schedulePulse = time.Minute

// checkAgain starts a run of a locked finding, unless it has been merged, is about code, or has one open. The caller saves the finding.
func checkAgain(ctx context.Context, tx *store.Store, finding *models.Finding, trigger models.Trigger) error {
	if finding.Replaying || finding.DuplicateOf != nil || finding.Code != nil {
		return nil
	}
	_, err := startRun(ctx, tx, finding, trigger)
	return err
}

// checkLiveFindings starts a run of each live finding that has no open one, and returns their number.
func checkLiveFindings(ctx context.Context, tx *store.Store, project string, trigger models.Trigger) (int, error) {
	runs, err := tx.AddRunsOfLiveFindings(ctx, project, trigger)
	if err != nil {
		return 0, err
	}
	return len(runs), enqueueTries(ctx, tx, project, runs)
}

// catchUpWithDeploy starts another run if a deploy came during the one that has just ended, and so passed it over.
func catchUpWithDeploy(ctx context.Context, tx *store.Store, finding *models.Finding, ended models.FindingRun) error {
	if !slices.Contains(models.LiveStates(), finding.Standing()) {
		return nil
	}
	live, err := tx.LatestDeploy(ctx, finding.Project)
	if err != nil || live.ID == ended.DeployID {
		return err
	}
	return checkAgain(ctx, tx, finding, models.TriggerDeploy)
}

// checkOnSchedule checks the live findings of each project whose time has come.
func (s *Service) checkOnSchedule(ctx context.Context) error {
	projects, err := s.store.Projects(ctx)
	for _, project := range projects {
		if project.Project.Recheck.EveryHours == 0 {
			continue
		}
		err = errors.Join(err, s.store.InTx(ctx, func(tx *store.Store) error {
			due, err := tx.TakeScheduledCheck(ctx, project.Slug, time.Duration(project.Project.Recheck.EveryHours)*time.Hour)
			if due {
				_, err = checkLiveFindings(ctx, tx, project.Slug, models.TriggerSchedule)
			}
			return err
		}))
	}
	return err
}

// giveUpRecheck ends a run of a judged finding that the project no longer lets anyone replay. Trying again would not help.
func giveUpRecheck(ctx context.Context, tx *store.Store, finding *models.Finding, run models.FindingRun, obstacle error) error {
	run.FinishedAt = new(tx.Now())
	if err := tx.SaveRun(ctx, run); err != nil {
		return err
	}
	finding.Replaying = false
	finding.Recheck = &models.Recheck{Result: models.RecheckUnverified, Detail: "Could not verify: " + obstacle.Error() + ".", At: *run.FinishedAt}
	return tx.SaveFinding(ctx, finding, eventOf(run, finding.Recheck))
}
