package score_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee/score"
)

func changed(change func(*models.Project)) models.Project {
	project := models.NewProject("")
	change(&project)
	return project
}

func fileFrom(threshold float64) func(*models.Project) {
	return func(p *models.Project) { p.Thresholds.File = threshold }
}

func TestWhatIfRoutesOneFinding(t *testing.T) {
	universal := func(k, n int, precision float64) models.Cohort {
		return models.Cohort{Oracle: "universal", PassedBar: true, Grade: "high", K: k, N: n, Precision: precision, Path: "/checkout/pay", Count: 1}
	}
	medium, agent, belowBar := universal(3, 3, 0.7), universal(3, 3, 0.9), universal(1, 3, 0.9)
	medium.Grade, agent.Oracle, belowBar.PassedBar = "medium", "agent", false
	gateway := universal(3, 3, 0.7)
	gateway.Gateway = true
	trustAll := func(p *models.Project) {
		p.Thresholds, p.Weights = models.Thresholds{}, map[models.Oracle]float64{"agent": 1}
	}
	routeOf := func(r score.Routing) models.Route {
		return map[int]models.Route{r.Suspect.Count: "suspect", r.Queue.Count: "queue", r.File.Count: "file"}[1]
	}
	for name, test := range map[string]struct {
		cohort   models.Cohort
		change   func(*models.Project)
		from, to models.Route
		assumed  int
	}{
		"a threshold that it meets exactly": {universal(3, 3, 0.7), fileFrom(0.56), "queue", "file", 0},
		"one that takes more replays":       {universal(3, 3, 0.7), fileFrom(0.65), "queue", "file", 1},
		"one beyond any replays":            {universal(3, 3, 0.7), fileFrom(0.66), "queue", "queue", 0},
		"a miss ends the replays":           {universal(5, 6, 0.7), fileFrom(0.6), "queue", "queue", 0},
		"a gateway's error":                 {gateway, fileFrom(0.5), "queue", "queue", 0},
		"grade medium":                      {medium, fileFrom(0.5), "queue", "queue", 0},
		"agent judgment":                    {agent, trustAll, "suspect", "suspect", 0},
		"below the bar":                     {belowBar, trustAll, "suspect", "suspect", 0},
		"fewer replays":                     {universal(12, 12, 0.95), func(p *models.Project) { p.Replays.Max = 3 }, "file", "queue", 0},
		"a lower weight":                    {universal(3, 3, 0.7), func(p *models.Project) { p.Weights = map[models.Oracle]float64{"universal": 0.5} }, "queue", "suspect", 0},
		"its surface's threshold":           {universal(12, 12, 0.95), func(p *models.Project) { p.Surfaces[0].Thresholds.File = new(0.9) }, "file", "queue", 0},
		"another surface's": {universal(12, 12, 0.95), func(p *models.Project) {
			p.Surfaces[0] = models.Surface{Match: "/cart*", Thresholds: models.SurfaceThresholds{File: new(0.9)}}
		}, "file", "file", 0},
	} {
		got := score.WhatIf(models.NewProject(""), changed(test.change), []models.Cohort{test.cohort})
		if from, to := routeOf(got.Before), routeOf(got.After); from != test.from || to != test.to || got.Assumed != test.assumed {
			t.Errorf("%s: from %s to %s with %d assumed, want %s, %s, %d", name, from, to, got.Assumed, test.from, test.to, test.assumed)
		}
	}
}

