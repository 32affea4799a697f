package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"referee/models"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
)

// Findings returns a page of whole findings.
func (s *Store) Findings(ctx context.Context, query models.FindingQuery) (models.Page[models.Finding], error) {
	page, err := findingPage(ctx, s, s.wholeFindings(ctx), query, func(w wholeFinding) position {
		return position{w.Urgency, w.Columns.ID}
	})
	return models.Page[models.Finding]{Items: modelsOf(page.Items), Next: page.Next}, err
}

type listedRow struct{ models.FindingRow }

func (r listedRow) model() models.FindingRow {
	r.CreatedAt = r.CreatedAt.UTC()
	return r.FindingRow
}

// FindingRows returns a page of a list. It reads no document, so it stays cheap however large the findings are.
func (s *Store) FindingRows(ctx context.Context, query models.FindingQuery) (models.Page[models.FindingRow], error) {
	rows := s.db.WithContext(ctx).Table("findings f").Joins(joinDecision).Joins(joinTicket).Select(`
		f.id, f.state, f.title, f.rule, f.oracle, f.source, f.route, f.reason, f.outcome, f.grade, f.critical, f.spot_check,
		` + rankOf(query) + ` AS urgency, f.k, f.n, f.marks, f.score, f.seen, f.path, f.screenshot, f.created_at,
		f.environment, f.base_url, f.compared, f.regressed,
		d.choice, t.key AS ticket_key, ` + selectReplaying + `,
		(SELECT string_agg(left(result, 1), '') FROM runs r, json_array_elements_text(r.progress) result
			WHERE r.finding_id = f.id AND r.finished_at IS NULL AND json_typeof(r.progress) = 'array') AS progress`)
	page, err := findingPage(ctx, s, rows, query, func(row listedRow) position { return position{row.Urgency, row.ID} })
	return models.Page[models.FindingRow]{Items: modelsOf(page.Items), Next: page.Next}, err
}

// Neighbours returns the findings on either side of a finding's place in a list, which need not hold it.
func (s *Store) Neighbours(ctx context.Context, list models.FindingQuery, id int64) (models.Neighbours, error) {
	cursor, err := s.CursorAfter(ctx, list, id)
	if err != nil {
		return models.Neighbours{}, err
	}
	return s.Around(ctx, list, cursor)
}

// CursorAfter marks a finding's place in a list, and stays good when the finding has left it.
func (s *Store) CursorAfter(ctx context.Context, list models.FindingQuery, id int64) (string, error) {
	place, err := s.positionIn(ctx, list, id)
	return place.cursor(), err
}

// CursorFrom is that of a page that begins with a finding.
func (s *Store) CursorFrom(ctx context.Context, list models.FindingQuery, id int64) (string, error) {
	place, err := s.positionIn(ctx, list, id)
	return position{place.urgency, id + 1}.cursor(), err
}

func (s *Store) positionIn(ctx context.Context, list models.FindingQuery, id int64) (position, error) {
	place := position{id: id}
	if err := s.db.WithContext(ctx).Raw("SELECT "+rankOf(list)+" FROM findings f WHERE id = ?", id).Scan(&place.urgency).Error; err != nil {
		return place, fmt.Errorf("placing finding %d: %w", id, err)
	}
	return place, nil
}

// Around returns the findings on either side of a cursor.
func (s *Store) Around(ctx context.Context, list models.FindingQuery, cursor string) (around models.Neighbours, err error) {
	place, _ := positionOf(cursor)
	if around.Previous, err = s.firstOf(ctx, list, stretch{after: place, backwards: true}); err != nil {
		return around, err
	}
	around.Next, err = s.firstOf(ctx, list, stretch{after: place})
	return around, err
}

func (s *Store) firstOf(ctx context.Context, list models.FindingQuery, from stretch) (id int64, err error) {
	db, err := s.listed(ctx, s.db.WithContext(ctx).Table("findings f"), list, from, 1)
	if err != nil {
		return 0, err
	}
	if err := db.Select("f.id").Limit(1).Scan(&id).Error; err != nil {
		return 0, fmt.Errorf("listing findings: %w", err)
	}
	return id, nil
}

// position is a finding's place in a list. A cursor is the position of the last finding of a page.
type position struct {
	// urgency is what rankOf gives.
	urgency int
	id      int64
}

// rankOf is what a list goes by before the ID: critical findings and then spot checks, or else the source's record.
func rankOf(query models.FindingQuery) string {
	if query.NoRule {
		return "(f.rule_precision * 10000)::integer"
	}
	return "f.urgency"
}

