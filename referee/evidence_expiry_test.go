package referee_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
)

func TestOnlyOldEvidenceOfRejectedAndSuspectFindingsExpires(t *testing.T) {
	old := refereetest.New(t, anHourAgo)
	judged := func(h *refereetest.Harness, title, marks string) models.Finding {
		h.Replayer.Always(marks)
		return h.Judged(t, refereetest.Bundle(title, universal))
	}
	kept := []models.Finding{
		old.Decide(t, judged(old, "Filed", "RHH").ID, models.ChoiceApprove).Finding,
		judged(old, "Queued", "RRR"),
		old.Decide(t, judged(old, "Dismissed", "RHH").ID, models.ChoiceWontFix).Finding,
	}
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
	for range 3 {
		<-removed
	}
	for _, before := range []models.Finding{rejected, suspect, last} {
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
