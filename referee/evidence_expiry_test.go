package referee_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/refereetest"
)

func TestOldEvidenceExpiresUnlessAnOpenBugRestsOnIt(t *testing.T) {
	old := refereetest.New(t, anHourAgo)
	judged := func(h *refereetest.Harness, title, marks string) models.Finding {
		h.Replayer.Always(marks)
		return h.Judged(t, refereetest.Bundle(title, universal))
	}
	kept := []models.Finding{
		old.Decide(t, judged(old, "Filed", "RHH").ID, models.ChoiceApprove).Finding,
		judged(old, "Queued", "RRR"),
	}
	dismissed := old.Decide(t, judged(old, "Dismissed", "RHH").ID, models.ChoiceWontFix).Finding
	rejected, suspect := judged(old, "Rejected", "HHH"), judged(old, "Suspect", "RHH")
	old.Stop()
	h := old.Beside(t)
	kept = append(kept, judged(h, "Rejected just now", "HHH"))
	// The runs are taken in order, so with this one's end all have had their turn.
	h.Stop()
	last := judged(old.Beside(t, anHourAgo), "Last", "HHH")

	removed := make(chan struct{}, 10)
	h.Beside(t, refereetest.NoWorkers, func(config *referee.Config) {
		config.EvidenceLife, config.Evidence = 30*time.Minute, removals{config.Evidence, removed}
	})
	for range 4 {
		<-removed
	}
	for _, before := range []models.Finding{dismissed, rejected, suspect, last} {
		after := h.Verdict(t, before.ID)
		equal(t, "state of "+before.Title, after.State, before.State)
		equal(t, "evidence of "+before.Title, after.Attempts[2].Evidence, models.Evidence{Expired: true})
		equal(t, "attempts of its run", runsOf(t, h, before.ID)[0].Verdict.Attempts, after.Attempts)
		equal(t, "folders of "+before.Title, evidenceFolders(t, h, before.ID), 0)
	}
	for _, before := range kept {
		equal(t, "attempts of "+before.Title, h.Verdict(t, before.ID).Attempts, before.Attempts)
		equal(t, "folders of "+before.Title, evidenceFolders(t, h, before.ID), 1)
	}
}

func TestDailyDeploysKeepABoundedNumberOfRuns(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	clock := newCalendar()
	h := refereetest.New(t, clock.use, func(config *referee.Config) { config.EvidenceLife = 30 * day })
	id := h.Decide(t, h.Judged(t, refereetest.Bundle("Throws", universal)).ID, models.ChoiceApprove).Finding.ID
	deployDaily := func(days int, marks string) (finding models.Finding) {
		for range days {
			clock.pass(day)
			finding = deployed(t, h, "", marks, id)
			ok(t, h.Service.ExpireEvidence(t.Context()))
			if kept := evidenceFolders(t, h, id); kept > store.RunsKept+3 {
				t.Fatalf("%d runs have their evidence", kept)
			}
		}
		return finding
	}
	filed := deployDaily(40, "RRR")
	file, err := h.Service.OpenEvidence(t.Context(), id, filed.Attempts[0].Evidence.Screenshot)
	ok(t, err)
	file.Close()

	equal(t, "state", deployDaily(25, "HHH").State, models.StateFixed)
	runs := runsOf(t, h, id)
	lastFailure := slices.IndexFunc(runs, func(run models.FindingRun) bool { return run.Verdict.K > 0 })
	if before, after := runs[lastFailure], runs[lastFailure-1]; before.EvidenceFolder == "" || after.EvidenceFolder == "" {
		t.Errorf("the runs around the fix have the folders %q and %q", before.EvidenceFolder, after.EvidenceFolder)
	}
	clock.pass(31 * day)
	ok(t, h.Service.ExpireEvidence(t.Context()))
	equal(t, "folders a month after the last check", evidenceFolders(t, h, id), 0)
}

func TestOldFilesThatNoRunKnowsAreSwept(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	id := h.Judged(t, refereetest.Bundle("Throws", universal)).ID
	run := runsOf(t, h, id)[0]
	twoDaysAgo := time.Now().Add(-48 * time.Hour)
	files := []struct {
		key     string
		written time.Time
		stays   bool
	}{
		{run.EvidenceFolder + "/attempt-1.jpg", twoDaysAgo, true},
		{fmt.Sprintf("%d/%d-killed/attempt-1.jpg", id, run.ID), twoDaysAgo, false},
		{fmt.Sprintf("%d/%d-underway/attempt-1.jpg", id, run.ID), time.Now(), true},
		{"999/999-gone/attempt-1.jpg", twoDaysAgo, false},
		{"notes/of-someone/else.txt", twoDaysAgo, true},
	}
	for _, file := range files {
		path := filepath.Join(h.EvidenceDir, file.key)
		ok(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600), os.Chtimes(path, file.written, file.written)))
	}
	ok(t, h.Service.SweepEvidence(t.Context()))
	for _, file := range files {
		_, err := os.Stat(filepath.Join(h.EvidenceDir, file.key))
		equal(t, file.key+" stays", err == nil, file.stays)
	}
}

// fillingDisk has room for one more file until it is freed.
type fillingDisk struct {
	referee.EvidenceStore
	puts  atomic.Int32
	freed atomic.Bool
}

func (d *fillingDisk) Put(ctx context.Context, key string, content []byte) error {
	if d.puts.Add(1) > 1 && !d.freed.Load() {
		return models.Errorf(models.ErrUnavailable, "the disk is full")
	}
	return d.EvidenceStore.Put(ctx, key, content)
}

func TestAFullDiskGivesNoVerdictUntilThereIsRoom(t *testing.T) {
	disk := &fillingDisk{}
	h := refereetest.New(t, func(config *referee.Config) { disk.EvidenceStore, config.Evidence = config.Evidence, disk })
	finding := h.Until(t, h.Submit(t, refereetest.Bundle("No room", universal)).ID, failed)
	equal(t, "state", finding.State, models.StatePending)
	contains(t, finding.Rationale, "something failed on our side")
	contains(t, finding.Rationale, "the disk is full")

	disk.freed.Store(true)
	finding = h.Replayed(t, finding.ID)
	equal(t, "state", finding.State, models.StateQueued)
	file, err := h.Service.OpenEvidence(t.Context(), finding.ID, finding.Attempts[2].Evidence.Screenshot)
	ok(t, err)
	file.Close()
}
