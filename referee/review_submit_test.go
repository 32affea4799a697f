package referee_test

import (
	"fmt"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
)

func submitReview(t *testing.T, h *refereetest.Harness, body string) []models.Finding {
	t.Helper()
	findings, err := h.Service.SubmitReview(t.Context(), referee.Report{Project: refereetest.Project, Body: []byte(body), Actor: "linter"})
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func codeAt(line int, snippet, pattern string) string {
	return fmt.Sprintf("- {title: Look here, path: store.go, line: %d, snippet: %q, pattern: %s}\n", line, snippet, pattern)
}

func requireCode(t *testing.T, h *refereetest.Harness, id int64, state models.State, score float64) {
	t.Helper()
	if got, err := h.Store.Finding(t.Context(), id); err != nil || got.State != state || got.Score.Value != score || got.Replaying {
		t.Errorf("finding %d is %s at %v (replaying: %v, %v), want %s at %v", id, got.State, got.Score.Value, got.Replaying, err, state, score)
	}
}

func TestDecisionsAndSettingsMoveAPatternsBase(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	found := submitReview(t, h, codeAt(1, "a", "sql-concatenation")+codeAt(2, "b", "minor-style")+
		codeAt(3, "c", "missing-rate-limit")+codeAt(4, "c", "missing-rate-limit"))
	requireCode(t, h, found[0].ID, models.StateQueued, 0.95)
	requireCode(t, h, found[1].ID, models.StateSuspect, 0.3)

	if decided := h.Decide(t, found[2].ID, models.ChoiceFalsePositive); decided.Before.Precision != 0.5 || decided.After.Precision != 2.5/6 {
		t.Errorf("the base went from %v to %v", decided.Before.Precision, decided.After.Precision)
	}
	requireCode(t, h, found[3].ID, models.StateSuspect, 0.416666667)

	h.Change(t, func(project *models.Project) { project.Review.Bases = map[string]float64{"minor-style": 1} })
	requireCode(t, h, found[1].ID, models.StateQueued, 1)

	rules, err := h.Service.Rules(t.Context(), refereetest.Project)
	if said := fmt.Sprintf("%+v", rules); err != nil || !strings.Contains(said, "ID:missing-rate-limit") || strings.Contains(said, "ID:select-star") {
		t.Errorf("the rules are %s (%v)", said, err)
	}
}

func TestADismissalHoldsUntilTheSnippetChanges(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	first := submitReview(t, h, codeAt(10, "SELECT * FROM a", "sql-concatenation"))[0]
	again := submitReview(t, h, "{title: Other words, path: store.go, line: 12, snippet: SELECT * FROM a, pattern: sql-concatenation, source: agent}")[0]
	if again.ID != first.ID || fmt.Sprint(again.Sources) != "[linter agent]" || again.Code.Line != 12 {
		t.Errorf("a repeat gave %+v", again)
	}
	h.Decide(t, first.ID, models.ChoiceWontFix)
	if moved := submitReview(t, h, codeAt(40, "  SELECT *\n FROM a", "sql-concatenation"))[0]; moved.ID != first.ID || moved.State != models.StateDismissed {
		t.Errorf("moved code gave finding %d, %s", moved.ID, moved.State)
	}
	if changed := submitReview(t, h, codeAt(40, "SELECT * FROM b", "sql-concatenation"))[0]; changed.ID == first.ID || changed.State != models.StateQueued {
		t.Errorf("changed code gave finding %d, %s", changed.ID, changed.State)
	}
}

func TestApprovedCodeGetsATicketAndIsNeverReplayed(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	found := submitReview(t, h, codeAt(7, `db.Query("x" + name)`, "sql-concatenation"))[0]
	h.Decide(t, found.ID, models.ChoiceApprove)
	markdown, err := h.Service.TicketMarkdown(t.Context(), found.ID)
	for _, want := range []string{"store.go:7", `db.Query("x" + name)`, "0.95 sql-concatenation", "Approved by"} {
		if err != nil || !strings.Contains(markdown, want) || strings.Contains(markdown, "## Steps") {
			t.Errorf("the ticket lacks %q (%v):\n%s", want, err, markdown)
		}
	}
	if _, err := h.Service.ReplayAgain(t.Context(), found.ID, "lead"); models.KindOf(err) != models.ErrConflict {
		t.Errorf("a replay gave %v", err)
	}
	if _, err := h.Service.Deploy(t.Context(), refereetest.Project, "v2", "ci"); err != nil {
		t.Fatal(err)
	}
	requireCode(t, h, found.ID, models.StateFiled, 0.95)
}
