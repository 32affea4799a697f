package triage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"referee/models"
	"referee/referee/internal/lifecycle"
)

const maxVersion = 200

// Deploy records that one of a project's sites has changed, and has its live findings checked again. The version may be
// empty, and so may the base URL of the default environment.
func (s *Service) Deploy(ctx context.Context, project, baseURL, version, actor string) (models.Deployed, error) {
	version = strings.TrimSpace(version)
	if utf8.RuneCountInString(version) > maxVersion || strings.ContainsFunc(version, unicode.IsControl) {
		return models.Deployed{}, invalid("the deploy was not recorded", "version", fmt.Sprintf("must be one line of at most %d characters, such as a tag or a commit", maxVersion))
	}
	var deployed models.Deployed
	err := s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		settings, err := tx.Project(ctx, project)
		if err != nil {
			return err
		}
		if err := settings.RefuseIfArchived(); err != nil {
			return err
		}
		site, err := settings.Project.FindSite(baseURL)
		if err != nil {
			return err
		}
		if deployed.Deploy, err = tx.At(site).AddDeploy(ctx, project, version, actor); err != nil {
			return err
		}
		if settings.Project.Scan.OnDeploy {
			if _, err := tx.At(site).AddScan(ctx, project, models.ScanOnDeploy, ""); err != nil {
				return err
			}
		}
		deployed.Checking, err = tx.CheckLiveFindings(ctx, project, site, models.TriggerDeploy)
		return err
	})
	if err != nil {
		return models.Deployed{}, err
	}
	return deployed, nil
}

// CheckOnSchedule checks the live findings of each project whose time has come, in its default environment.
func (s *Service) CheckOnSchedule(ctx context.Context) error {
	all, err := s.Store.ProjectsInUse(ctx)
	for _, project := range all {
		every := time.Duration(project.Project.Recheck.EveryHours) * time.Hour
		if every == 0 {
			continue
		}
		err = errors.Join(err, s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
			due, err := tx.TakeScheduledCheck(ctx, project.Slug, every)
			if due {
				_, err = tx.CheckLiveFindings(ctx, project.Slug, models.Site{}, models.TriggerSchedule)
			}
			return err
		}))
	}
	return err
}
