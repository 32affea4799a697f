package referee_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"referee/models"
	"referee/referee/score"
)

// `make test-model` plays many more sequences.
var _ = flag.Set("rapid.checks", "40")

func TestAFindingsLifeKeepsItsPromisesInAnyOrder(t *testing.T) {
	t.Parallel()
	shared := newModelServer(t)
	rapid.Check(t, func(rt *rapid.T) {
		m := shared.newProject(rt)
		rt.Repeat(map[string]func(*rapid.T){
			"report": m.report, "report more": m.report, "repeat": m.repeat,
			"decide": m.decide, "decide more": m.decide, "undo": m.undo, "decide and undo": m.decideAndUndo,
			"forget": m.forget, "merge": m.merge, "split": m.split,
			"edit a rule": m.editRule, "deploy": m.deploy, "send tickets": m.sendTickets, "resolve": m.resolve,
			"": m.check,
		})
	})
}

func (m *model) report(t *rapid.T) {
	m.submit(t, report{
		bug: rapid.IntRange(0, len(modelBugs)-1).Draw(t, "bug"), way: rapid.IntRange(0, 3).Draw(t, "way"),
		baseURL: rapid.SampledFrom([]string{"", "", "", preview1}).Draw(t, "site"),
	})
}

func (m *model) repeat(t *rapid.T) {
	m.submit(t, m.reports[m.pick(t, func(models.Finding) bool { return true }).ID])
}

// pickUndecided leaves out what has never reproduced: Referee cannot know which bug that is.
func (m *model) pickUndecided(t *rapid.T) (models.Finding, models.Decision) {
	finding := m.pick(t, func(f models.Finding) bool { return f.Decision == nil && f.DuplicateOf == nil && f.K > 0 })
	choices := []models.Choice{models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceWontFix}
	return finding, models.Decision{Choice: rapid.SampledFrom(choices).Draw(t, "choice"), By: "reviewer"}
}

func (m *model) decide(t *rapid.T) {
	finding, decision := m.pickUndecided(t)
	_, err := m.Service.Decide(t.Context(), finding.ID, decision)
	m.settle(t, err)
}

func (m *model) undo(t *rapid.T) {
	_, err := m.Service.Undo(t.Context(), m.pick(t, func(f models.Finding) bool { return f.Decision != nil }).ID, "reviewer")
	m.settle(t, err)
}

func (m *model) decideAndUndo(t *rapid.T) {
	finding, decision := m.pickUndecided(t)
	before := m.snapshot(t)
	_, err := m.Service.Decide(t.Context(), finding.ID, decision)
	m.settle(t, err)
	m.check(t)
	_, err = m.Service.Undo(t.Context(), finding.ID, "reviewer")
	must(t, err)
	m.settle(t, nil)
	if diff := cmp.Diff(before, m.snapshot(t)); diff != "" {
		t.Fatalf("undoing has left a trace (-before +after):\n%s", diff)
	}
}

// snapshot is what people can see of a project, its history aside.
func (m *model) snapshot(t *rapid.T) (lines []string) {
	for _, f := range m.findings {
		lines = append(lines, fmt.Sprintf("finding %d: %s, ticket %t, vote %t", f.ID, f.State, f.Ticket != nil, f.Decision != nil && f.Decision.CountsForRule))
		if f.State == models.StateQueued || f.State == models.StateSuspect {
			lines = append(lines, fmt.Sprintf("finding %d scores %.3f", f.ID, f.Score.Value))
		}
	}
	for _, memory := range m.memories(t) {
		lines = append(lines, fmt.Sprintf("entry %d of finding %d", memory.ID, memory.Finding))
	}
	for _, rule := range m.rules(t) {
		lines = append(lines, fmt.Sprintf("%s: %+v", rule.ID, rule.Record))
	}
	return lines
}

func (m *model) forget(t *rapid.T) {
	memories := m.memories(t)
	if len(memories) == 0 {
		t.Skip("nothing is remembered")
	}
	m.settle(t, m.Service.Forget(t.Context(), m.slug, memories[rapid.IntRange(0, len(memories)-1).Draw(t, "entry")].ID, "lead"))
}

func (m *model) merge(t *rapid.T) {
	finding := m.pick(t, func(f models.Finding) bool { return f.DuplicateOf == nil })
	into := m.pick(t, func(f models.Finding) bool { return f.ID != finding.ID })
	_, err := m.Service.Merge(t.Context(), finding.ID, into.ID, "reviewer")
	m.settle(t, err)
}

func (m *model) split(t *rapid.T) {
	_, err := m.Service.Split(t.Context(), m.pick(t, func(f models.Finding) bool { return f.DuplicateOf != nil }).ID, "reviewer")
	m.settle(t, err)
}

func (m *model) editRule(t *rapid.T) {
	edit := rapid.SampledFrom(slices.Sorted(maps.Keys(ruleEdits))).Draw(t, "edit")
	_, err := m.Service.ChangeProject(t.Context(), m.slug, "lead", ruleEdits[edit])
	must(t, err)
	m.settle(t, nil)
}

