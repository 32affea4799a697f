package referee_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"referee/models"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

const (
	totalRule = "total-is-two"
	// A bug makes the total 3, which the typo lets pass.
	soundCondition, otherCondition, typoCondition = "total == 2", "total < 3", "total > 2"
)

// modelBugs are the rules that the site's bugs break.
var modelBugs = []string{universal, totalRule, totalRule}

func totalIs(condition string) func(*models.Project) {
	return func(p *models.Project) {
		p.Rules = []models.Rule{{
			ID: totalRule, Title: "The total is two", Oracle: models.OracleSpecified, Severity: models.SeverityMajor, Prior: 0.7,
			Condition: condition, Observe: models.Observations{"total": {Selector: ".total", As: models.AsNumber}},
		}}
	}
}

var ruleEdits = map[string]func(*models.Project){
	"restore": totalIs(soundCondition), "reword": totalIs(otherCondition), "mistype": totalIs(typoCondition),
	"delete":    func(p *models.Project) { p.Rules, p.RulesOff = nil, nil },
	"switch on": func(p *models.Project) { p.RulesOff = nil },
	"switch off": func(p *models.Project) {
		p.RulesOff = []string{universal}
		if len(p.Rules) > 0 {
			p.RulesOff = append(p.RulesOff, totalRule)
		}
	},
}

// report is one way to one of the site's bugs.
type report struct {
	bug, way int
	// baseURL is empty, or that of a preview which has the same bugs.
	baseURL string
}

// model is a project on a scripted site whose bugs the test knows. Its jobs are done when the test says so.
type model struct {
	*refereetest.Harness
	jira     *jiratest.Server
	ahead    atomic.Int64
	projects int

	slug     string
	mended   map[int]bool
	reports  map[int64]report
	findings []models.Finding
}

func newModelServer(t *testing.T) *model {
	m := &model{jira: jiratest.New(t, jiratest.Cloud)}
	now := func() time.Time { return time.Now().Add(time.Duration(m.ahead.Load())) }
	m.jira.Configure(func(site *jiratest.Site) { site.Now, site.NoAttachments = now, true })
	m.Harness = refereetest.New(t, func(config *referee.Config) {
		config.Store, config.Diagnoser, config.Logger = config.Store.WithClock(now), m, slog.New(slog.DiscardHandler)
	})
	m.Stop()
	m.Replayer.Follow(m.replay)
	return m
}

func (m *model) newProject(t *rapid.T) *model {
	m.projects++
	m.slug, m.mended, m.reports, m.findings = fmt.Sprint("model-", m.projects), map[int]bool{}, map[int64]report{}, nil
	project := models.NewProject(refereetest.BaseURL)
	project.Jira = m.jira.Settings()
	totalIs(soundCondition)(&project)
	withPreviews(&project)
	if rapid.Bool().Draw(t, "files by itself") {
		fileAtOnce(&project)
	}
	_, err := m.Service.ApplyProject(t.Context(), m.slug, project, "lead")
	must(t, err)
	return m
}

func (m *model) replay(_ context.Context, c judge.Case) models.Run {
	if c.Project.SwitchedOff(c.Check.Rule.ID) {
		return models.Run{}
	}
	var sent report
	_, _ = fmt.Sscanf(c.Check.Bundle.Title, "Bug %d", &sent.bug)
	total := map[bool]float64{true: 2, false: 3}[m.mended[sent.bug]]
	fails := m.mended[sent.bug] == (c.Check.Rule.Condition == typoCondition)
	run := refereetest.Run(map[bool]string{true: "RRR", false: strings.Repeat("H", 12)}[fails])
	for i := range run.Attempts {
		attempt := &run.Attempts[i]
		attempt.URL = fmt.Sprintf("%s/page-%c", c.Project.At(c.Check.Site()).BaseURL, 'a'+sent.bug)
		if c.Check.Rule.ID == totalRule {
			attempt.Structure, attempt.Observed = "cart", models.Values{"total": models.Number(total)}
		} else if fails {
			attempt.Signals = []models.Signal{{Kind: models.SignalJSError, Text: "cart is undefined"}}
		}
	}
	return run
}

func (*model) Diagnose(context.Context, judge.Case, models.Run, judge.Budget) (models.Diagnosis, error) {
	return models.Diagnosis{Note: "No step can be left out."}, nil
}

func (m *model) submit(t *rapid.T, sent report) {
	bundle := refereetest.Bundle(fmt.Sprintf("Bug %d by way %d", sent.bug, sent.way), modelBugs[sent.bug])
	body, err := json.Marshal(bundle)
	must(t, err)
	finding, err := m.Service.Submit(t.Context(), referee.Report{Project: m.slug, BaseURL: sent.baseURL, Body: body, Actor: "agent"})
	if _, known := m.reports[finding.ID]; err == nil && !known {
		m.reports[finding.ID] = sent
	}
	m.settle(t, err)
}

// settle takes a refusal as an answer, and does all the work that an action has set off.
func (m *model) settle(t *rapid.T, err error) {
	if kind := models.KindOf(err); kind != models.ErrConflict && kind != models.ErrInvalid {
		must(t, err)
	} else {
		t.Logf("refused: %.100s", err)
	}
	for rounds, busy := 0, true; busy; rounds++ {
		if rounds > 20 {
			t.Fatal("the findings keep setting off runs")
		}
		m.findings, busy = nil, false
		for _, id := range slices.Sorted(maps.Keys(m.reports)) {
			finding, err := m.Store.Finding(t.Context(), id)
			must(t, err)
			m.findings, busy = append(m.findings, finding), busy || finding.Replaying
		}
		for _, finding := range m.findings {
			if finding.Replaying || finding.Ticket != nil {
				must(t, m.Service.DoJobsOf(t.Context(), finding.ID))
			}
		}
	}
	for _, f := range m.findings {
		t.Logf("  %d %q: %s %s under %q", f.ID, f.Title, f.State, f.Reason, f.Check.Rule.Condition)
	}
}

// pick draws by place, so that a sequence that fails can be played again in another project.
func (m *model) pick(t *rapid.T, fits func(models.Finding) bool) models.Finding {
	fitting := slices.DeleteFunc(slices.Clone(m.findings), func(f models.Finding) bool { return !fits(f) })
	if len(fitting) == 0 {
		t.Skip("no finding fits")
	}
	return fitting[rapid.IntRange(0, len(fitting)-1).Draw(t, "finding")]
}

// sameBug returns the other findings of a finding's bug. What has been split off is a bug of its own, and so is what
// only the typo makes of a sound page.
func (m *model) sameBug(finding models.Finding) []models.Finding {
	byTypo := func(f models.Finding) bool { return f.Check.Rule.Condition == typoCondition }
	return slices.DeleteFunc(slices.Clone(m.findings), func(other models.Finding) bool {
		return other.ID == finding.ID || m.reports[other.ID].bug != m.reports[finding.ID].bug ||
			other.KeptApart || finding.KeptApart || byTypo(other) != byTypo(finding)
	})
}

func (m *model) memories(t *rapid.T) []models.Memory {
	page, err := m.Store.Memories(t.Context(), m.slug, "")
	must(t, err)
	return page.Items
}

func (m *model) rules(t *rapid.T) []models.RuleStanding {
	rules, err := m.Service.Rules(t.Context(), m.slug)
	must(t, err)
	return rules
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
