package referee_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// deployed reports a deploy after which every run ends as marks, and waits for a finding's verdict.
func deployed(t *testing.T, h *refereetest.Harness, version, marks string, id int64) models.Finding {
	t.Helper()
	h.Replayer.Always(marks)
	if _, err := h.Service.Deploy(t.Context(), refereetest.Project, version, "pipeline"); err != nil {
		t.Fatal(err)
	}
	return h.Verdict(t, id)
}

func wantRecheck(t *testing.T, finding models.Finding, state models.State, result models.RecheckResult, detail string) {
	t.Helper()
	if finding.State != state || finding.Recheck == nil || finding.Recheck.Result != result || !strings.Contains(finding.Recheck.Detail, detail) {
		t.Fatalf("the finding is %s with %+v, want %s with %s and %q", finding.State, finding.Recheck, state, result, detail)
	}
}

func triggersOf(t *testing.T, h *refereetest.Harness, id int64) (triggers []models.Trigger) {
	t.Helper()
	runs, err := h.Store.Runs(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range slices.Backward(runs) {
		triggers = append(triggers, run.Trigger)
	}
	return triggers
}

func TestAFiledBugIsFixedAndComesBack(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	approved := h.Decide(t, h.Judged(t, refereetest.Bundle("Throws", "no-js-error")).ID, models.ChoiceApprove)
	id := approved.Finding.ID

	wantRecheck(t, deployed(t, h, "v2", "RRH", id), models.StateFiled, models.RecheckStillThere, "on version v2: 2 of 3")
	wantRecheck(t, deployed(t, h, "v3", "HHB", id), models.StateFiled, models.RecheckUnverified, "1 of 3 attempts were blocked (no element")
	wantRecheck(t, deployed(t, h, "v4", "HHHHHHHH", id), models.StateFixed, models.RecheckFixed, "Fixed on version v4: all 5 attempts passed")
	wantRecheck(t, deployed(t, h, "v5", "HHH", id), models.StateFixed, models.RecheckFixed, "Still fixed")
	wantRecheck(t, deployed(t, h, "v6", "BBB", id), models.StateFixed, models.RecheckUnverified, "Could not verify")
	back := deployed(t, h, "v7", "HRH", id)
	wantRecheck(t, back, models.StateFiled, models.RecheckRegressed, "The bug is back on version v7")

	notes, err := h.Store.TicketNotes(t.Context(), id)
	if err != nil || len(notes) != 2 || notes[0].Reopen || !strings.HasPrefix(notes[0].Text, "Fixed") || !notes[1].Reopen {
		t.Errorf("the ticket was told %+v: %v", notes, err)
	}
	if back.Score != approved.Finding.Score || back.K != 3 || !back.JudgedAt.Equal(approved.Finding.JudgedAt) {
		t.Errorf("the decided verdict became %+v", back.Verdict)
	}
	if record, err := h.Store.Record(t.Context(), refereetest.Project, back.Check.Rule); err != nil || record != approved.After.Record {
		t.Errorf("the rule's record became %+v: %v", record, err)
	}
}

func TestAWaitingBugThatIsGoneIsFixed(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	id := h.Judged(t, refereetest.Bundle("Throws", "no-js-error")).ID

	wantRecheck(t, deployed(t, h, "", "BBB", id), models.StateQueued, models.RecheckUnverified, "Could not verify: 3 of 3")
	fixed := deployed(t, h, "", "HHH", id)
	wantRecheck(t, fixed, models.StateFixed, models.RecheckFixed, "at most 2.9%")
	if fixed.K != 3 {
		t.Errorf("the verdict that showed the bug became %+v", fixed.Verdict)
	}
	wantRecheck(t, deployed(t, h, "", "RRR", id), models.StateQueued, models.RecheckRegressed, "back")
}

func TestARareBugNeedsMoreAttempts(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Replayer.Always("RHH")
	id := h.Judged(t, refereetest.Bundle("Sometimes", "no-js-error")).ID

	wantRecheck(t, deployed(t, h, "", "HHHHE", id), models.StateSuspect, models.RecheckUnverified, "4 attempts passed, and a bug that shows as seldom as this one needs 13")
	wantRecheck(t, deployed(t, h, "", strings.Repeat("H", 13), id), models.StateFixed, models.RecheckFixed, "all 13 attempts passed")
}

func TestWhatWasNeverSeenIsNeverFixed(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Replayer.Always("BBB")
	id := h.Judged(t, refereetest.Bundle("Blocked", "no-js-error")).ID
	if finding := deployed(t, h, "", "HHH", id); finding.State != models.StateRejected || finding.Recheck != nil {
		t.Errorf("the finding is %s with %+v", finding.State, finding.Recheck)
	}
}

func TestADeployChecksOnlyLiveFindings(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	dismissed := h.Decide(t, h.Judged(t, refereetest.Bundle("Dismissed", "no-js-error")).ID, models.ChoiceWontFix).Finding
	h.Replayer.Always("HHH")
	rejected := h.Judged(t, refereetest.Bundle("Rejected", "no-server-error"))
	h.Replayer.Always("RRH")
	doubtful := h.Judged(t, refereetest.AgentBundle("Another look", "explorer"))

	deployed(t, h, "v2", "RRH", doubtful.ID)
	deployed(t, h, "v3", "RRH", doubtful.ID)
	for id, want := range map[int64]int{dismissed.ID: 1, rejected.ID: 1, doubtful.ID: 2} {
		if got := triggersOf(t, h, id); len(got) != want {
			t.Errorf("finding %d has the runs %v, want %d", id, got, want)
		}
	}
}

func TestNewFindingsGoAheadOfRechecks(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	old := h.Judged(t, refereetest.Bundle("Old", "no-js-error"))
	h.Stop()
	if _, err := h.Service.Deploy(t.Context(), refereetest.Project, "", "pipeline"); err != nil {
		t.Fatal(err)
	}
	fresh := h.Submit(t, refereetest.Bundle("New", "no-js-error"))

	worker := h.Beside(t, func(config *referee.Config) { config.Workers = 1 })
	if first, second := worker.Verdict(t, fresh.ID).JudgedAt, worker.Verdict(t, old.ID).JudgedAt; !first.Before(second) {
		t.Errorf("the new finding was judged at %v, and the old one at %v", first, second)
	}
}

func TestADeployDuringARunIsNotMissed(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
		h.Replayer.Always("HHH")
		if _, err := h.Service.Deploy(ctx, refereetest.Project, "v2", "pipeline"); err != nil {
			t.Error(err)
		}
		return refereetest.Run("RRR")
	})
	wantRecheck(t, h.Judged(t, refereetest.Bundle("Throws", "no-js-error")), models.StateFixed, models.RecheckFixed, "on version v2")
}