func (m *model) deploy(t *rapid.T) {
	bug := rapid.IntRange(0, len(modelBugs)-1).Draw(t, "mended or broken")
	m.mended[bug] = !m.mended[bug]
	for _, baseURL := range []string{"", preview1} {
		_, err := m.Service.DeployAt(t.Context(), m.slug, baseURL, "", "ci")
		m.settle(t, err)
	}
}

func (m *model) sendTickets(t *rapid.T) {
	m.ahead.Add(int64(models.UndoWindow))
	m.settle(t, m.Service.JiraRound(t.Context(), m.slug))
}

func (m *model) resolve(t *rapid.T) {
	finding := m.pick(t, func(f models.Finding) bool { return f.Ticket != nil && f.Ticket.Key != "" })
	resolution := rapid.SampledFrom([]string{"Done", "Won't Do", "Cannot Reproduce", "Duplicate", ""}).Draw(t, "resolution")
	revives := finding.State == models.StateDismissed && resolution != "Won't Do" && resolution != "Cannot Reproduce"
	if revives && slices.ContainsFunc(m.sameBug(finding), hasLiveTicket) {
		t.Skip("Referee cannot keep people from working on two issues in the tracker")
	}
	if resolution == "" {
		m.jira.Reopen(finding.Ticket.Key)
	} else {
		m.jira.Resolve(finding.Ticket.Key, resolution)
	}
	must(t, m.Store.WakeTicket(t.Context(), finding.ID))
	m.sendTickets(t)
}

func isListed(f models.Finding) bool { return slices.Contains(models.LiveStates(), f.State) }

func hasLiveTicket(f models.Finding) bool { return isListed(f) && f.Ticket != nil }

// check has the promises.
func (m *model) check(t *rapid.T) {
	recount := map[string]models.Record{}
	for _, f := range m.findings {
		if f.State != f.Standing() {
			t.Fatalf("finding %d is stored as %s, and stands as %s", f.ID, f.State, f.Standing())
		}
		if f.Environment != models.DefaultEnvironment && (f.State == models.StateFixed || f.Ticket != nil && f.Ticket.Automatic) {
			t.Fatalf("finding %d of a preview is %s, with the ticket %+v", f.ID, f.State, f.Ticket)
		}
		m.checkAgainstItsBug(t, f)
		m.checkDiagnosis(t, f)
		if f.Decision != nil && f.Decision.CountsForRule {
			key := f.Rule + f.Check.Rule.Condition
			recount[key] = withVote(recount[key], f.Decision.Choice)
		}
	}
	for _, rule := range m.rules(t) {
		if want := recount[rule.ID+rule.Condition]; rule.Record != want || rule.Precision != score.Precision(want, rule.Prior) {
			t.Fatalf("%s has %+v and the precision %v, and a recount gives %+v", rule.ID, rule.Record, rule.Precision, want)
		}
	}
}

func (m *model) checkAgainstItsBug(t *rapid.T, f models.Finding) {
	voted := f.Decision != nil && f.Decision.CountsForRule
	for _, other := range m.sameBug(f) {
		switch otherVoted := other.Decision != nil && other.Decision.CountsForRule && other.Check.Rule.Condition == f.Check.Rule.Condition; {
		case f.BaseURL == other.BaseURL && hasLiveTicket(f) && hasLiveTicket(other):
			t.Fatalf("one bug has live tickets on findings %d and %d", f.ID, other.ID)
		case f.BaseURL == other.BaseURL && isListed(f) && isListed(other):
			t.Fatalf("one bug is listed as findings %d (%s) and %d (%s)", f.ID, f.State, other.ID, other.State)
		case f.Decision != nil && f.Decision.CountsForRule && otherVoted:
			t.Fatalf("one bug has votes on findings %d and %d", f.ID, other.ID)
		case otherVoted:
			voted = true
		}
	}
	if f.Decision != nil && !voted {
		t.Fatalf("finding %d is decided, and its bug has no vote", f.ID)
	}
	if f.State == models.StateRejected && f.Reason == models.ReasonMemory {
		memories, err := m.Store.MemoriesAbout(t.Context(), f)
		must(t, err)
		if len(memories) == 0 {
			t.Fatalf("finding %d stays rejected by a dismissal that is gone", f.ID)
		}
	}
}

func (m *model) checkDiagnosis(t *rapid.T, f models.Finding) {
	if f.Ticket == nil {
		return
	}
	diagnosis, err := m.Store.Diagnosis(t.Context(), f.ID)
	must(t, err)
	if diagnosis.Result == nil {
		t.Fatalf("the ticket of finding %d has no diagnosis: %+v", f.ID, f.Ticket)
	}
}

func withVote(record models.Record, choice models.Choice) models.Record {
	switch choice {
	case models.ChoiceApprove:
		record.Confirmed++
	case models.ChoiceFalsePositive:
		record.FalsePositive++
	default:
		record.WontFix++
	}
	return record
}
