package referee_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// witnessing has every attempt end as its mark says, and see a script error if it does not pass.
func witnessing(h *refereetest.Harness, marks string) {
	h.Replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run(marks)
		for i, attempt := range run.Attempts {
			if attempt.Result != models.ResultHeld {
				run.Attempts[i].Witnessed.Signals = []models.Signal{{Kind: models.SignalJSError, Text: "basket is not defined"}}
			}
		}
		return run
	})
}

func TestABackedFindingReachesTheQueueOnceAndIsNeverFiled(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, fileAtOnce)
	witnessing(h, "RRR")
	claim := refereetest.AgentBundle("Add does nothing", "explorer")
	backed := h.Judged(t, claim)
	equal(t, "place", placeOf(backed), "queued backed")
	equal(t, "rules", []string{backed.Rule, backed.Backing.Rule, backed.Claim.Rule}, []string{"no-js-error", "no-js-error", "agent:explorer"})
	equal(t, "the claim", backed.Claim.Condition, claim.Condition)
	equal(t, "a repeat", h.Submit(t, claim).ID, backed.ID)

	witnessing(h, "BBB")
	blocked := refereetest.Bundle("The cart cannot be reached", "no-server-error")
	equal(t, "a blocked finding with the same evidence", h.Judged(t, blocked).ID, backed.ID)
	equal(t, "after another replay", placeOf(h.Replayed(t, backed.ID)), "queued backed")
	equal(t, "the queue", counts(t, h)[models.StateQueued], 1)
}

func TestADecisionOnABackedFindingCountsForTheRuleAndTheSource(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	witnessing(h, "RRR")
	id := h.Judged(t, refereetest.AgentBundle("Add does nothing", "explorer")).ID
	h.Decide(t, id, models.ChoiceApprove)
	for _, rule := range []string{"no-js-error", "agent:explorer"} {
		equal(t, rule, standing(t, h, rule).Record, models.Record{Confirmed: 1})
	}
	ticket := fmt.Sprint(orFail(h.Service.Ticket(t.Context(), id))(t).Problem)
	contains(t, ticket, "basket is not defined", "The finder expected")

	orFail(h.Service.Undo(t.Context(), id, "qa"))(t)
	equal(t, "the records after an undo", len(orFail(h.Store.Records(t.Context(), refereetest.Project))(t)), 0)
}

func TestABackedFindingIsFixedOnlyWhenItsClaimHolds(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	witnessing(h, "RRR")
	id := h.Judged(t, refereetest.AgentBundle("Add does nothing", "explorer")).ID
	h.Decide(t, id, models.ChoiceApprove)
	wantRecheck(t, h.Replayed(t, id), models.StateFiled, models.RecheckStillThere, "basket is not defined")
	h.Replayer.Always("RRR")
	wantRecheck(t, h.Replayed(t, id), models.StateFiled, models.RecheckUnverified, "own condition still fails")
	h.Replayer.Always("HHHHHH")
	wantRecheck(t, h.Replayed(t, id), models.StateFixed, models.RecheckFixed, "Fixed")
	witnessing(h, "RRR")
	wantRecheck(t, h.Replayed(t, id), models.StateFiled, models.RecheckRegressed, "back")
}

func TestADismissedBackedFindingDoesNotComeBack(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	witnessing(h, "RRR")
	claim := refereetest.AgentBundle("Add does nothing", "explorer")
	h.Decide(t, h.Judged(t, claim).ID, models.ChoiceWontFix)
	equal(t, "the same report again", placeOf(h.Judged(t, claim)), "rejected memory")
}

func TestAClaimOutlivesTheLossOfItsBacking(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*models.Project){
		"backing is off":  func(p *models.Project) { p.Backing = new(false) },
		"its rule is off": func(p *models.Project) { p.RulesOff = []string{"no-js-error"} },
	} {
		t.Run(name, func(t *testing.T) {
			h := refereetest.New(t)
			witnessing(h, "RRR")
			id := h.Judged(t, refereetest.AgentBundle("Add does nothing", "explorer")).ID
			h.Change(t, change)
			finding := h.Verdict(t, id)
			equal(t, "place and rule", placeOf(finding)+" "+finding.Rule, "suspect score agent:explorer")
		})
	}
}

func TestWhatHasNoRuleGoesByItsSourcesRecord(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	submit := func(source string, width int) int64 {
		claim := refereetest.AgentBundle(source, source)
		claim.Condition = fmt.Sprintf("size(title) == %d", width)
		return h.Judged(t, claim).ID
	}
	trusted, unknown, doubted := submit("trusted", 1), submit("unknown", 2), submit("doubted", 3)
	h.Decide(t, submit("trusted", 4), models.ChoiceApprove)
	h.Decide(t, submit("doubted", 5), models.ChoiceFalsePositive)
	h.Replayer.Always("BBB")
	blocked := submit("trusted", 6)

	list := models.FindingQuery{Project: refereetest.Project, State: models.StateSuspect, Limit: 1, FindingFilter: models.FindingFilter{NoRule: true}}
	var ids []int64
	for more := true; more; more = list.Cursor != "" {
		page := orFail(h.Store.FindingRows(t.Context(), list))(t)
		ids, list.Cursor = append(ids, page.Items[0].ID), page.Next
	}
	equal(t, "the order", ids, []int64{trusted, unknown, doubted})
	equal(t, "the neighbours", orFail(h.Store.Neighbours(t.Context(), list, unknown))(t), models.Neighbours{Previous: trusted, Next: doubted})

	rows := orFail(h.Store.FindingRows(t.Context(), models.FindingQuery{Project: refereetest.Project}))(t).Items
	contains(t, rows[slices.IndexFunc(rows, func(row models.FindingRow) bool { return row.ID == blocked })].Seen, "no element matches")
}
