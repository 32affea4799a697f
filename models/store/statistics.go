package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"referee/models"
)

// fromRecent is a project's replayed findings since a time, each once, with their standing decisions.
const fromRecent = ` FROM findings f LEFT JOIN decisions d ON d.finding_id = f.id AND d.undone_at IS NULL
	WHERE f.project = ? AND f.created_at >= ? AND f.state <> 'merged' AND f.oracle <> 'review'`

// Cohorts groups the findings since a time that were neither rejected nor are pending. Paths count as alike if the same
// of the surfaces match them.
func (s *Store) Cohorts(ctx context.Context, project string, since time.Time, surfaces []models.Surface) ([]models.Cohort, error) {
	var cohorts []models.Cohort
	err := s.db.WithContext(ctx).Raw(`SELECT oracle, reason NOT IN ('blocked', 'state', 'below_bar', 'another_look') AS passed_bar,
		reason IN ('gateway', 'backed') OR base_url <> '' AS gateway, grade, k, n, rule_precision AS "precision", coalesce(choice, '') AS choice, min(path COLLATE "C") AS path, count(*)`+fromRecent+`
		AND route IN ('suspect', 'queue', 'file')
		GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, ?`, plain(project), since, matchesOf(surfaces)).Scan(&cohorts).Error
	if err != nil {
		return nil, fmt.Errorf("grouping recent findings: %w", err)
	}
	return cohorts, nil
}

// matchesOf is SQL for a list that says which of the surfaces match a finding's path.
func matchesOf(surfaces []models.Surface) clause.Expr {
	asLike := strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`, "*", "%")
	matches := clause.Expr{SQL: "ARRAY[true" + strings.Repeat(", path LIKE ? ", len(surfaces)) + "]"}
	for _, surface := range surfaces {
		matches.Vars = append(matches.Vars, plain(asLike.Replace(surface.Match)))
	}
	return matches
}

// Tallies counts the findings since a time by what became of them.
func (s *Store) Tallies(ctx context.Context, project string, since time.Time) ([]models.Tally, error) {
	var tallies []models.Tally
	// The slack is that with which scores are compared and shown.
	err := s.db.WithContext(ctx).Raw(`SELECT f.source, route, reason, k > 0 AND reason <> 'state' AS reproduced,
		CASE WHEN n = 0 OR route = '' THEN -1 ELSE least(floor((score + 1e-9) * 10)::integer, 9) END AS band,
		coalesce(choice, '') AS choice, count(*)`+fromRecent+" GROUP BY 1, 2, 3, 4, 5, 6", plain(project), since).Scan(&tallies).Error
	if err != nil {
		return nil, fmt.Errorf("counting recent findings: %w", err)
	}
	return tallies, nil
}

// CountSubmissions counts the reports since a time, duplicates included. Like Tallies, it leaves code reviews out.
func (s *Store) CountSubmissions(ctx context.Context, project string, since time.Time) (int, error) {
	return scanOne[int](s.db.WithContext(ctx).Raw(`SELECT count(*) FROM submissions s WHERE project = ? AND at >= ?
		AND NOT EXISTS (SELECT FROM findings WHERE id = s.finding_id AND oracle = 'review')`, plain(project), since), "count of reports")
}

// SuiteRecords counts the reports of each suite since a time, by the verdict of the finding that each made or repeated.
func (s *Store) SuiteRecords(ctx context.Context, project string, since time.Time) (records []models.SuiteRecord, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT s.actor AS suite, count(*) AS failures,
			count(*) FILTER (WHERE f.outcome = ?) AS real, count(*) FILTER (WHERE f.outcome IN ?) AS flaky,
			count(DISTINCT coalesce(f.duplicate_of, f.id)) FILTER (WHERE f.outcome = ?) AS bugs
		FROM submissions s JOIN findings f ON f.id = s.finding_id
		WHERE s.project = ? AND s.at >= ? AND starts_with(f.rule, ?) GROUP BY 1 ORDER BY 1`,
		models.OutcomeReproduced, []models.Outcome{models.OutcomeIntermittent, models.OutcomeNotReproduced}, models.OutcomeReproduced,
		plain(project), since, models.SuiteRule("").ID).Scan(&records).Error
	if err != nil {
		return nil, fmt.Errorf("counting the failures of suites: %w", err)
	}
	return records, nil
}

// QueueByAge counts the findings in the approval queue by the number of whole days since they were submitted.
func (s *Store) QueueByAge(ctx context.Context, project string) (map[int]int, error) {
	var rows []struct{ Days, Count int }
	err := s.db.WithContext(ctx).Raw(`SELECT greatest(date_part('day', ?::timestamptz - created_at), 0)::integer AS days, count(*)
		FROM findings WHERE project = ? AND state = 'queued' GROUP BY 1`, s.Now(), plain(project)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("reading the age of the queue: %w", err)
	}
	counts := make(map[int]int, len(rows))
	for _, row := range rows {
		counts[row.Days] = row.Count
	}
	return counts, nil
}

// FindingsByRule counts the findings of each rule, duplicates aside.
func (s *Store) FindingsByRule(ctx context.Context, project string) (map[string]int, error) {
	var rows []struct {
		Rule  string
		Count int
	}
	err := s.db.WithContext(ctx).Raw("SELECT rule, sum(count) AS count FROM finding_counts WHERE project = ? AND state <> 'merged' GROUP BY rule",
		plain(project)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("counting the findings of rules: %w", err)
	}
	counts := make(map[string]int, len(rows))
	for _, row := range rows {
		counts[row.Rule] = row.Count
	}
	return counts, nil
}

// LastChoices returns the last decisions in the record of a rule, newest first.
func (s *Store) LastChoices(ctx context.Context, project string, rule models.Rule, limit int) ([]models.Choice, error) {
	var choices []models.Choice
	err := s.db.WithContext(ctx).Raw("SELECT choice"+fromStanding+" AND counts_for_rule AND "+ofRecord+" ORDER BY id DESC LIMIT ?",
		plain(project), plain(rule.ID), plain(rule.RecordedCondition()), limit).Scan(&choices).Error
	if err != nil {
		return nil, fmt.Errorf("reading the last decisions on a rule: %w", err)
	}
	return choices, nil
}
