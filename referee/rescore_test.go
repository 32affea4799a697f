package referee_test

import (
	"context"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

func TestSettingsMoveWaitingFindingsButFileNone(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	waiting, decided := h.Judged(t, throwing(0)), h.Judged(t, onPage(1, "no-server-error", "", ""))
	h.Decide(t, decided.ID, models.ChoiceApprove)
	// With no worker left, only the change itself can do the rescoring.
	h.Stop()
	for _, step := range []struct {
		change func(*models.Project)
		want   string
	}{
		{func(p *models.Project) { p.Thresholds.Queue = 0.6 }, "suspect score"},
		{func(p *models.Project) {
			p.Surfaces = []models.Surface{{Name: "cart", Match: "/cart", Thresholds: models.SurfaceThresholds{Queue: new(0.4)}}}
		}, "queued score"},
		{func(p *models.Project) { p.Surfaces[0].Thresholds.File = new(0.5) }, "queued waiting"},
		{func(p *models.Project) { p.AutoFile = false }, "queued shadow"},
		{func(p *models.Project) { p.AutoFile = true }, "queued waiting"},
		{func(p *models.Project) { p.Weights = map[models.Oracle]float64{models.OracleUniversal: 0.5} }, "suspect score"},
	} {
		h.Change(t, step.change)
		equal(t, "place", placeNow(t, h, waiting.ID), step.want)
	}
	equal(t, "score", h.Verdict(t, waiting.ID).Score.Value, 0.28)
	equal(t, "history", history(t, h, waiting.ID)[2:], []string{"rescored  > suspect", "rescored  > queued", "rescored  > suspect"})
	equal(t, "the decided finding's score", h.Verdict(t, decided.ID).Score, decided.Score)
	runs, err := h.Store.Runs(t.Context(), waiting.ID)
	ok(t, err)
	equal(t, "the run's score", runs[0].Verdict.Score, waiting.Score)
}

func TestADecisionRescoresItsRuleBeforeItAnswers(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	first, second := h.Judged(t, throwing(0)), h.Judged(t, throwing(1))
	h.Stop()
	second.Rationale += " It was dismissed once, but the page has changed."
	ok(t, h.Store.SaveFinding(t.Context(), &second, models.Event{}))
	h.Decide(t, first.ID, models.ChoiceFalsePositive)
	equal(t, "its rationale", h.Verdict(t, second.ID).Rationale, second.Rationale)
	equal(t, "after a dismissal", placeNow(t, h, second.ID), "suspect score")
	equal(t, "its score", h.Verdict(t, second.ID).Score.Value, 0.8*3.5/6)

	h.Decide(t, second.ID, models.ChoiceApprove)
	undone, err := h.Service.Undo(t.Context(), first.ID, "reviewer")
	ok(t, err)
	equal(t, "the score that an undo answers with", undone.Finding.Score.Value, 0.8*4.5/6)
}

func TestTheBackgroundDoesARescoringThatItsChangeDidNot(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	first, second := h.Judged(t, throwing(0)), h.Judged(t, throwing(1))
	ok(t, h.Store.InTx(t.Context(), func(tx *store.Store) error {
		return tx.AddDecision(t.Context(), &first, models.Decision{Choice: models.ChoiceWontFix, CountsForRule: true})
	}))
	h.Until(t, second.ID, func(f models.Finding) bool { return f.State == models.StateSuspect })
}

func TestAChangedConditionStartsANewRecordAndReplaysWhatWaits(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	condition := func(text string) {
		h.Change(t, func(p *models.Project) {
			p.Thresholds.File = 0.6
			p.Rules = []models.Rule{{ID: "named", Oracle: models.OracleSpecified, Condition: text, Severity: models.SeverityMajor, Prior: 0.7}}
		})
	}
	condition(`title == "Cart"`)
	approved, waiting := h.Judged(t, onPage(0, "named", "", "")), h.Judged(t, onPage(1, "named", "", ""))
	h.Decide(t, approved.ID, models.ChoiceApprove)
	condition(`title  ==  "Cart"`)
	equal(t, "the record after a change of spacing", standing(t, h, "named").Record, models.Record{Confirmed: 1})

	h.Replayer.Always("RRRRRRRRRRRR")
	condition(`title == "Basket"`)
	rule := standing(t, h, "named")
	equal(t, "the new record", rule.Record, models.Record{})
	equal(t, "earlier records", len(rule.Earlier), 1)
	equal(t, "the old condition", rule.Earlier[0].Condition, `title == "Cart"`)
	equal(t, "the old record", rule.Earlier[0].Record, models.Record{Confirmed: 1})
	waiting = h.Verdict(t, waiting.ID)
	equal(t, "the waiting finding", []string{waiting.Condition, placeOf(waiting)}, []string{`title == "Basket"`, "queued waiting"})

	_, err := h.Service.Undo(t.Context(), approved.ID, "reviewer")
	ok(t, err)
	equal(t, "the condition of a finding that waits again", h.Verdict(t, approved.ID).Condition, `title == "Basket"`)
	equal(t, "earlier records after the undo", len(standing(t, h, "named").Earlier), 0)
}

func TestARuleThatIsOffRejectsItsFindingsUntilItIsOnAgain(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	var replays atomic.Int32
	h.Replayer.Follow(func(ctx context.Context, c judge.Case) models.Run {
		if c.Project.SwitchedOff(c.Check.Rule.ID) {
			// The real judge, which has no browser to open.
			run, _ := judge.New(nil).Replay(ctx, c, judge.Options{})
			return run
		}
		replays.Add(1)
		return refereetest.Run("RRR")
	})
	before := h.Judged(t, throwing(0))
	h.Change(t, func(p *models.Project) { p.RulesOff = []string{"No-JS-Error"} })
	after := h.Judged(t, throwing(1))
	equal(t, "places", []string{placeNow(t, h, before.ID), placeOf(after)}, []string{"rejected rule_off", "rejected rule_off"})
	contains(t, after.Why, "switched this rule off")
	equal(t, "off", standing(t, h, universal).Off, true)

	h.Change(t, func(p *models.Project) { p.RulesOff = nil })
	equal(t, "places", []string{placeNow(t, h, before.ID), placeNow(t, h, after.ID)}, []string{"queued score", "queued score"})
	equal(t, "replays", replays.Load(), 2)

	_, err := h.Service.ChangeProject(t.Context(), refereetest.Project, "lead", func(p *models.Project) { p.RulesOff = []string{"no-js-eror"} })
	refused(t, err, models.ErrInvalid, "rules_off[1]")
}

// BenchmarkRescoring times a change of settings that gives each of 1,000 waiting findings a new score.
func BenchmarkRescoring(b *testing.B) {
	h := refereetest.New(b)
	finding := h.Judged(b, throwing(0))
	h.Stop()
	for range 999 {
		finding.ID = 0
		if err := h.Store.SaveFinding(b.Context(), &finding, models.Event{}); err != nil {
			b.Fatal(err)
		}
	}
	weight := 1.0
	for b.Loop() {
		weight -= 0.0001
		h.Change(b, func(p *models.Project) { p.Weights = map[models.Oracle]float64{models.OracleUniversal: weight} })
	}
}
