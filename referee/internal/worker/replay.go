package worker

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/artifacts"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/recheck"
	"referee/referee/internal/tick"
	"referee/referee/internal/triage"
	"referee/referee/judge"
)

// Replay makes one try of a run. A try can have several jobs, so it is made under a lease.
func (s *Service) Replay(ctx context.Context, job lifecycle.ReplayJob) error {
	run, due, err := job.Due(ctx, s.Store)
	if err != nil {
		return err
	}
	if !due {
		return nil
	}
	leased, err := s.Leases.Try(ctx, store.RunLease(job.Run, job.Failures), func(ctx context.Context) error {
		return s.tryRun(ctx, job, run)
	})
	if err != nil {
		return err
	}
	if !leased {
		// Another worker is at it, and may yet die. Chance keeps this process from getting the job every time.
		return river.JobSnooze(time.Second + rand.N(2*time.Second))
	}
	return nil
}

// giveUpReplay shows on the finding why it waits.
func (s *Service) giveUpReplay(ctx context.Context, job lifecycle.ReplayJob) error {
	finding, err := s.Store.Finding(ctx, job.Finding)
	if err != nil {
		return err
	}
	return s.Triage.SaveVerdict(ctx, triage.Try{Job: job, Check: finding.Check, Attempts: failedRun(models.CauseBrowser, keepsKilling), GivenUp: true})
}

func (s *Service) checkLive(ctx context.Context, job lifecycle.CheckLiveJob) error {
	return s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		_, _, err := tx.CheckLiveBatch(ctx, job)
		return err
	})
}

// tryRun makes the attempts, which takes a while and so holds no transaction, and then has them judged.
func (s *Service) tryRun(ctx context.Context, job lifecycle.ReplayJob, run models.FindingRun) error {
	begun, err := s.Store.BeginTry(ctx, run)
	if err != nil {
		return err
	}
	if !begun {
		return nil
	}
	finding, err := s.Store.Finding(ctx, job.Finding)
	if err != nil {
		return err
	}
	try := triage.Try{Job: job, Check: finding.Check, EvidenceFolder: artifacts.NewFolder(run)}
	c, project, err := s.caseOf(ctx, finding, run)
	if err != nil && models.KindOf(err) == "" {
		return err
	}
	if err == nil {
		err = s.makeAttempts(ctx, finding, run, c, project, &try)
	}
	if err != nil {
		// Only a person can mend a lost key or a full disk, so it is shown on the finding, like any other failure on our side.
		try.Attempts = failedRun("", err.Error())
	}
	if ctx.Err() != nil {
		s.Artifacts.Discard(ctx, try.EvidenceFolder)
		return ctx.Err()
	}
	ctx, cancel := tick.Uninterrupted(ctx)
	defer cancel()
	return s.Triage.SaveVerdict(ctx, try)
}

// caseOf returns the case of a finding, and its project. Both have the secrets.
func (s *Service) caseOf(ctx context.Context, finding models.Finding, run models.FindingRun) (judge.Case, models.ProjectVersion, error) {
	project, err := s.Projects.WithSecrets(ctx, finding.Project)
	if err != nil {
		return judge.Case{}, project, err
	}
	c, err := s.Triage.CaseForReplay(ctx, project, finding, run)
	return c, project, err
}

// makeAttempts fills in a try.
func (s *Service) makeAttempts(ctx context.Context, finding models.Finding, run models.FindingRun, c judge.Case, project models.ProjectVersion, try *triage.Try) (err error) {
	try.Check, try.Project = c.Check, project
	try.Project.Project = projects.Masked(project.Project)
	c = recheck.Prepare(c, finding)
	try.Attempts, try.SiteDown, err = s.replayIfReachable(ctx, project, c, judge.Options{
		Pace: s.Triage.Pace(ctx, finding, c, try),
		// The verdict of a decided or filed finding stands, and with it the comparison that it was reached with.
		SkipBaseline: !finding.JudgedAt.IsZero() && (finding.Decision != nil || finding.Ticket != nil),
		Keep:         s.Artifacts.KeepIn(try.EvidenceFolder),
		Progress: func(sofar models.Run) {
			s.showProgress(ctx, finding.Project, run, sofar)
			s.Triage.AlertEarly(ctx, finding.ID, c, sofar)
		},
	})
	if err != nil {
		return err
	}
	confirmer := recheck.Confirmer{Store: s.Store, Replay: func(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error) {
		run, _, err := s.replayIfReachable(ctx, project, c, options)
		return run, err
	}}
	try.Confirmed, err = confirmer.Confirm(ctx, finding, c, try.Attempts)
	return err
}

// failedRun is a run that our side could not make.
func failedRun(cause models.Cause, message string) models.Run {
	return models.Run{Attempts: []models.Attempt{{Result: models.ResultError, Cause: cause, Message: message}}}
}

func (s *Service) showProgress(ctx context.Context, project string, run models.FindingRun, sofar models.Run) {
	run.Progress = make([]models.Result, len(sofar.Attempts))
	for i, attempt := range sofar.Attempts {
		run.Progress[i] = attempt.Result
	}
	if err := s.Store.ShowProgress(ctx, project, run); err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "the progress of a run could not be shown", "finding", run.FindingID, "error", err)
	}
}