func TestARecheckWithNoRuleLeftEnds(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, func(p *models.Project) {
		p.Rules = []models.Rule{{ID: "titled", Title: "Titled", Oracle: models.OracleSpecified, Condition: `title != ""`, Severity: models.SeverityMajor, Prior: 0.7}}
	})
	id := h.Judged(t, refereetest.Bundle("Untitled", "titled")).ID
	h.Change(t, func(p *models.Project) { p.Rules = nil })
	wantRecheck(t, deployed(t, h, "", "HHH", id), models.StateQueued, models.RecheckUnverified, "cannot be replayed")
}

func TestTheScheduleChecksOncePerPeriod(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	id := h.Judged(t, refereetest.Bundle("Throws", "no-js-error")).ID
	h.Stop()
	h.Change(t, func(p *models.Project) { p.Recheck.EveryHours = 6 })

	for _, step := range []struct {
		after time.Duration
		runs  int
	}{{0, 2}, {5 * time.Hour, 2}, {7 * time.Hour, 3}} {
		later := h.Beside(t, refereetest.NoWorkers, ahead(step.after))
		later.Stop()
		if err := later.Service.CheckOnSchedule(t.Context()); err != nil {
			t.Fatal(err)
		}
		worker := h.Beside(t)
		worker.Verdict(t, id)
		worker.Stop()
		if got := triggersOf(t, h, id); len(got) != step.runs || got[len(got)-1] != models.TriggerSchedule {
			t.Fatalf("after %v the runs are %v, want %d", step.after, got, step.runs)
		}
	}
}

// ahead is an option that sets a service's clock forward.
func ahead(by time.Duration) func(*referee.Config) {
	return func(config *referee.Config) {
		config.Store = config.Store.WithClock(func() time.Time { return time.Now().Add(by) })
	}
}
