package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// fetchCooldown is short because River drops the notifications that it would send within it.
const fetchCooldown = 10 * time.Millisecond

// dueAtOnce spares a job whose time is in the past the wait for River's scheduler. The time still gives it its place in line.
func dueAtOnce(ctx context.Context, jobs []*rivertype.JobInsertParams, insert func(context.Context) ([]*rivertype.JobInsertResult, error)) ([]*rivertype.JobInsertResult, error) {
	for _, job := range jobs {
		if job.State == rivertype.JobStateScheduled && job.ScheduledAt.Before(time.Now()) {
			job.State = rivertype.JobStateAvailable
		}
	}
	return insert(ctx)
}

// Enqueue adds a job. Inside InTx the job commits or rolls back with the rest. Options may be nil.
func (s *Store) Enqueue(ctx context.Context, job river.JobArgs, options *river.InsertOpts) (err error) {
	if tx, ok := s.db.Statement.ConnPool.(*sql.Tx); ok {
		_, err = s.jobs.InsertTx(ctx, tx, job, options)
	} else {
		_, err = s.jobs.Insert(ctx, job, options)
	}
	if err != nil {
		return fmt.Errorf("enqueuing a %s job: %w", job.Kind(), err)
	}
	return nil
}

// EnqueueMany is Enqueue for many jobs, in few statements. Call it in a transaction.
func (s *Store) EnqueueMany(ctx context.Context, jobs []river.InsertManyParams) error {
	const batchSize = 1000
	tx, err := s.transaction()
	if err != nil {
		return fmt.Errorf("enqueuing many jobs: %w", err)
	}
	for batch := range slices.Chunk(jobs, batchSize) {
		if _, err := s.jobs.InsertManyTx(ctx, tx, batch); err != nil {
			return fmt.Errorf("enqueuing %d jobs: %w", len(jobs), err)
		}
	}
	return nil
}
