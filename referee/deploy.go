package referee

import (
	"context"
	"fmt"
	"strings"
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
	if err := scanAfterDeploy(ctx, tx, deployed.Project); err != nil {
		return err
	}
	deployed.Checking, err = checkLiveFindings(ctx, tx, deployed.Project, models.TriggerDeploy)
	return err
}
