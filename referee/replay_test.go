package referee_test

import (
	"context"
	"fmt"
	"image/jpeg"
	"path/filepath"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

func evidenceFolders(t *testing.T, h *refereetest.Harness, id int64) int {
	t.Helper()
	folders, err := filepath.Glob(filepath.Join(h.EvidenceDir, fmt.Sprint(id), "*"))
	ok(t, err)
	return len(folders)
}

func runsOf(t *testing.T, h *refereetest.Harness, id int64) []models.FindingRun {
	t.Helper()
	runs, err := h.Store.Runs(t.Context(), id)
	ok(t, err)
	return runs
}

func failed(f models.Finding) bool { return f.Outcome == models.OutcomeError }

func TestVerdictSetsTheState(t *testing.T) {
	h := refereetest.New(t)
	for marks, want := range map[string]models.State{
		"RRR": models.StateQueued, "RRH": models.StateSuspect, "BBB": models.StateSuspect, "HHH": models.StateRejected,
	} {
		h.Replayer.Always(marks)
		finding := h.Judged(t, refereetest.Bundle(marks, universal))
		equal(t, marks, history(t, h, finding.ID), []string{"submitted agent > pending", "judged  > " + string(want)})
		equal(t, marks, finding.State, want)
	}
}

func TestShadowModeFilesNothing(t *testing.T) {
	h := refereetest.New(t)
	h.Change(t, fileAtOnce)
	h.Change(t, func(p *models.Project) { p.AutoFile = false })
	finding := h.Judged(t, refereetest.Bundle("Would be filed", universal))
	equal(t, "state", finding.State, models.StateQueued)
	equal(t, "reason", finding.Reason, models.ReasonShadow)
}

func TestVerdictAndEvidenceReachAnotherProcess(t *testing.T) {
	server := refereetest.New(t, refereetest.NoWorkers)
	server.Beside(t)
	finding := server.Judged(t, refereetest.Bundle("Judged elsewhere", universal))
	key := finding.Attempts[0].Evidence.Screenshot

	file, err := server.Service.OpenEvidence(t.Context(), finding.ID, key)
	ok(t, err)
	defer file.Close()
	_, err = jpeg.Decode(file)
	ok(t, err)

	other := finding.ID + 1
	for _, borrowed := range []string{key, fmt.Sprintf("%d/../%s", other, key)} {
		_, err = server.Service.OpenEvidence(t.Context(), other, borrowed)
		refused(t, err, models.ErrNotFound)
	}
}

func TestErrorStaysPendingWithItsAttempts(t *testing.T) {
	h := refereetest.New(t)
	h.Replayer.Always("EEE")
	finding := h.Until(t, h.Submit(t, refereetest.Bundle("During an outage", universal)).ID, failed)
	equal(t, "state", finding.State, models.StatePending)
	equal(t, "message", finding.Attempts[0].Message, "the site is down")

	h.Replayer.Always("RRR")
	equal(t, "state", h.Replayed(t, finding.ID).State, models.StateQueued)
	h.Stop()
	equal(t, "runs", len(runsOf(t, h, finding.ID)), 1)
	equal(t, "evidence folders", evidenceFolders(t, h, finding.ID), 1)
}

func TestRunOfASilentWorkerIsResumedAndRecordedOnce(t *testing.T) {
	started, wake, removed := make(chan struct{}), make(chan struct{}), make(chan struct{}, 1)
	silent := refereetest.New(t, anHourAgo, func(config *referee.Config) { config.Evidence = removals{config.Evidence, removed} })
	silent.Replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
		close(started)
		select {
		case <-wake:
		case <-ctx.Done():
		}
		return refereetest.Run("HHH")
	})
	finding := silent.Submit(t, refereetest.Bundle("Replayed twice", universal))
	<-started

	resumed := silent.Beside(t).Verdict(t, finding.ID)
	close(wake)
	<-removed

	equal(t, "finding", silent.Verdict(t, finding.ID), resumed)
	equal(t, "history", history(t, silent, finding.ID), []string{"submitted agent > pending", "judged  > queued"})
	equal(t, "evidence folders", evidenceFolders(t, silent, finding.ID), 1)
}

// removals reports each time that evidence is removed.
type removals struct {
	referee.EvidenceStore
	done chan struct{}
}

