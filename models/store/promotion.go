package store

import (
	"context"
	"fmt"
	"strings"
)

// AgentFindingsMentioning returns the IDs of the undecided findings of agent judgment whose checks hold a text, spaces
// aside. It is a rough sieve, which spares reading most of the others.
func (s *Store) AgentFindingsMentioning(ctx context.Context, project, text string) ([]int64, error) {
	var ids []int64
	err := s.db.WithContext(ctx).Raw(`SELECT id FROM findings WHERE project = ? AND oracle = 'agent' AND state IN ('pending', 'suspect')
		AND strpos(regexp_replace(bound_check::text, ' |\\[nrt]', '', 'g'), regexp_replace(CAST(? AS text), ' |\\[nrt]', '', 'g')) > 0 ORDER BY id`,
		project, document[string]{strings.TrimSpace(text)}).Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("looking for findings with a condition: %w", err)
	}
	return ids, nil
}
