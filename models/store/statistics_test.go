package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

func TestCohortsPartPathsAsSurfacesDo(t *testing.T) {
	s, _ := openShop(t)
	surfaces := []models.Surface{{Name: "wild", Match: "/a_b*"}, {Name: "exact", Match: `/100%\`}}
	for _, path := range []string{"/a_b", "/a_b/c", "/a-b", "/A_b", "/100"} {
		run := models.Run{Attempts: []models.Attempt{{Result: models.ResultReproduced, URL: "https://shop.example" + path}}}
		addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue, K: 3, N: 3, Score: models.Score{Precision: 0.7}, Run: run})
	}
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteRejected})
	cohorts, err := s.Cohorts(t.Context(), "shop", time.Time{}, surfaces)
	check(t, err)
	got := map[string]int{}
	for _, cohort := range cohorts {
		if cohort.PassedBar && cohort.K == 3 && cohort.N == 3 && cohort.Precision == 0.7 {
			got[models.Project{Surfaces: surfaces}.SurfaceAt(cohort.Path).Name] = cohort.Count
		}
	}
	if want := map[string]int{"wild": 2, "": 3}; len(cohorts) != 2 || !cmp.Equal(got, want) {
		t.Errorf("got %+v", cohorts)
	}
}

// BenchmarkStatistics reads 100,000 findings of the last 30 days, on 1,000 paths, of which every third is decided.
func BenchmarkStatistics(b *testing.B) {
	s, raw := openShop(b)
	addFinding(b, s, "shop", models.Verdict{Rule: "no-js-error", Route: models.RouteQueue})
	const same = "project, state, ever_reproduced, bound_check, verdict, title, rule, oracle, route, reason, outcome, grade, critical, seen, screenshot"
	for _, statement := range []string{
		"INSERT INTO findings (" + same + ", created_at, source, path, k, n, score, rule_precision) SELECT " + same + `,
			now() - i * interval '25 s', 'source-' || i % 20, '/page/' || i % 1000, 3, 3, i % 97 / 97.0, i / 100 / 1000.0
			FROM findings, generate_series(2, 100000) i`,
		`INSERT INTO decisions (finding_id, project, rule, source, choice, cause, note, counts_for_rule, decided_by, decided_at)
			SELECT id, project, rule, source, 'approve', '', '', true, '', now() FROM findings WHERE id % 3 = 0`,
		"VACUUM ANALYZE",
	} {
		_, err := raw.Exec(statement)
		check(b, err)
	}
	since := time.Now().AddDate(0, 0, -30)
	surfaces := []models.Surface{{Match: "/page/*1"}, {Match: "/page/2*"}}
	for name, read := range map[string]func(context.Context) error{
		"cohorts": func(ctx context.Context) error { _, err := s.Cohorts(ctx, "shop", since, surfaces); return err },
		"tallies": func(ctx context.Context) error { _, err := s.Tallies(ctx, "shop", since); return err },
		"ages":    func(ctx context.Context) error { _, err := s.QueueByAge(ctx, "shop"); return err },
		"trend": func(ctx context.Context) error {
			_, err := s.LastChoices(ctx, "shop", models.Rule{ID: "no-js-error"}, 20)
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(b, read(b.Context()))
			}
		})
	}
}
