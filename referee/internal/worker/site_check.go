package worker

import (
	"context"
	"strings"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/judge"
)

// siteCheckJob looks at a project's home page. It is a job, since the process that serves the page may have no browser.
type siteCheckJob struct {
	Project string `json:"project"`
	Account string `json:"account"`
}

func (siteCheckJob) Kind() string { return "check-site" }

// RequestSiteCheck has a project's home page opened, as a visitor or with an account, before any finding that waits.
func (s *Service) RequestSiteCheck(ctx context.Context, slug, account string) error {
	project, err := s.Projects.InUse(ctx, slug)
	if err != nil {
		return err
	}
	if _, err := projects.HomeCheck(project.Project, account); err != nil {
		return err
	}
	return s.Store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.BeginSiteCheck(ctx, slug, account); err != nil {
			return err
		}
		return tx.Enqueue(ctx, siteCheckJob{Project: slug, Account: account}, lifecycle.FirstInLine(slug))
	})
}

func (s *Service) checkSite(ctx context.Context, job siteCheckJob) error {
	var screenshot []byte
	project, err := s.Projects.WithSecrets(ctx, job.Project)
	var run models.Run
	if err == nil {
		run, screenshot, err = s.openHome(ctx, project, job.Account)
	}
	switch {
	case models.KindOf(err) != "":
		run = failedRun("", err.Error())
	case err != nil:
		return err
	}
	if len(run.Attempts) == 0 {
		run = failedRun("", "no attempt was made")
	}
	return s.Store.FinishSiteCheck(ctx, models.SiteCheck{Project: job.Project, Account: job.Account, Version: project.Version, Attempt: &run.Attempts[0]}, screenshot)
}

// openHome makes one attempt, the way that a finding's are made.
func (s *Service) openHome(ctx context.Context, project models.ProjectVersion, account string) (run models.Run, screenshot []byte, err error) {
	check, err := projects.HomeCheck(project.Project, account)
	if err != nil {
		return run, nil, err
	}
	// A look must not wipe the site's data.
	project.Project.Reset = models.Reset{}
	run, err = s.Replayer.Replay(ctx, judge.Case{Project: project.Project, Check: check}, judge.Options{
		Logins: projects.LoginsOf(s.Store, project), NoRetries: true,
		Pace: func(sofar models.Run) judge.Pace {
			if len(sofar.Attempts) == 0 {
				return judge.Another
			}
			return judge.Stop
		},
		Keep: func(_ context.Context, name string, content []byte) (string, error) {
			if strings.HasSuffix(name, ".jpg") {
				screenshot = content
			}
			return "", nil
		},
	})
	return run, screenshot, err
}
