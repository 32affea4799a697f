package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// NoteOpened records that a person has seen a finding's page.
func (s *Store) NoteOpened(ctx context.Context, finding int64) error {
	if err := s.db.WithContext(ctx).Exec("INSERT INTO opened_findings VALUES (?) ON CONFLICT DO NOTHING", finding).Error; err != nil {
		return fmt.Errorf("noting that finding %d was opened: %w", finding, err)
	}
	return nil
}

// TakeDigest reports whether a project has had no digest today, in UTC, and if so makes this today's.
// Of several processes that ask together, only one is told yes.
func (s *Store) TakeDigest(ctx context.Context, project string) (bool, error) {
	result := s.db.WithContext(ctx).Exec(`INSERT INTO digests (project, day) VALUES (?, ?::text::date)
		ON CONFLICT (project) DO UPDATE SET day = excluded.day WHERE digests.day < excluded.day`, project, s.Now().UTC().Format(time.DateOnly))
	if result.Error != nil {
		return false, fmt.Errorf("reading the last digest of %s: %w", project, result.Error)
	}
	return result.RowsAffected > 0, nil
}

// Digest returns what waits for people in a project, with so many findings of each list.
func (s *Store) Digest(ctx context.Context, project string, most int) (digest models.Digest, err error) {
	if digest.Queue, err = s.digestList(ctx, project, "state = 'queued'", most); err != nil {
		return digest, err
	}
	digest.Unopened, err = s.digestList(ctx, project,
		"state = 'suspect' AND outcome = 'reproduced' AND reason = 'score' AND NOT EXISTS (SELECT FROM opened_findings WHERE finding_id = f.id)", most)
	return digest, err
}

func (s *Store) digestList(ctx context.Context, project, condition string, most int) (models.DigestList, error) {
	var rows []struct {
		models.DigestItem
		Total int
	}
	err := s.db.WithContext(ctx).Raw("SELECT id, title, count(*) OVER () AS total FROM findings f WHERE project = ? AND "+condition+
		" ORDER BY urgency DESC, id DESC LIMIT ?", project, most).Scan(&rows).Error
	if err != nil {
		return models.DigestList{}, fmt.Errorf("reading the digest of %s: %w", project, err)
	}
	list := models.DigestList{First: []models.DigestItem{}}
	for _, row := range rows {
		list.Count, list.First = row.Total, append(list.First, row.DigestItem)
	}
	return list, nil
}