func (p position) cursor() string { return fmt.Sprintf("%d-%d", p.urgency, p.id) }

func positionOf(cursor string) (position, bool) {
	first, second, _ := strings.Cut(cursor, "-")
	urgency, urgencyErr := strconv.ParseUint(first, 10, 16)
	id, err := strconv.ParseInt(second, 10, 64)
	return position{int(urgency), id}, urgencyErr == nil && err == nil && id > 0
}

// stretch is the part of a list that lies beyond a position. The zero stretch is the whole list.
type stretch struct {
	after     position
	backwards bool
}

// of applies all of a query but its search to db, which selects from "findings f".
func (s stretch) of(db *gorm.DB, query models.FindingQuery) *gorm.DB {
	db = db.Where("f.project = ?", plain(query.Project))
	if query.Reason != "" {
		db = db.Where("f.reason = ?", plain(string(query.Reason)))
	}
	if query.Rule != "" {
		db = db.Where("f.rule = ?", plain(query.Rule))
	}
	if query.Source != "" && query.Reason == models.ReasonAnotherLook {
		// These go back to everyone who reported them, and not only to the first.
		db = db.Where("EXISTS (SELECT FROM submissions s WHERE s.finding_id = f.id AND s.source = ?)", plain(query.Source))
	} else if query.Source != "" {
		db = db.Where("f.source = ?", plain(query.Source))
	}
	if query.Environment == models.DefaultEnvironment {
		db = db.Where("f.base_url = ''")
	} else if query.Environment != "" {
		db = db.Where("f.environment = ? AND f.base_url <> ''", plain(query.Environment))
	}
	if query.BaseURL != "" {
		db = db.Where("f.base_url = ? AND f.base_url <> ''", plain(query.BaseURL))
	}
	if query.WithoutBlocked {
		db = db.Where("f.reason <> ?", models.ReasonBlocked)
	}
	if query.NoRule {
		db = db.Where("f.state = 'suspect' AND f.oracle = 'agent' AND f.reason = 'score'")
	}
	order, beyond := " DESC", "<"
	if s.backwards {
		order, beyond = " ASC", ">"
	}
	if query.State == "" {
		// By ID alone, so that a finding that turns critical between two pages is not passed over.
		if s.after.id != 0 {
			db = db.Where("f.id "+beyond+" ?", s.after.id)
		}
		return db.Order("f.id" + order)
	}
	if s.after.id != 0 {
		db = db.Where("("+rankOf(query)+", f.id) "+beyond+" (?, ?)", s.after.urgency, s.after.id)
	}
	return db.Where("f.state = ?", query.State).Order(rankOf(query) + order + ", f.id" + order)
}

func findingPage[T any](ctx context.Context, s *Store, db *gorm.DB, query models.FindingQuery, at func(T) position) (page models.Page[T], err error) {
	if faults := queryFaults(query); len(faults) > 0 {
		return page, &models.Error{Kind: models.ErrInvalid, Message: "these findings cannot be listed", Faults: faults}
	}
	after, _ := positionOf(query.Cursor)
	size := min(cmp.Or(query.Limit, defaultPageSize), maxPageSize)
	if db, err = s.listed(ctx, db, query, stretch{after: after}, size+1); err != nil {
		return page, err
	}
	if err := db.Limit(size + 1).Scan(&page.Items).Error; err != nil {
		return models.Page[T]{}, fmt.Errorf("listing findings: %w", err)
	}
	if len(page.Items) > size {
		page.Items = page.Items[:size]
		page.Next = at(page.Items[size-1]).cursor()
	}
	return page, nil
}

var badCursor = models.Fault{Field: "cursor", Message: "pass the `next` of the page before, unchanged"}

func queryFaults(query models.FindingQuery) []models.Fault {
	var faults []models.Fault
	if query.State != "" && !slices.Contains(models.States(), query.State) {
		faults = append(faults, models.Fault{Field: "state", Message: fmt.Sprintf("%.40q is not one of %v", query.State, models.States())})
	}
	if query.Limit < 0 {
		faults = append(faults, models.Fault{Field: "limit", Message: fmt.Sprintf("give a number from 1 to %d", maxPageSize)})
	}
	if _, ok := positionOf(query.Cursor); !ok && query.Cursor != "" {
		faults = append(faults, badCursor)
	}
	return faults
}
