package lifecycle

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
)

// ReplayJob is one try of a run. Any job may be done twice, so only the first to end that try is saved.
type ReplayJob struct {
	Finding  int64 `json:"finding"`
	Run      int64 `json:"run"`
	Failures int   `json:"failures"`
}

// Kind names the job in the queue.
func (ReplayJob) Kind() string { return "replay" }

// Due returns the job's run, and reports whether that still waits for this try.
func (j ReplayJob) Due(ctx context.Context, db *store.Store) (models.FindingRun, bool, error) {
	run, open, err := db.OpenRun(ctx, j.Finding)
	return run, open && run.ID == j.Run && run.Failures == j.Failures, err
}

// DiagnosisJob makes the further replays for a new ticket.
type DiagnosisJob struct {
	Finding int64 `json:"finding"`
}

// Kind names the job in the queue.
func (DiagnosisJob) Kind() string { return "diagnose" }

// ReplayQueue is where a project's runs wait.
func ReplayQueue(project string) string { return queueOf("replay", project) }

// DiagnosisQueue is apart from the replays, so that a ticket does not wait behind a flood of new findings.
func DiagnosisQueue(project string) string { return queueOf("diagnosis", project) }

// queueOf uses a digest, since not every slug fits in the name of a queue.
func queueOf(kind, project string) string {
	return fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(project)))
}

// EnqueueTries has runs of one project tried at a time, or at once if that is zero. New findings go first, and the
// runs that come by the hundred last.
func EnqueueTries(ctx context.Context, tx *store.Store, project string, at time.Time, runs ...models.FindingRun) error {
	jobs := make([]river.InsertManyParams, len(runs))
	for i, run := range runs {
		options := river.InsertOpts{Queue: ReplayQueue(project), ScheduledAt: at, Priority: priorityAsked}
		if run.Trigger == models.TriggerSubmission {
			options.Priority = priorityNew
		} else if run.Trigger.IsRoutine() {
			options.Priority = priorityRoutine
		}
		jobs[i] = river.InsertManyParams{Args: ReplayJob{Finding: run.FindingID, Run: run.ID, Failures: run.Failures}, InsertOpts: &options}
	}
	return tx.EnqueueMany(ctx, jobs)
}

// RetryWaiting has the runs of a project that failed on our side tried at once.
func RetryWaiting(ctx context.Context, tx *store.Store, project string) error {
	runs, err := tx.WaitingRuns(ctx, project)
	if err != nil {
		return err
	}
	return EnqueueTries(ctx, tx, project, time.Time{}, runs...)
}
