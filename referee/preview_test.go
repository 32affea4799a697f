package referee_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/score"
)

// fillWithWaiting stores findings of three rules, on two paths, with all sorts of replays.
func fillWithWaiting(t *testing.T, h *refereetest.Harness, count int) (ids []int64) {
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		marks, path, _ := strings.Cut(c.Check.Bundle.Title, " ")
		run := refereetest.Run(marks)
		for i := range run.Attempts {
			run.Attempts[i].URL = refereetest.BaseURL + path
		}
		return run
	})
	for i := range count {
		title := fmt.Sprintf("%s /%s/%c%c", []string{"RRR", "RRH", "RRRRRR", "RHH", "RRR"}[i%5], []string{"cart", "blog"}[i%2], 'g'+i/20, 'g'+i%20)
		ids = append(ids, h.Submit(t, refereetest.Bundle(title, []string{"no-js-error", "no-server-error", "no-console-error"}[i%3])).ID)
	}
	for _, id := range ids {
		h.Verdict(t, id)
	}
	return ids
}

func TestAPreviewSaysWhatSavingDoes(t *testing.T) {
	t.Parallel()
	for name, count := range map[string]int{"finding by finding": 30, "kind by kind": 210} {
		t.Run(name, func(t *testing.T) {
			h := refereetest.New(t)
			fillWithWaiting(t, h, count)
			moved := 0
			for seed := range 6 {
				current, err := h.Store.Project(t.Context(), refereetest.Project)
				if err != nil {
					t.Fatal(err)
				}
				project := randomRouting(current.Project).Example(seed)
				preview, err := h.Service.PreviewProject(t.Context(), current, project)
				if err != nil {
					t.Fatal(err)
				}
				if grouped := preview.Rescoring.Kinds > 0; grouped != (count > 200) {
					t.Errorf("%d findings were tried as %d kinds", count, preview.Rescoring.Kinds)
				}
				wantCounts(t, h, preview.Rescoring.Before)
				h.Change(t, func(p *models.Project) { *p = project })
				wantCounts(t, h, preview.Rescoring.After)
				moved += preview.Rescoring.Moved
			}
			if moved == 0 {
				t.Error("no settings moved a finding")
			}
		})
	}
}

func randomRouting(project models.Project) *rapid.Generator[models.Project] {
	return rapid.Custom(func(t *rapid.T) models.Project {
		share := func() float64 { return rapid.SampledFrom([]float64{0.3, 0.42, 0.5, 0.56, 0.6, 0.7}).Draw(t, "share") }
		project.Thresholds.Queue = share()
		project.Weights = map[models.Oracle]float64{models.OracleUniversal: share() + 0.3}
		project.Surfaces = []models.Surface{{Name: "blog", Match: "/blog*", Thresholds: models.SurfaceThresholds{Queue: new(share())}}}
		project.RulesOff = rapid.SampledFrom([][]string{nil, nil, {"no-js-error"}}).Draw(t, "off")
		return project
	})
}

func wantCounts(t *testing.T, h *refereetest.Harness, want map[models.State]int) {
	t.Helper()
	got, err := h.Store.CountFindings(t.Context(), refereetest.Project)
	for _, state := range models.States() {
		if err != nil || got[state] != want[state] {
			t.Fatalf("the lists hold %v, and the preview said %v (%v)", got, want, err)
		}
	}
}

func TestADecisionRewritesOnlyTheFindingsThatMove(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	ids := fillWithWaiting(t, h, 165)
	project, rule := models.NewProject(refereetest.BaseURL), h.Verdict(t, ids[0]).Check.Rule
	var record models.Record
	for i, choice := range []models.Choice{models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceFalsePositive, models.ChoiceApprove} {
		h.Decide(t, ids[15*i], choice)
		record = record.Add(choice, 1)
		behind := 0
		for _, state := range []models.State{models.StateQueued, models.StateSuspect} {
			query := models.FindingQuery{Project: refereetest.Project, State: state, FindingFilter: models.FindingFilter{Rule: rule.ID}, Limit: 200}
			findings, err := h.Service.Findings(t.Context(), query)
			rows, rowsErr := h.Service.FindingRows(t.Context(), query)
			stored, storedErr := h.Store.Findings(t.Context(), query)
			if err := errors.Join(err, rowsErr, storedErr); err != nil {
				t.Fatal(err)
			}
			for j, finding := range findings.Items {
				want := score.Of(project, rule, record, finding.K, finding.N)
				queued := judge.PassedBar(finding.Verdict) && score.Reaches(want.Value, project.Thresholds.Queue)
				if finding.Score != want || rows.Items[j].Score != want.Value || queued != (state == models.StateQueued) {
					t.Fatalf("after decision %d, finding %d is %s with %+v and listed with %v, want %+v", i+1, finding.ID, state, finding.Score, rows.Items[j].Score, want)
				}
				if stored.Items[j].Score != want {
					behind++
				}
			}
		}
		if behind == 0 {
			t.Errorf("decision %d rewrote every finding of its rule", i+1)
		}
	}
}
