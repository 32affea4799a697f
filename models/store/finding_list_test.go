package store_test

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"testing"

	"referee/models"
	"referee/models/store"
)

// addCopies adds findings like the first, with the titles "Common 2", "Common 3" and so on. One in 500 is "Rare".
func addCopies(t testing.TB, raw *sql.DB, count int) {
	t.Helper()
	var columns string
	check(t, raw.QueryRow(`SELECT string_agg(quote_ident(column_name), ',') FROM information_schema.columns
		WHERE table_name = 'findings' AND is_generated = 'NEVER' AND column_name NOT IN ('id', 'title')`).Scan(&columns))
	_, err := raw.Exec(`INSERT INTO findings (title, `+columns+`)
		SELECT CASE WHEN i % 500 = 0 THEN 'Rare ' ELSE 'Common ' END || i, `+columns+`
		FROM findings, generate_series(2, $1::integer + 1) i WHERE id = 1 ORDER BY i`, count)
	check(t, err)
}

func searchFor(words string) models.FindingQuery {
	return models.FindingQuery{Project: "shop", State: models.StateQueued, FindingFilter: models.FindingFilter{Search: words}}
}

func idsOf(t *testing.T, s *store.Store, query models.FindingQuery) (ids []int64) {
	t.Helper()
	for {
		page, err := s.FindingRows(t.Context(), query)
		check(t, err)
		for _, row := range page.Items {
			ids = append(ids, row.ID)
		}
		if query.Cursor = page.Next; page.Next == "" {
			return ids
		}
	}
}

func TestSearchFindsTheStartsOfWords(t *testing.T) {
	s, _ := openShop(t)
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue, Title: "The gift set's total", Rule: "total-adds-up"})
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue, Title: "Größe fehlt", Seen: `"500 GET https://shop.example/check-out/pay"`})
	addFinding(t, s, "blog", models.Verdict{Route: models.RouteQueue, Title: "A gift"})
	for words, want := range map[string][]int64{
		"GIFT tot": {1}, "adds-up": {1}, "#2": {2}, "größ": {2}, "/check-out": {2}, "g": {2, 1},
		"ift": nil, "gift fehlt": nil, `'&|!:*\`: nil, "\x00\xff": nil,
	} {
		if got := idsOf(t, s, searchFor(words)); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", words, got, want)
		}
	}
}

func TestSearchReachesTheEndOfALongList(t *testing.T) {
	s, raw := openShop(t)
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue, Title: "Rare, and the oldest"})
	addCopies(t, raw, 2200)
	if got, want := idsOf(t, s, searchFor("rare")), []int64{2000, 1500, 1000, 500, 1}; !slices.Equal(got, want) {
		t.Errorf("the rare word finds %v, want %v", got, want)
	}
	common := searchFor("comm")
	common.Limit = 200
	if got := idsOf(t, s, common); len(slices.Compact(got)) != 2196 {
		t.Errorf("the common word finds %d, want 2196", len(got))
	}
	for id, want := range map[int64]models.Neighbours{1500: {Previous: 2000, Next: 1000}, 2000: {Next: 1500}, 2: {Previous: 500, Next: 1}} {
		if got, err := s.Neighbours(t.Context(), searchFor("rare"), id); err != nil || got != want {
			t.Errorf("%d lies between %+v (%v), want %+v", id, got, err, want)
		}
	}
}

func TestCountsFollowEveryChangeAndNeverWait(t *testing.T) {
	s, raw := openShop(t)
	addFinding(t, s, "shop", models.Verdict{Route: models.RouteQueue})
	addCopies(t, raw, 9)

	open, err := raw.BeginTx(t.Context(), nil)
	check(t, err)
	_, err = open.Exec("UPDATE findings SET state = 'filed' WHERE id IN (2, 3)")
	check(t, err)
	// This touches the same two tallies, and would wait for ever if it needed their rows.
	_, err = raw.Exec("SET lock_timeout = '1min'; UPDATE findings SET state = 'filed' WHERE id = 4; DELETE FROM findings WHERE id = 5")
	check(t, err)
	check(t, open.Commit())

	want := map[models.State]int{models.StateQueued: 6, models.StateFiled: 3}
	if got, err := s.CountFindings(t.Context(), "shop"); err != nil || !maps.Equal(got, want) {
		t.Errorf("the counts are %v (%v), want %v", got, err, want)
	}
}

func BenchmarkLists(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		s, raw := openShop(b)
		addFinding(b, s, "shop", models.Verdict{Route: models.RouteQueue, Rule: "no-js-error"})
		addCopies(b, raw, size-1)
		_, err := raw.Exec("VACUUM ANALYZE")
		check(b, err)
		b.Run(fmt.Sprint("counts/", size), func(b *testing.B) {
			for b.Loop() {
				_, err := s.CountFindings(b.Context(), "shop")
				check(b, err)
			}
		})
		for _, words := range []string{"", "common", "rare", "absent", "common 9999"} {
			b.Run(fmt.Sprintf("search=%s/%d", words, size), func(b *testing.B) {
				for b.Loop() {
					_, err := s.FindingRows(b.Context(), searchFor(words))
					check(b, err)
				}
			})
		}
	}
}
