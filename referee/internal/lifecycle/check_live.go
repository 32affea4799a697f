package lifecycle

import (
	"context"
	"math"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
)

// liveBatch is how many findings one transaction takes on, so that a deploy's answer does not wait for them all.
const liveBatch = 200

// CheckLiveJob goes on checking a site's live findings, from an ID down. It waits behind the runs of the batch before it.
type CheckLiveJob struct {
	Project string         `json:"project"`
	Site    models.Site    `json:"site"`
	Trigger models.Trigger `json:"trigger"`
	From    int64          `json:"from"`
}

// Kind names the job in the queue.
func (CheckLiveJob) Kind() string { return "check-live" }

// CheckLiveFindings starts a run of each live finding of a site that is due and has no open one, and returns their number.
// Where there are more than a batch, that is the number of all that are live.
func (tx *Tx) CheckLiveFindings(ctx context.Context, project string, site models.Site, trigger models.Trigger) (int, error) {
	started, more, err := tx.CheckLiveBatch(ctx, CheckLiveJob{Project: project, Site: site, Trigger: trigger, From: math.MaxInt64})
	if err != nil || !more {
		return started, err
	}
	return tx.At(site).CountLive(ctx, project)
}

// CheckLiveBatch does one batch, and leaves the rest to a job.
func (tx *Tx) CheckLiveBatch(ctx context.Context, job CheckLiveJob) (started int, more bool, err error) {
	batch, err := tx.At(job.Site).AddRunsOfLiveBatch(ctx, job.Project, job.Trigger, job.From, liveBatch)
	if err != nil {
		return 0, false, err
	}
	if err := EnqueueTries(ctx, tx.Store, job.Project, time.Time{}, batch.Runs...); err != nil {
		return 0, false, err
	}
	if job.From = batch.Next; job.From != 0 {
		err = tx.Enqueue(ctx, job, &river.InsertOpts{Queue: ReplayQueue(job.Project), Priority: priorityRoutine})
	}
	return len(batch.Runs), job.From != 0, err
}
