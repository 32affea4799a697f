// Package worker takes jobs from the queue and does what needs a browser: replays, diagnoses and scans.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/artifacts"
	"referee/referee/internal/lease"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/internal/triage"
	"referee/referee/judge"
	"referee/referee/scan"
)

const (
	// idleQueue gets no jobs. River does not start without a queue, and there may be no project yet.
	idleQueue = "idle"
	// jobTimeout is far above the longest honest run, and only ends one that hangs.
	jobTimeout = time.Hour
	// mostDeaths ends a job that keeps taking its worker down with it.
	mostDeaths = 5
)

// Replayer makes the attempts of one run.
type Replayer interface {
	Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error)
}

// Diagnoser makes the further replays for a ticket.
type Diagnoser interface {
	Diagnose(ctx context.Context, c judge.Case, run models.Run, budget judge.Budget) (models.Diagnosis, error)
}

// Service is the workers of one process. Those whose Replayer, Diagnoser, Browser or Probe is nil do not run.
type Service struct {
	Store     *store.Store
	Triage    *triage.Service
	Findings  lifecycle.Writer
	Projects  *projects.Service
	Artifacts *artifacts.Service
	Leases    lease.Keeper
	Log       *slog.Logger

	// Workers is the number of each project's findings that are replayed at once.
	Workers   int
	Replayer  Replayer
	Diagnoser Diagnoser
	Browser   scan.Browser
	Probe     func(context.Context, models.Project) error
	// Drain is how long the jobs under way may go on once the work is told to end.
	Drain time.Duration
}

// Work does replays, diagnoses, scans and the given chores until ctx ends.
func (s *Service) Work(ctx context.Context, chores Chores) error {
	if s.Browser != nil {
		chores.scheduleScans = s.scheduleScans
		defer tick.Repeat(ctx, s.Log, scanInterval, s.makeScans)()
	}
	if s.Probe != nil {
		defer tick.Repeat(ctx, s.Log, probeInterval, s.endOutages(true))()
		defer tick.Repeat(ctx, s.Log, previewProbeInterval, s.endOutages(false))()
	}
	config := river.Config{
		Workers:         river.NewWorkers(),
		Queues:          map[string]river.QueueConfig{idleQueue: {MaxWorkers: 1, FetchPollInterval: time.Hour}},
		JobTimeout:      jobTimeout,
		SoftStopTimeout: s.Drain,
		Logger:          slog.New(warningsOnly{s.Log.Handler()}),
	}
	river.AddWorker(config.Workers, workOnOrGiveUp(s.Replay, s.giveUpReplay))
	river.AddWorker(config.Workers, workOn(s.Diagnose))
	river.AddWorker(config.Workers, workOn(s.checkSite))
	river.AddWorker(config.Workers, workOn(s.checkLive))
	s.addChores(ctx, &config, chores)
	return s.Store.Work(ctx, config, s.queuesOf)
}

// workOn is for a job that nobody needs to be told of if it is given up.
func workOn[Job river.JobArgs](work func(context.Context, Job) error) river.Worker[Job] {
	return workOnOrGiveUp(work, func(context.Context, Job) error { return river.JobCancel(errors.New(keepsKilling)) })
}

var keepsKilling = fmt.Sprintf("%d workers in a row died while they were at it, so it is not tried again until someone asks", mostDeaths)

// workOnOrGiveUp puts a job back if it is cut short: a process that stops, or loses a lease, is no fault of the job.
func workOnOrGiveUp[Job river.JobArgs](work, giveUp func(context.Context, Job) error) river.Worker[Job] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[Job]) error {
		if store.Deaths(job.JobRow) >= mostDeaths {
			return giveUp(ctx, job.Args)
		}
		err := work(ctx, job.Args)
		if err != nil && (errors.Is(err, context.Canceled) || errors.Is(ctx.Err(), context.Canceled)) {
			return river.JobSnooze(0)
		}
		return err
	})
}

// queuesOf gives each project queues of its own, so that neither its backlog nor its findings that wait for an account
// keep another's from starting. Projects meet only at the browser, which takes attempts in the order of asking.
func (s *Service) queuesOf(project string) map[string]river.QueueConfig {
	queues := map[string]river.QueueConfig{}
	if s.Workers > 0 {
		queues[lifecycle.ReplayQueue(project)] = river.QueueConfig{MaxWorkers: s.Workers}
	}
	if s.Workers > 0 && s.Diagnoser != nil {
		queues[lifecycle.DiagnosisQueue(project)] = river.QueueConfig{MaxWorkers: s.Workers}
	}
	return queues
}

// warningsOnly keeps the job queue's running commentary out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
