package store

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"referee/models"
)

// searchWindow is how many findings a search reads in the list's order before it turns to the index of words.
const searchWindow = 1000

// listed narrows db, which selects from "findings f", to the stretch of a list that starts at a place. Only the first
// `wanted` findings of the stretch are sure to be among those left.
func (s *Store) listed(ctx context.Context, db *gorm.DB, query models.FindingQuery, from stretch, wanted int) (*gorm.DB, error) {
	db = from.of(db, query)
	if query.Search == "" {
		return db, nil
	}
	// A common word fills a page from the list's first rows, and a rare one is quick in the index. The planner cannot
	// tell which a word's start is, and the wrong way reads every finding.
	search := brief(query.Search)
	var window []struct {
		ID      int64
		Matches bool
	}
	err := from.of(s.db.WithContext(ctx).Table("findings f"), query).
		Select("f.id, f.words @@ (SELECT search_query(?)) IS TRUE AS matches", search).Limit(searchWindow).Scan(&window).Error
	if err != nil {
		return nil, fmt.Errorf("searching findings: %w", err)
	}
	var found []int64
	for _, row := range window {
		if row.Matches && len(found) < wanted {
			found = append(found, row.ID)
		}
	}
	if len(found) < wanted && len(window) == searchWindow {
		// OFFSET keeps the planner from going by the list's order after all.
		matches := s.db.WithContext(ctx).Table("(SELECT * FROM findings WHERE words @@ (SELECT search_query(?)) OFFSET 0) f", search)
		if err := from.of(matches, query).Limit(wanted).Pluck("f.id", &found).Error; err != nil {
			return nil, fmt.Errorf("searching findings: %w", err)
		}
	}
	return db.Where("f.id IN ?", found), nil
}
