package store

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"

	"referee/models"
)

type memoryRow struct {
	ID, FindingID          int64
	Reason                 models.Reason
	Title, Selector        string
	Choice                 models.Choice
	Cause, Note, DecidedBy string
	Surfaces               document[[]models.Fingerprint]
	Hits                   int
	LastHit                *int64
	CreatedAt              time.Time
}

func (r memoryRow) model() models.Memory {
	return models.Memory{
		ID: r.ID, Reason: r.Reason, Finding: r.FindingID, Title: r.Title, Choice: r.Choice, Cause: r.Cause, Note: r.Note, By: r.DecidedBy,
		Selector: r.Selector, Surfaces: r.Surfaces.value, Hits: r.Hits, LastHit: r.LastHit, CreatedAt: r.CreatedAt.UTC(),
	}
}

// memoriesOf selects the memories of a project that still stand, newest first.
func (s *Store) memoriesOf(ctx context.Context, project string) *gorm.DB {
	return s.db.WithContext(ctx).Table("memories m").Joins("JOIN findings f ON f.id = m.finding_id").
		Joins(joinDecision+" AND m.reason = 'memory'").
		Select(`m.*, f.title, d.choice, d.cause, d.note, d.decided_by,
			(SELECT coalesce(sum(hits), 0) FROM memory_hits WHERE memory_id = m.id) AS hits,
			(SELECT finding_id FROM memory_hits WHERE memory_id = m.id ORDER BY last_at DESC LIMIT 1) AS last_hit`).
		Where("m.project = ? AND m.ended_at IS NULL", plain(project)).Order("m.id DESC")
}

func scanMemories(query *gorm.DB) ([]models.Memory, error) {
	var rows []memoryRow
	if err := query.Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("reading a project's memory: %w", err)
	}
	return modelsOf(rows), nil
}

// Memories returns a page of what a project remembers, newest first.
func (s *Store) Memories(ctx context.Context, project, cursor string) (models.Page[models.Memory], error) {
	query := s.memoriesOf(ctx, project).Limit(defaultPageSize + 1)
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return models.Page[models.Memory]{}, &models.Error{Kind: models.ErrInvalid, Message: "the memory cannot be listed", Faults: []models.Fault{
				{Field: "cursor", Message: "pass the `next` of the page before, unchanged"},
			}}
		}
		query = query.Where("m.id < ?", before)
	}
	memories, err := scanMemories(query)
	if len(memories) <= defaultPageSize {
		return models.Page[models.Memory]{Items: memories}, err
	}
	return models.Page[models.Memory]{Items: memories[:defaultPageSize], Next: strconv.FormatInt(memories[defaultPageSize-1].ID, 10)}, nil
}

// Memory returns one entry of a project's memory.
func (s *Store) Memory(ctx context.Context, project string, id int64) (models.Memory, error) {
	memories, err := scanMemories(s.memoriesOf(ctx, project).Where("m.id = ?", id))
	if err != nil {
		return models.Memory{}, err
	}
	if len(memories) == 0 {
		return models.Memory{}, models.Errorf(models.ErrNotFound, "the project's memory has no entry %d: it may have been forgotten already", id)
	}
	return memories[0], nil
}

// MemoriesAbout returns the entries that were made from a finding, or have rejected it.
func (s *Store) MemoriesAbout(ctx context.Context, finding models.Finding) ([]models.Memory, error) {
	return scanMemories(s.memoriesOf(ctx, finding.Project).Where(`m.id IN (SELECT memory_id FROM memory_hits WHERE finding_id = ?
		UNION SELECT id FROM memories WHERE finding_id = ? AND ended_at IS NULL)`, finding.ID, finding.ID))
}

// Dismissals returns the remembered findings that have one of the fingerprints: those that were dismissed, and those
// that had joined them.
// A dismissal holds on its own site, and one in the default environment on all.
func (s *Store) Dismissals(ctx context.Context, project string, prints ...models.Fingerprint) ([]models.Finding, error) {
	return s.findingsAmong(ctx, `SELECT DISTINCT f.id FROM fingerprints p JOIN findings f ON f.id = p.finding_id
		JOIN memories m ON m.finding_id = coalesce(f.duplicate_of, f.id) AND m.ended_at IS NULL AND m.reason = 'memory'
		WHERE p.project = ? AND p.fingerprint IN ? AND f.base_url IN ('', ?) ORDER BY f.id DESC LIMIT ?`, project, prints, s.site.BaseURL, maxAlike)
}

