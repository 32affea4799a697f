package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// inGroup is true of the submissions of the finding f, and of the findings that have joined it.
const inGroup = "finding_id = ANY (ARRAY(SELECT id FROM findings WHERE duplicate_of = f.id) || f.id)"

// MoveMembers has the findings that joined one finding join another, so that a group never has two levels.
func (s *Store) MoveMembers(ctx context.Context, from, to int64) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE findings SET duplicate_of = ? WHERE duplicate_of = ?", to, from).Error; err != nil {
		return fmt.Errorf("moving the duplicates of finding %d: %w", from, err)
	}
	return nil
}

// MembersJudgedSince returns the findings that have joined a finding, and got their own verdicts at a time or later.
func (s *Store) MembersJudgedSince(ctx context.Context, lead int64, since time.Time) ([]models.Finding, error) {
	return s.findingsAmong(ctx, "SELECT id FROM findings WHERE duplicate_of = ? AND judged_at >= ?", lead, since)
}

// MembersThatReproduced returns the newest few hundred of the findings that have joined a finding, and whose own
// verdicts reproduced.
func (s *Store) MembersThatReproduced(ctx context.Context, lead int64) ([]models.Finding, error) {
	return s.findingsAmong(ctx, "SELECT id FROM findings WHERE duplicate_of = ? AND k > 0 ORDER BY id DESC LIMIT 500", lead)
}

// Group returns how often a finding was reported, and the newest findings that have joined it.
func (s *Store) Group(ctx context.Context, lead int64) (group models.Group, err error) {
	db := s.db.WithContext(ctx)
	var counts struct{ Reports, Merged int }
	err = db.Raw(`SELECT (SELECT count(*) FROM submissions WHERE `+inGroup+`) AS reports,
		(SELECT count(*) FROM findings WHERE duplicate_of = f.id) AS merged FROM findings f WHERE f.id = ?`, lead).Scan(&counts).Error
	if err == nil && counts.Merged > 0 {
		err = db.Raw("SELECT id, title, source, path FROM findings WHERE duplicate_of = ? ORDER BY id DESC LIMIT ?", lead, defaultPageSize).
			Scan(&group.Members).Error
	}
	if err != nil {
		return models.Group{}, fmt.Errorf("reading the duplicates of finding %d: %w", lead, err)
	}
	group.Reports, group.Merged = counts.Reports, counts.Merged
	return group, nil
}

// DeployedSinceLastRun reports whether the site has changed since a finding was last replayed.
func (s *Store) DeployedSinceLastRun(ctx context.Context, finding models.Finding) (deployed bool, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT EXISTS (SELECT FROM deploys WHERE project = ? AND base_url = ?
		AND id > coalesce((SELECT deploy_id FROM runs WHERE finding_id = ? ORDER BY id DESC LIMIT 1), 0))`, finding.Project, finding.Check.Site().BaseURL, finding.ID).
		Scan(&deployed).Error
	if err != nil {
		return false, fmt.Errorf("looking for deploys since the last run of finding %d: %w", finding.ID, err)
	}
	return deployed, nil
}
