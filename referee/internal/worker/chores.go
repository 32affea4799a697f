package worker

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"referee/referee/internal/tick"
)

// Chores are the periodic jobs. One that is nil is left to other processes.
type Chores struct {
	CheckOnSchedule tick.Task
	ExpireEvidence  tick.Task
	ExpirePreviews  tick.Task
	SweepEvidence   tick.Task
	QueueDigests    tick.Task
	scheduleScans   tick.Task
}

type choreJob struct {
	Name string `json:"name"`
}

func (choreJob) Kind() string { return "chore" }

// InsertOpts gives each chore a queue, which holds one job at most. The next period makes up for a failure.
func (j choreJob) InsertOpts() river.InsertOpts {
	unfinished := []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled}
	return river.InsertOpts{Queue: j.Name, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: unfinished}}
}

// addChores lists every chore, since any process may become the one that River asks for periodic jobs.
func (s *Service) addChores(ctx context.Context, config *river.Config, chores Chores) {
	tasks := map[choreJob]tick.Task{}
	for _, chore := range []struct {
		job   choreJob
		every time.Duration
		task  tick.Task
	}{
		{choreJob{"check-on-schedule"}, time.Minute, chores.CheckOnSchedule},
		{choreJob{"schedule-scans"}, time.Minute, chores.scheduleScans},
		{choreJob{"expire-evidence"}, time.Hour, chores.ExpireEvidence},
		{choreJob{"sweep-evidence"}, 24 * time.Hour, chores.SweepEvidence},
		{choreJob{"expire-previews"}, time.Hour, chores.ExpirePreviews},
		{choreJob{"queue-digests"}, time.Hour, chores.QueueDigests},
	} {
		periodic := func() (river.JobArgs, *river.InsertOpts) { return chore.job, nil }
		config.PeriodicJobs = append(config.PeriodicJobs, river.NewPeriodicJob(river.PeriodicInterval(chore.every), periodic, nil))
		if chore.task == nil {
			continue
		}
		tasks[chore.job] = chore.task
		config.Queues[chore.job.Name] = river.QueueConfig{MaxWorkers: 1, FetchPollInterval: time.Minute}
		// River begins the period anew with each leader, so frequent restarts would put a chore off for ever.
		if err := s.Store.Enqueue(ctx, chore.job, nil); err != nil && ctx.Err() == nil {
			s.Log.WarnContext(ctx, "a chore has to wait for its next period", "chore", chore.job.Name, "error", err)
		}
	}
	river.AddWorker(config.Workers, workOn(func(ctx context.Context, job choreJob) error {
		err := tasks[job](ctx)
		if err != nil && ctx.Err() == nil {
			s.Log.WarnContext(ctx, "a chore failed, and will be tried again", "chore", job.Name, "error", err)
		}
		return err
	}))
}
