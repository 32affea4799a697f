package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"
)

// River would notice a dead worker only when its job timed out. So running jobs have a pulse, and one whose pulse has
// stopped goes back to its place in the queue.
const (
	jobPulse   = 5 * time.Second
	jobSilence = 30 * time.Second
	// queuesPause spaces the looks for new projects while findings keep changing.
	queuesPause = 200 * time.Millisecond
)

// Work runs jobs until ctx ends, and returns once those under way have ended too. Besides the configured queues, it
// works those that queuesOf gives for each project, also for a project that is created later.
func (s *Store) Work(ctx context.Context, config river.Config, queuesOf func(project string) map[string]river.QueueConfig) error {
	listening, err := pgxpool.ParseConfig(s.config.ConnString())
	if err != nil {
		return fmt.Errorf("listening for jobs: %w", err)
	}
	listening.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(ctx, listening)
	if err != nil {
		return fmt.Errorf("listening for jobs: %w", err)
	}
	defer listener.Close()

	running := &runningJobs{}
	config.FetchCooldown = fetchCooldown
	config.Middleware = append(config.Middleware, river.WorkerMiddlewareFunc(running.track))
	client, err := s.startWorkers(ctx, listener, config)
	if err != nil && ctx.Err() != nil {
		return nil //nolint:nilerr // Being stopped before the start is no failure.
	} else if err != nil {
		return err
	}
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { s.followProjects(ctx, client, queuesOf, config.Logger) })
	for {
		select {
		case <-client.Stopped():
			return nil
		case <-time.After(jobPulse):
		}
		// Jobs need their pulse while they drain, too.
		if err := s.pulse(context.WithoutCancel(ctx), running.ids()); err != nil {
			config.Logger.WarnContext(ctx, "the running jobs could not be marked as alive", "error", err)
		}
	}
}

// startWorkers waits out a database that is down, as workers do once they run.
func (s *Store) startWorkers(ctx context.Context, listener *pgxpool.Pool, config river.Config) (*river.Client[*sql.Tx], error) {
	for {
		client, err := river.NewClient(riverdatabasesql.NewWithPgxListener(s.pool, listener), &config)
		if err != nil {
			return nil, fmt.Errorf("setting up the workers: %w", err)
		}
		if err = client.Start(ctx); err == nil || ctx.Err() != nil {
			return client, err
		}
		config.Logger.WarnContext(ctx, "the workers could not start, and will try again", "error", err)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// pulse marks this process's jobs as alive, and frees those that have gone silent.
func (s *Store) pulse(ctx context.Context, own []int64) error {
	ctx, cancel := context.WithTimeout(ctx, 2*jobPulse)
	defer cancel()
	db := s.db.WithContext(ctx)
	err := db.Exec(`UPDATE river_job SET attempted_at = ? WHERE id IN (
		SELECT id FROM river_job WHERE id IN ? AND state = 'running' FOR UPDATE SKIP LOCKED)`, s.databaseTime(0), own).Error
	if err != nil {
		return err
	}
	// From its second death on a job comes back at a time of its own, apart from those that only died with it.
	err = db.Exec(`UPDATE river_job SET state = 'available', metadata = metadata || jsonb_build_object('deaths', silent.deaths + 1),
			scheduled_at = CASE silent.deaths WHEN 0 THEN scheduled_at ELSE clock_timestamp() + random() * silent.deaths * interval '30 seconds' END
		FROM (SELECT id, coalesce((metadata->>'deaths')::integer, 0) AS deaths FROM river_job
			WHERE state = 'running' AND attempted_at < ? FOR UPDATE SKIP LOCKED) silent
		WHERE river_job.id = silent.id`, s.databaseTime(-jobSilence)).Error
	if err != nil {
		return err
	}
	return s.restorePlaces(ctx)
}

// Deaths counts the workers that have gone silent while they had a job.
func Deaths(job *rivertype.JobRow) int {
	var noted struct{ Deaths int }
	_ = json.Unmarshal(job.Metadata, &noted) // The column holds only objects.
	return noted.Deaths
}

func (s *Store) followProjects(ctx context.Context, client *river.Client[*sql.Tx], queuesOf func(string) map[string]river.QueueConfig, log *slog.Logger) {
	// A project's first job comes with a change to one of its findings.
	changed := s.Watch(ctx, Interest{})
	added := map[string]bool{}
	for ctx.Err() == nil {
		var projects []string
		err := s.db.WithContext(ctx).Raw("SELECT slug FROM projects").Scan(&projects).Error
		for _, project := range projects {
			for name, queue := range queuesOf(project) {
				if !added[name] && err == nil {
					err = addQueue(ctx, client, name, queue)
					added[name] = err == nil
				}
			}
		}
		if err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "new projects could not be taken on, and will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(queuesPause):
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(jobPulse):
		}
	}
}

func addQueue(ctx context.Context, client *river.Client[*sql.Tx], name string, queue river.QueueConfig) error {
	err := client.Queues().Add(name, queue)
	if err != nil && ctx.Err() == nil {
		// A queue that failed to start stays registered, and could never be added again.
		err = errors.Join(err, client.Queues().Remove(ctx, name))
	}
	return err
}

// runningJobs are those that this process is doing.
type runningJobs struct{ jobs sync.Map }

func (r *runningJobs) track(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	r.jobs.Store(job, nil)
	defer r.jobs.Delete(job)
	return work(ctx)
}

func (r *runningJobs) ids() []int64 {
	ids := []int64{}
	for job := range r.jobs.Range {
		ids = append(ids, job.(*rivertype.JobRow).ID)
	}
	return ids
}
