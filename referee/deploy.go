package referee

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"referee/models"
	"referee/models/store"
)

const maxVersion = 200

// Deploy records that a project's site has changed, and has its live findings checked again. The version may be empty.
func (s *Service) Deploy(ctx context.Context, project, version, actor string) (models.Deployed, error) {
	version = strings.TrimSpace(version)
	if utf8.RuneCountInString(version) > maxVersion || strings.ContainsFunc(version, unicode.IsControl) {
		return models.Deployed{}, &models.Error{Kind: models.ErrInvalid, Message: "the deploy was not recorded", Faults: []models.Fault{
			{Field: "version", Message: fmt.Sprintf("must be one line of at most %d characters, such as a tag or a commit", maxVersion)},
		}}
	}
	var deployed models.Deployed
	err := s.store.InTx(ctx, func(tx *store.Store) (err error) {
		if _, err = tx.Project(ctx, project); err != nil {
			return err
		}
		if deployed.Deploy, err = tx.AddDeploy(ctx, project, version, actor); err != nil {
			return err
		}
		return afterDeploy(ctx, tx, &deployed)
	})
	if err != nil {
		return models.Deployed{}, err
	}
	return deployed, nil
}

// afterDeploy is everything that a deploy sets off, in the deploy's transaction.
func afterDeploy(ctx context.Context, tx *store.Store, deployed *models.Deployed) (err error) {
	deployed.Checking, err = checkLiveFindings(ctx, tx, deployed.Project, models.TriggerDeploy)
	return err
}

// checkLiveFindings starts a run of each live finding that has no open one, and returns their number.
func checkLiveFindings(ctx context.Context, tx *store.Store, project string, trigger models.Trigger) (int, error) {
	runs, err := tx.AddRunsOfLiveFindings(ctx, project, trigger)
	if err != nil {
		return 0, err
	}
	for _, run := range runs {
		if err := enqueueTry(ctx, tx, run, time.Time{}); err != nil {
			return 0, err
		}
	}
	return len(runs), nil
}

// checkAgain starts a run of a locked finding, unless it has been merged or one is open. The caller saves the finding.
func checkAgain(ctx context.Context, tx *store.Store, finding *models.Finding, trigger models.Trigger) error {
	if finding.Replaying || finding.DuplicateOf != nil {
		return nil
	}
	_, err := startRun(ctx, tx, finding, trigger)
	return err
}
