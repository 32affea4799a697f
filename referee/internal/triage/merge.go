package triage

import (
	"cmp"
	"context"
	"fmt"

	"referee/models"
	"referee/referee/internal/lifecycle"
)

// Merge has a finding join another of its project, or the one that the other has joined, and returns that one.
func (s *Service) Merge(ctx context.Context, id, into int64, actor string) (models.Finding, error) {
	merged, err := s.Findings.WithGates(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		other, err := tx.Finding(ctx, into)
		if err != nil && models.KindOf(err) != models.ErrNotFound {
			return err
		}
		if other.Project != finding.Project || into == id {
			return invalid("the findings were not merged", "into", fmt.Sprintf("%d is not the number of another finding in this project", into))
		}
		primary, err := tx.Lock(ctx, *cmp.Or(other.DuplicateOf, &into))
		if err != nil {
			return err
		}
		if finding.DuplicateOf != nil && *finding.DuplicateOf == primary.ID {
			return nil
		}
		if err := refuseMerge(finding.Finding, primary.Finding); err != nil {
			return err
		}
		r, err := currentRouter(ctx, tx.Store, finding.Project)
		if err != nil {
			return err
		}
		if err := withdrawClaims(ctx, tx, r, finding, fmt.Sprintf("A person merged finding %d", id)); err != nil {
			return err
		}
		return finding.Join(ctx, primary, actor, "A person took them for one bug.")
	})
	if err != nil {
		return models.Finding{}, err
	}
	return s.Store.Finding(ctx, *merged.DuplicateOf)
}

// refuseMerge stops a merge that would lose a vote, a ticket or a real bug.
func refuseMerge(finding, primary models.Finding) error {
	var obstacle string
	switch {
	case finding.DuplicateOf != nil:
		return lifecycle.RefuseMerged(finding)
	case primary.ID == finding.ID:
		obstacle = "that one has joined this one: split it off first"
	case finding.Code != nil || primary.Code != nil:
		obstacle = "code-review findings are merged only by their pattern and their code"
	case !onOneSite(finding, primary):
		obstacle = "they were found at different base URLs, where each is checked again by itself"
	case finding.Decision != nil:
		obstacle = "a decision stands on it, and a group has one vote: undo the decision, or merge the other way"
	case finding.Ticket != nil:
		obstacle = "it has a ticket: merge the other way"
	case finding.Reason == models.ReasonEmpty:
		obstacle = "it is empty, and so a duplicate of nothing"
	case primary.State == models.StateRejected && finding.State != models.StateRejected:
		obstacle = "that one was rejected: merge the other way"
	case primary.Check.Rule.Oracle == models.OracleAgent && finding.Check.Rule.Oracle != models.OracleAgent && primary.Ticket == nil:
		obstacle = "a rule backs it, and the other is only an agent's judgment: merge the other way"
	default:
		return nil
	}
	return models.Errorf(models.ErrConflict, "finding %d was not merged, because %s", finding.ID, obstacle)
}

// Split takes a finding out of the one that it has joined.
func (s *Service) Split(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.Findings.WithGates(ctx, id, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		if finding.DuplicateOf == nil {
			return nil
		}
		return finding.Leave(ctx, actor, "A person took them for two bugs.")
	})
}
