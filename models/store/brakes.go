package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"referee/models"
)

// LockFiling holds back other automatic filings in a project until the transaction ends. Lock the rule's record first.
func (s *Store) LockFiling(ctx context.Context, project string) error {
	return s.lockName(ctx, "filing", project)
}

// AutomaticTicketsSince counts the tickets that a project's scores have filed after a moment.
func (s *Store) AutomaticTicketsSince(ctx context.Context, project string, since time.Time) (count int, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT count(*) FROM tickets t JOIN findings f ON f.id = t.finding_id
		WHERE t.automatic AND t.filed_at > ? AND f.project = ?`, since, plain(project)).Scan(&count).Error
	if err != nil {
		return 0, fmt.Errorf("counting automatic tickets: %w", err)
	}
	return count, nil
}

// RecentDismissals counts the dismissals among the last decisions on a rule's record.
func (s *Store) RecentDismissals(ctx context.Context, project string, rule models.Rule, last int) (count int, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT count(*) FROM (SELECT choice"+fromStanding+" AND counts_for_rule AND "+ofRecord+
		" ORDER BY id DESC LIMIT ?) d WHERE choice <> 'approve'", plain(project), plain(rule.ID), plain(rule.RecordedCondition()), last).
		Scan(&count).Error
	if err != nil {
		return 0, fmt.Errorf("reading the last decisions on a rule: %w", err)
	}
	return count, nil
}

// SelectorsApproved reports whether a person has approved a finding of the check's rule whose bundle supplied the
// same observations.
func (s *Store) SelectorsApproved(ctx context.Context, project string, check models.Check) (approved bool, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT"+fromStanding+" AND counts_for_rule AND choice = 'approve' AND rule = ? AND selectors = ?)",
		plain(project), plain(check.Rule.ID), selectorsKey(check.Bundle.Observe)).Scan(&approved).Error
	if err != nil {
		return false, fmt.Errorf("looking for approved selectors: %w", err)
	}
	return approved, nil
}

// selectorsKey covers the observations together, since two that are each right elsewhere can be wrong as a pair.
func selectorsKey(supplied models.Observations) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(supplied)) {
		observation := supplied[name]
		hash.Write(fmt.Appendf(nil, "%q %q %q %q\n", name, observation.Selector, observation.As, observation.Attribute+observation.Matcher))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
