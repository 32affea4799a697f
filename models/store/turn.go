package store

import (
	"context"
	"slices"

	"referee/models"
)

// turnOf is SQL for the runs on either side of the last time that a bug was fixed or came back: after and before.
// It takes the finding from the table f.
const turnOf = `SELECT turn.run_id AS after, (
		SELECT run_id FROM finding_events e WHERE e.finding_id = f.id AND e.run_id IS NOT NULL AND e.id < turn.id
			AND e.kind = ANY (CASE WHEN f.regressed THEN '{fixed}'::text[] ELSE '{judged,still_there,regressed}' END)
		ORDER BY e.id DESC LIMIT 1) AS before
	FROM finding_events turn WHERE turn.finding_id = f.id AND turn.run_id IS NOT NULL
		AND (f.regressed AND turn.kind = 'regressed' OR turn.kind = 'fixed' AND (SELECT finished_at FROM runs WHERE id = turn.run_id) = f.fixed_at)
	ORDER BY turn.id DESC LIMIT 1`

// Turn returns the last run before a finding was fixed or came back, and the run that showed it. It returns none if
// neither has happened.
func (s *Store) Turn(ctx context.Context, finding int64) ([]models.FindingRun, error) {
	runs, err := s.runsWhere(ctx, "id IN (SELECT unnest(ARRAY[before, after]) FROM findings f, LATERAL ("+turnOf+") turn WHERE f.id = ?)", finding)
	if len(runs) < 2 {
		return nil, err
	}
	slices.Reverse(runs)
	return runs, nil
}