func (r removals) Remove(ctx context.Context, prefix string) error {
	defer func() { r.done <- struct{}{} }()
	return r.EvidenceStore.Remove(ctx, prefix)
}

func TestErrorIsTriedAgainByItself(t *testing.T) {
	h := refereetest.New(t, anHourAgo)
	var tries atomic.Int32
	h.Replayer.Follow(func(context.Context, judge.Case) models.Run {
		if tries.Add(1) == 1 {
			return refereetest.Run("EEE")
		}
		return refereetest.Run("RRR")
	})
	finding := h.Judged(t, refereetest.Bundle("After an outage", universal))
	equal(t, "history", history(t, h, finding.ID), []string{"submitted agent > pending", "replay_failed  > pending", "judged  > queued"})
}

func TestRunThatAStoppingWorkerDropsIsMadeByTheNext(t *testing.T) {
	h := refereetest.New(t)
	started := make(chan struct{})
	h.Replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
		close(started)
		<-ctx.Done()
		return refereetest.Run("BBB")
	})
	finding := h.Submit(t, refereetest.Bundle("Interrupted", universal))
	<-started
	h.Stop()

	h.Beside(t).Verdict(t, finding.ID)
	equal(t, "history", history(t, h, finding.ID), []string{"submitted agent > pending", "judged  > queued"})
	equal(t, "evidence folders", evidenceFolders(t, h, finding.ID), 1)
}

func TestVerdictUsesTheRecordAsItIsWhenTheRunEnds(t *testing.T) {
	h := refereetest.New(t)
	earlier := h.Judged(t, refereetest.Bundle("Earlier", universal))
	h.Replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
		if _, err := h.Service.Decide(ctx, earlier.ID, models.Decision{Choice: models.ChoiceWontFix, By: "reviewer"}); err != nil {
			t.Error(err)
		}
		return refereetest.Run("RRR")
	})
	equal(t, "precision", h.Judged(t, refereetest.Bundle("Later", universal)).Score.Precision, 3.5/6)
}

func TestReplayRoutesAWaitingFindingAnewButLeavesADecidedOne(t *testing.T) {
	h := refereetest.New(t)
	waiting := h.Judged(t, refereetest.Bundle("Waiting", universal))
	approved := h.Decide(t, h.Judged(t, refereetest.Bundle("Approved", universal)).ID, models.ChoiceApprove).Finding

	h.Replayer.Always("RHH")
	equal(t, "state", h.Replayed(t, waiting.ID).State, models.StateSuspect)
	equal(t, "approved verdict", h.Replayed(t, approved.ID).Verdict, approved.Verdict)

	runs := runsOf(t, h, approved.ID)
	equal(t, "triggers", []models.Trigger{runs[0].Trigger, runs[1].Trigger}, []models.Trigger{models.TriggerManual, models.TriggerSubmission})
	equal(t, "latest outcome", runs[0].Verdict.Outcome, models.OutcomeIntermittent)
	equal(t, "evidence folders", evidenceFolders(t, h, approved.ID), 2)
}

func TestFindingWhoseRuleIsGoneSaysSo(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	h.Change(t, func(p *models.Project) {
		p.Rules = []models.Rule{{ID: "titled", Title: "Pages have a title", Oracle: models.OracleSpecified,
			Condition: `title != ""`, Severity: models.SeverityMajor, Prior: 0.7}}
	})
	finding := h.Submit(t, refereetest.Bundle("No title", "titled"))
	h.Change(t, func(p *models.Project) { p.Rules = nil })

	finding = h.Beside(t).Until(t, finding.ID, failed)
	contains(t, finding.Attempts[0].Message, "cannot be replayed", "titled")
}

func TestAnyTextCanBeStored(t *testing.T) {
	h := refereetest.New(t)
	const text = "nul\x00 and '); --"
	h.Replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("BBB")
		run.Attempts[0].Message, run.Attempts[0].URL = text, refereetest.BaseURL+"/%00%ff"
		return run
	})
	finding := h.Judged(t, refereetest.Bundle("Odd text", universal))
	equal(t, "message", finding.Attempts[0].Message, text)

	decided, err := h.Service.Decide(t.Context(), finding.ID, models.Decision{Choice: models.ChoiceWontFix, Note: "a\x00b\xff", By: "\xff"})
	ok(t, err)
	equal(t, "note", decided.Finding.Decision.Note, "a\uFFFDb\uFFFD")
}
