package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
)

func openShop(t testing.TB) (*store.Store, *sql.DB) {
	t.Helper()
	url := storetest.URL(t)
	s, err := store.Open(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	raw, err := sql.Open("pgx", url)
	check(t, err)
	t.Cleanup(func() { raw.Close() })
	for _, slug := range []string{"shop", "blog"} {
		check(t, s.AddProjectVersion(t.Context(), models.ProjectVersion{Slug: slug, Version: 1}, nil))
	}
	return s, raw
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addFinding(t testing.TB, s *store.Store, project string, verdict models.Verdict) models.Finding {
	t.Helper()
	finding := models.Finding{Project: project, Verdict: verdict}
	check(t, s.SaveFinding(t.Context(), &finding, models.Event{Kind: models.EventSubmitted}))
	return finding
}

func TestPagesCoverAListOnceWhileItGrows(t *testing.T) {
	s, _ := openShop(t)
	for i := 1; i <= 7; i++ {
		addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue, Critical: i%2 == 0})
	}
	addFinding(t, s, "blog", models.Verdict{Route: models.RouteQueue})
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteSuspect})

	for _, c := range []struct {
		state models.State
		want  []int64
	}{{"", []int64{9, 7, 6, 5, 4, 3, 2, 1}}, {models.StateQueued, []int64{6, 4, 2, 7, 5, 3, 1}}} {
		var got []int64
		for query := (models.FindingQuery{Project: "shop", State: c.state, Limit: 2}); ; {
			rows, err := s.FindingRows(t.Context(), query)
			check(t, err)
			whole, err := s.Findings(t.Context(), query)
			check(t, err)
			for i, row := range rows.Items {
				if got = append(got, row.ID); whole.Items[i].ID != row.ID || whole.Next != rows.Next {
					t.Fatalf("the two lists differ: %+v and %+v", rows, whole)
				}
			}
			if query.Cursor = rows.Next; rows.Next == "" {
				break
			}
			addFinding(t, s, "shop", models.Verdict{Route: models.RouteRejected})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("state %q: got %v, want %v", c.state, got, c.want)
		}
	}
}

func TestRowShowsTheVerdictDecisionAndTicket(t *testing.T) {
	s, _ := openShop(t)
	finding := addFinding(t, s, "shop", models.Verdict{
		Title: "a\x00b", Seen: strings.Repeat("é", 9000), Rule: "no-js-error", Route: models.RouteQueue, K: 2, N: 3, Score: models.Score{Value: 0.42},
		Run: models.Run{Attempts: []models.Attempt{
			{Result: models.ResultHeld},
			{Result: models.ResultReproduced, URL: "https://shop.example/cart?a=1", Evidence: models.Evidence{Screenshot: "1/2.jpg"}},
		}},
	})
	check(t, s.AddDecision(t.Context(), &finding, models.Decision{Choice: models.ChoiceApprove}))
	check(t, s.AddTicket(t.Context(), &finding, false))
	check(t, s.SaveFinding(t.Context(), &finding, models.Event{Kind: models.EventDecided}))

	page, err := s.FindingRows(t.Context(), models.FindingQuery{Project: "shop"})
	check(t, err)
	want := models.FindingRow{
		ID: 1, State: models.StateFiled, Title: "a\uFFFDb", Rule: "no-js-error", Route: models.RouteQueue, K: 2, N: 3, Marks: "hr", Score: 0.42,
		Seen: strings.Repeat("é", 500), Path: "/cart", Screenshot: "1/2.jpg", Choice: models.ChoiceApprove, CreatedAt: finding.CreatedAt,
		Environment: models.DefaultEnvironment,
	}
	if !slices.Equal(page.Items, []models.FindingRow{want}) {
		t.Errorf("got %+v, want %+v", page.Items, want)
	}
}

func TestBadQueryNamesEveryFault(t *testing.T) {
	s, _ := openShop(t)
	_, err := s.Findings(t.Context(), models.FindingQuery{Project: "shop", State: "open", Limit: -1, Cursor: "1 OR true"})
	if refusal, ok := errors.AsType[*models.Error](err); !ok || refusal.Kind != models.ErrInvalid || len(refusal.Faults) != 3 {
		t.Errorf("got %v, want faults in state, limit and cursor", err)
	}
}

type testJob struct{}

func (testJob) Kind() string { return "test" }

func TestFindingAndJobCommitTogether(t *testing.T) {
	s, raw := openShop(t)
	for want, outcome := range []error{errors.New("changed my mind"), nil} {
		err := s.InTx(t.Context(), func(tx *store.Store) error {
			addFinding(t, tx, "shop", models.Verdict{})
			check(t, tx.Enqueue(t.Context(), testJob{}, nil))
			return outcome
		})
		var findings, jobs int
		check(t, raw.QueryRow("SELECT (SELECT count(*) FROM findings), (SELECT count(*) FROM river_job)").Scan(&findings, &jobs))
		if !errors.Is(err, outcome) || findings != want || jobs != want {
			t.Errorf("after %v: %d findings and %d jobs, want %d of each", err, findings, jobs, want)
		}
	}
}

func TestWatchersHearOfTheirOwnFindingsAlsoAfterALostConnection(t *testing.T) {
	s, raw := openShop(t)
	shop := s.Watch(t.Context(), store.Interest{Project: "shop"})
	<-shop // The connection has been made.
	blog := s.Watch(t.Context(), store.Interest{Project: "blog"})
	for range 2 {
		addFinding(t, s, "shop", models.Verdict{})
		<-shop
	}
	if len(blog) > 0 {
		t.Error("the blog's watcher heard of the shop")
	}

	_, err := raw.Exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'")
	check(t, err)
	<-shop // It has been made again.
	addFinding(t, s, "shop", models.Verdict{})
	<-shop
}

// BenchmarkReads measures the worst case for a record: every finding has a decision, and all are on one rule.
func BenchmarkReads(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		s, raw := openShop(b)
		addFinding(b, s, "shop", models.Verdict{Rule: "no-js-error", Route: models.RouteQueue})
		const columns = `project, state, ever_reproduced, created_at, bound_check, verdict, title, source, rule, oracle,
			route, reason, outcome, grade, critical, k, n, score, seen, path, screenshot`
		for _, statement := range []string{
			fmt.Sprintf("INSERT INTO findings (%s) SELECT %[1]s FROM findings, generate_series(2, %d)", columns, size),
			`INSERT INTO decisions (finding_id, project, rule, source, choice, cause, note, counts_for_rule, decided_by, decided_at)
				SELECT id, project, rule, source, 'approve', '', '', true, '', now() FROM findings`,
			"VACUUM ANALYZE",
		} {
			_, err := raw.Exec(statement)
			check(b, err)
		}
		query := models.FindingQuery{Project: "shop", State: models.StateQueued, Cursor: fmt.Sprint(size / 2)}
		measure := func(name string, read func(context.Context) error) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					check(b, read(b.Context()))
				}
			})
		}
		measure("rows", func(ctx context.Context) error { _, err := s.FindingRows(ctx, query); return err })
		measure("finding", func(ctx context.Context) error { _, err := s.Finding(ctx, 1); return err })
		measure("counts", func(ctx context.Context) error { _, err := s.CountFindings(ctx, "shop"); return err })
		measure("record", func(ctx context.Context) error {
			_, err := s.Record(ctx, "shop", models.Rule{ID: "no-js-error"})
			return err
		})
	}
}