func TestWhatIfHoldsRoutesAgainstDecisions(t *testing.T) {
	cohort := func(oracle models.Oracle, precision float64, choice models.Choice, count int) models.Cohort {
		return models.Cohort{Oracle: oracle, PassedBar: true, K: 12, N: 12, Precision: precision, Choice: choice, Count: count}
	}
	got := score.WhatIf(models.NewProject(""), changed(func(p *models.Project) {
		p.Thresholds.File, p.Weights = 0.6, map[models.Oracle]float64{"specified": 0.3}
	}), []models.Cohort{
		cohort("universal", 0.7, "approve", 5), cohort("universal", 0.7, "false_positive", 2), cohort("universal", 0.7, "", 1),
		cohort("specified", 0.95, "approve", 3), cohort("metamorphic", 0.7, "wont_fix", 4),
	})
	gained := score.Crowd{Count: 8, Record: models.Record{Confirmed: 5, FalsePositive: 2}}
	lost := score.Crowd{Count: 3, Record: models.Record{Confirmed: 3}}
	want := score.Comparison{
		Before: score.Routing{File: lost, Queue: score.Crowd{Count: 12, Record: models.Record{Confirmed: 5, FalsePositive: 2, WontFix: 4}}},
		After:  score.Routing{File: gained, Suspect: lost, Queue: score.Crowd{Count: 4, Record: models.Record{WontFix: 4}}},
		Gained: gained, Lost: lost, Findings: 15, Moved: 11,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNewDeadEnds(t *testing.T) {
	oracles := func(names ...models.Oracle) []models.Oracle { return names }
	filers := oracles("specified", "universal", "business")
	for name, test := range map[string]struct {
		change func(*models.Project)
		want   []score.DeadEnd
	}{
		"no change":         {func(*models.Project) {}, nil},
		"a lower threshold": {fileFrom(0.6), nil},
		"0.90":              {fileFrom(0.9), []score.DeadEnd{{Route: "file", Oracles: oracles("business")}}},
		"above 13/14":       {fileFrom(0.93), []score.DeadEnd{{Route: "file", Oracles: filers}}},
		"three replays":     {func(p *models.Project) { p.Replays.Max = 3 }, []score.DeadEnd{{Route: "file", Oracles: filers}, {Route: "queue", Oracles: oracles("statistical")}}},
		"on one surface":    {func(p *models.Project) { p.Surfaces[0].Thresholds.File = new(0.95) }, []score.DeadEnd{{Surface: "checkout", Route: "file", Oracles: filers}}},
		"a low weight":      {func(p *models.Project) { p.Weights = map[models.Oracle]float64{"metamorphic": 0.5} }, []score.DeadEnd{{Route: "queue", Oracles: oracles("metamorphic")}}},
		"equal thresholds":  {fileFrom(0.5), []score.DeadEnd{{Route: "queue", Oracles: models.Oracles()[:6]}}},
	} {
		if diff := cmp.Diff(test.want, score.NewDeadEnds(models.NewProject(""), changed(test.change))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSummarize(t *testing.T) {
	got := score.Summarize(300, []models.Tally{
		{Source: "a", Reason: "error", Band: -1, Count: 1},
		{Source: "a", Route: "rejected", Reason: "memory", Band: -1, Count: 2},
		{Source: "a", Route: "suspect", Reason: "blocked", Band: 1, Count: 4},
		{Source: "a", Route: "suspect", Reason: "below_bar", Reproduced: true, Band: 2, Count: 8},
		{Source: "b", Route: "suspect", Reason: "score", Reproduced: true, Band: 2, Choice: "false_positive", Count: 16},
		{Source: "b", Route: "queue", Reason: "grade", Reproduced: true, Band: 8, Choice: "approve", Count: 32},
		{Source: "b", Route: "queue", Reason: "daily_cap", Reproduced: true, Band: 8, Count: 64},
		{Source: "b", Route: "file", Reason: "score", Reproduced: true, Band: 9, Count: 128},
	})
	want := score.Insights{Reports: 300, Stopped: [...]int{45, 1, 2, 4, 8, 16, 32, 64}, Sources: []score.SourceInsight{
		{Source: "b", Reproduced: 240, Crowd: score.Crowd{Count: 240, Record: models.Record{Confirmed: 32, FalsePositive: 16}}},
		{Source: "a", Reproduced: 8, Crowd: score.Crowd{Count: 15}},
	}, ByBand: [score.Bands]score.Crowd{
		1: {Count: 4}, 2: {Count: 24, Record: models.Record{FalsePositive: 16}}, 8: {Count: 96, Record: models.Record{Confirmed: 32}}, 9: {Count: 128},
	}}
	if diff := cmp.Diff(want, got); diff != "" || got.Passed(score.GateBrakes) != 128 {
		t.Errorf("%d passed every gate: %s", got.Passed(score.GateBrakes), diff)
	}
}
