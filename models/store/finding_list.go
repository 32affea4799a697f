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
	page, err := findingPage(s.wholeFindings(ctx), query, func(w wholeFinding) position {
		return position{w.Columns.Critical, w.Columns.ID}
	})
	return models.Page[models.Finding]{Items: modelsOf(page.Items), Next: page.Next}, err
}

// FindingRows returns a page of a list. It reads no document, so it stays cheap however large the findings are.
func (s *Store) FindingRows(ctx context.Context, query models.FindingQuery) (models.Page[models.FindingRow], error) {
	rows := s.db.WithContext(ctx).Table("findings f").Joins(joinDecision).Joins(joinTicket).Select(`
		f.id, f.state, f.title, f.rule, f.oracle, f.source, f.route, f.reason, f.outcome, f.grade, f.critical, f.spot_check,
		f.k, f.n, f.score, f.seen, f.path, f.screenshot, f.created_at,
		d.choice, t.key AS ticket_key, t.status AS ticket_status, ` + selectReplaying)
	page, err := findingPage(rows, query, func(row models.FindingRow) position { return position{row.Critical, row.ID} })
	for i := range page.Items {
		page.Items[i].CreatedAt = page.Items[i].CreatedAt.UTC()
	}
	return page, err
}

// CountFindings returns the number of a project's findings in each state.
func (s *Store) CountFindings(ctx context.Context, project string) (map[models.State]int, error) {
	var rows []struct {
		State models.State
		Count int
	}
	err := s.db.WithContext(ctx).Raw("SELECT state, count(*) FROM findings WHERE project = ? GROUP BY state", plain(project)).
		Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("counting findings: %w", err)
	}
	counts := make(map[models.State]int, len(rows))
	for _, row := range rows {
		counts[row.State] = row.Count
	}
	return counts, nil
}

// position is a finding's place in a list. A cursor is the position of the last finding of a page.
type position struct {
	critical bool
	id       int64
}

func (p position) cursor() string {
	if p.critical {
		return "c" + strconv.FormatInt(p.id, 10)
	}
	return strconv.FormatInt(p.id, 10)
}

func positionOf(cursor string) (position, bool) {
	digits, critical := strings.CutPrefix(cursor, "c")
	id, err := strconv.ParseInt(digits, 10, 64)
	return position{critical, id}, err == nil && id > 0
}

func findingPage[T any](db *gorm.DB, query models.FindingQuery, at func(T) position) (models.Page[T], error) {
	if faults := queryFaults(query); len(faults) > 0 {
		return models.Page[T]{}, &models.Error{Kind: models.ErrInvalid, Message: "these findings cannot be listed", Faults: faults}
	}
	db = db.Where("f.project = ?", plain(query.Project))
	after, continued := positionOf(query.Cursor)
	if query.State == "" {
		// By ID alone, so that a finding that turns critical between two pages is not passed over.
		db = db.Order("f.id DESC")
		if continued {
			db = db.Where("f.id < ?", after.id)
		}
	} else {
		db = db.Where("f.state = ?", query.State).Order("f.critical DESC, f.id DESC")
		if continued {
			db = db.Where("(f.critical, f.id) < (?, ?)", after.critical, after.id)
		}
	}
	size := min(cmp.Or(query.Limit, defaultPageSize), maxPageSize)
	var page models.Page[T]
	if err := db.Limit(size + 1).Scan(&page.Items).Error; err != nil {
		return models.Page[T]{}, fmt.Errorf("listing findings: %w", err)
	}
	if len(page.Items) > size {
		page.Items = page.Items[:size]
		page.Next = at(page.Items[size-1]).cursor()
	}
	return page, nil
}

func queryFaults(query models.FindingQuery) []models.Fault {
	var faults []models.Fault
	if query.State != "" && !slices.Contains(models.States(), query.State) {
		faults = append(faults, models.Fault{Field: "state", Message: fmt.Sprintf("%.40q is not one of %v", query.State, models.States())})
	}
	if query.Limit < 0 {
		faults = append(faults, models.Fault{Field: "limit", Message: fmt.Sprintf("give a number from 1 to %d", maxPageSize)})
	}
	if _, ok := positionOf(query.Cursor); !ok && query.Cursor != "" {
		faults = append(faults, models.Fault{Field: "cursor", Message: "pass the `next` of the page before, unchanged"})
	}
	return faults
}
