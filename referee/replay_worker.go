package referee

import (
	"cmp"
	"context"
	"errors"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/score"
)

// replayJob is one try of a run. Any job may be done twice, so only the first to end that try is recorded.
type replayJob struct {
	Finding  int64 `json:"finding"`
	Run      int64 `json:"run"`
	Failures int   `json:"failures"`
}

func (replayJob) Kind() string { return "replay" }

func (j replayJob) isDue(run models.FindingRun) bool {
	return run.ID == j.Run && run.Failures == j.Failures
}

// try is the attempts that one job made.
type try struct {
	job            replayJob
	check          models.Check
	attempts       models.Run
	evidenceFolder string
	// version is that of the project which the attempts were made with, or 0 if it could not be read.
	version  int
	settings models.CheckSettings
	// confirmed is what further replays say about attempts that show a fix.
	confirmed confirmation
	// siteDown says what is wrong if the whole site is down.
	siteDown string
	// recalled is set if the project's memory cut the attempts short.
	recalled recollection
}

func (s *Service) replay(ctx context.Context, job *river.Job[replayJob]) error {
	run, open, err := s.store.OpenRun(ctx, job.Args.Finding)
	if open && job.Args.isDue(run) {
		err = s.holding(ctx, run, func() error { return s.tryRun(ctx, job.Args, run) })
	}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		// The process is stopping, which is no fault of the job.
		return river.JobSnooze(0)
	}
	return err
}

// tryRun makes the attempts, which takes a while and so holds no transaction, and then has them judged.
func (s *Service) tryRun(ctx context.Context, job replayJob, run models.FindingRun) error {
	finding, err := s.store.Finding(ctx, job.Finding)
	if err != nil {
		return err
	}
	made := try{job: job, check: finding.Check, evidenceFolder: newEvidenceFolder(run)}
	c, logins, err := s.caseForReplay(ctx, finding)
	switch {
	case err == nil:
		err = s.makeAttempts(ctx, finding, run, c, logins, &made)
	case models.KindOf(err) == "":
		return err
	}
	if err != nil {
		// Only a person can mend a lost key or a full disk, so it is shown on the finding, like any other failure on our side.
		made.attempts = failedRun("", err.Error())
	}
	if ctx.Err() != nil {
		s.discardEvidence(ctx, made.evidenceFolder)
		return ctx.Err()
	}
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	return s.record(ctx, made)
}

// makeAttempts fills in a try.
func (s *Service) makeAttempts(ctx context.Context, finding models.Finding, run models.FindingRun, c judge.Case, logins storedLogins, made *try) (err error) {
	made.check, made.version, made.settings = c.Check, logins.version, models.CheckSettingsOf(c.Project)
	c.Brake = cmp.Or(c.Brake, brakeOfRun(run))
	if hasKnownBug(finding) {
		c.Earlier = bugOf(finding).Attempt
	}
	if hasOpenTicket(finding) && hasKnownBug(finding) {
		c.Project.Replays.Max = score.FirstAttempts
	}
	made.attempts, made.siteDown, err = s.replayIfReachable(ctx, logins, c, judge.Options{
		Pace: s.paceOf(ctx, finding, c, made),
		Keep: s.keepEvidence(made.evidenceFolder),
		Progress: func(sofar models.Run) {
			s.showProgress(ctx, finding.Project, run, sofar)
			s.alertEarly(ctx, finding.ID, c, sofar)
		},
	})
	if err != nil {
		return err
	}
	made.confirmed, err = s.confirmFix(ctx, logins, finding, c, made.attempts)
	return err
}

// caseForReplay is the case of a finding with the project's secrets in it, and the count of its accounts' logins.
func (s *Service) caseForReplay(ctx context.Context, finding models.Finding) (judge.Case, storedLogins, error) {
	project, err := s.projectWithSecrets(ctx, finding.Project)
	if err != nil {
		return judge.Case{}, storedLogins{}, err
	}
	// The check is stored, so it is bound to the project without them.
	masked, _ := maskSecrets(project.Project)
	check, err := rebind(finding, masked)
	if err != nil {
		return judge.Case{}, storedLogins{}, err
	}
	record, err := s.store.Record(ctx, finding.Project, check.Rule)
	if err != nil {
		return judge.Case{}, storedLogins{}, err
	}
	c := caseOf(project.Project, check, record)
	// Known beforehand, a brake spares the replays toward a filing that cannot happen.
	c.Brake, err = brakeOn(ctx, s.store, finding.Project, c)
	return c, s.loginsOf(project), err
}

// projectWithSecrets returns a project as it stands, for work that has to reach its site.
func (s *Service) projectWithSecrets(ctx context.Context, slug string) (models.ProjectVersion, error) {
	version, sealed, err := s.store.SealedProject(ctx, slug)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	version.Project, err = s.key.open(version, sealed)
	return version, err
}

func (s *Service) showProgress(ctx context.Context, project string, run models.FindingRun, sofar models.Run) {
	run.Progress = make([]models.Result, len(sofar.Attempts))
	for i, attempt := range sofar.Attempts {
		run.Progress[i] = attempt.Result
	}
	if err := s.store.ShowProgress(ctx, project, run); err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "the progress of a run could not be shown", "finding", run.FindingID, "error", err)
	}
}