// HasDismissals reports whether a dismissed finding with the fingerprint is remembered.
func (s *Store) HasDismissals(ctx context.Context, project string, fingerprint models.Fingerprint) (found bool, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT EXISTS (SELECT FROM memories m JOIN fingerprints p USING (project, finding_id)
		WHERE project = ? AND m.ended_at IS NULL AND m.reason = 'memory' AND p.likeness = ? AND p.fingerprint = ?)`,
		project, models.LikeCheck, fingerprint).Scan(&found).Error
	if err != nil {
		return false, fmt.Errorf("looking for dismissed findings: %w", err)
	}
	return found, nil
}

// DismissalOf returns the entry of a dismissed finding, if it is remembered.
func (s *Store) DismissalOf(ctx context.Context, project string, finding int64) ([]models.Memory, error) {
	return scanMemories(s.memoriesOf(ctx, project).Where("m.finding_id = ? AND m.reason = ?", finding, models.ReasonMemory))
}

// FlakySelectors returns the entries of the selectors that have these fingerprints.
func (s *Store) FlakySelectors(ctx context.Context, project string, selectors ...models.Fingerprint) ([]models.Memory, error) {
	return scanMemories(s.memoriesOf(ctx, project).Where("m.fingerprint IN ?", selectors))
}

// AddFlakySelector remembers a selector, of which Finding, Selector and Surfaces are read. The findings that led to
// this are used up, so that forgetting it starts the count afresh.
func (s *Store) AddFlakySelector(ctx context.Context, project string, fingerprint models.Fingerprint, memory models.Memory) error {
	err := s.db.WithContext(ctx).Exec(`WITH used AS (DELETE FROM fingerprints WHERE project = ? AND fingerprint = ? AND likeness = ?)
		INSERT INTO memories (project, reason, finding_id, fingerprint, selector, surfaces, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		project, fingerprint, models.LikeFlaky, project, models.ReasonFlakySelector, memory.Finding, fingerprint,
		plain(memory.Selector), document[[]models.Fingerprint]{memory.Surfaces}, s.Now()).Error
	if err != nil {
		return fmt.Errorf("remembering a flaky selector: %w", err)
	}
	return nil
}

// AddMemoryHit counts that an entry has rejected a finding.
func (s *Store) AddMemoryHit(ctx context.Context, memory, finding int64) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO memory_hits AS h (memory_id, finding_id, hits, last_at) VALUES (?, ?, 1, ?)
		ON CONFLICT (memory_id, finding_id) DO UPDATE SET hits = h.hits + 1, last_at = excluded.last_at`, memory, finding, s.Now()).Error
	if err != nil {
		return fmt.Errorf("counting a hit of the memory: %w", err)
	}
	return nil
}

// Forget ends an entry, and returns the findings that it still keeps rejected.
func (s *Store) Forget(ctx context.Context, memory models.Memory) (rejected []int64, err error) {
	err = s.db.WithContext(ctx).Raw(`WITH ended AS (UPDATE memories SET ended_at = ? WHERE id = ?)
		SELECT f.id FROM memory_hits h JOIN findings f ON f.id = h.finding_id WHERE h.memory_id = ? AND f.state = ? AND f.reason = ? ORDER BY f.id`,
		s.Now(), memory.ID, memory.ID, models.StateRejected, memory.Reason).Scan(&rejected).Error
	if err != nil {
		return nil, fmt.Errorf("forgetting entry %d: %w", memory.ID, err)
	}
	return rejected, nil
}

// PassMemory gives an entry, with its hits, to another dismissed finding of the same bug.
func (s *Store) PassMemory(ctx context.Context, memory models.Memory, to int64) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE memories SET finding_id = ?, ended_at = NULL WHERE id = ?", to, memory.ID).Error; err != nil {
		return fmt.Errorf("passing entry %d on: %w", memory.ID, err)
	}
	return nil
}

// rememberDecision keeps a finding in its project's memory for as long as a dismissal of it stands.
func (s *Store) rememberDecision(ctx context.Context, finding models.Finding) error {
	db := s.db.WithContext(ctx)
	if finding.Decision == nil {
		db = db.Exec("UPDATE memories SET ended_at = ? WHERE finding_id = ? AND reason = ? AND ended_at IS NULL", s.Now(), finding.ID, models.ReasonMemory)
	} else if finding.Decision.Choice != models.ChoiceApprove && finding.Reason != models.ReasonEmpty {
		db = db.Exec("INSERT INTO memories (project, reason, finding_id, created_at) VALUES (?, ?, ?, ?)",
			finding.Project, models.ReasonMemory, finding.ID, s.Now())
	}
	if db.Error != nil {
		return fmt.Errorf("remembering the decision on finding %d: %w", finding.ID, db.Error)
	}
	return nil
}
