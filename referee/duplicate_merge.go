package referee

import (
	"context"
	"fmt"

	"referee/models"
	"referee/models/store"
)

// Merge has a finding join another of its project, or the one that the other has joined, and returns that one.
func (s *Service) Merge(ctx context.Context, id, into int64, actor string) (models.Finding, error) {
	var lead models.Finding
	_, err := s.withGates(ctx, id, func(tx *store.Store, finding *models.Finding) (err error) {
		lead, err = tx.Finding(ctx, into)
		if models.KindOf(err) == models.ErrNotFound || (err == nil && lead.Project != finding.Project) || into == id {
			return &models.Error{Kind: models.ErrInvalid, Message: "the findings were not merged", Faults: []models.Fault{
				{Field: "into", Message: fmt.Sprintf("%d is not the number of another finding in this project", into)},
			}}
		}
		if err == nil {
			lead, err = leadOf(ctx, tx, lead)
		}
		if err == nil {
			lead, err = tx.LockFinding(ctx, lead.ID)
		}
		if err != nil || (finding.DuplicateOf != nil && *finding.DuplicateOf == lead.ID) {
			return err
		}
		if err := refuseMerge(*finding, lead); err != nil {
			return err
		}
		if err := withdrawClaims(ctx, tx, finding); err != nil {
			return err
		}
		if lead, err = tx.Finding(ctx, lead.ID); err != nil { // It may have been the other side of a contradiction.
			return err
		}
		return merge(ctx, tx, finding, &lead, actor, "A person took them for one bug.")
	})
	if err != nil {
		return models.Finding{}, err
	}
	return s.store.Finding(ctx, lead.ID)
}

// refuseMerge stops a merge that would lose a vote, a ticket or a real bug.
func refuseMerge(finding, lead models.Finding) error {
	var obstacle string
	switch {
	case finding.DuplicateOf != nil:
		return refuseMerged(finding)
	case lead.ID == finding.ID:
		obstacle = "that one has joined this one: split it off first"
	case finding.Code != nil || lead.Code != nil:
		obstacle = "code-review findings are merged only by their pattern and their code"
	case finding.Decision != nil:
		obstacle = "a decision stands on it, and a group has one vote: undo the decision, or merge the other way"
	case finding.Ticket != nil:
		obstacle = "it has a ticket: merge the other way"
	case finding.Reason == models.ReasonEmpty:
		obstacle = "it is empty, and so a duplicate of nothing"
	case lead.State == models.StateRejected && finding.State != models.StateRejected:
		obstacle = "that one was rejected: merge the other way"
	case lead.Check.Rule.Oracle == models.OracleAgent && finding.Check.Rule.Oracle != models.OracleAgent && lead.Ticket == nil:
		obstacle = "a rule backs it, and the other is only an agent's judgment: merge the other way"
	default:
		return nil
	}
	return models.Errorf(models.ErrConflict, "finding %d was not merged, because %s", finding.ID, obstacle)
}

// merge has a locked finding join a locked lead, and brings along those that had joined it.
func merge(ctx context.Context, tx *store.Store, finding, lead *models.Finding, actor, because string) error {
	if err := tx.MoveMembers(ctx, finding.ID, lead.ID); err != nil {
		return err
	}
	finding.DuplicateOf = new(lead.ID)
	event := models.Event{Kind: models.EventMerged, Actor: actor, Detail: fmt.Sprintf("Merged into finding %d. %s", lead.ID, because)}
	if err := tx.SaveFinding(ctx, finding, event); err != nil {
		return err
	}
	event.Detail = fmt.Sprintf("Finding %d from %s was merged into this one. %s", finding.ID, finding.Check.Bundle.Source, because)
	return tx.SaveFinding(ctx, lead, event)
}

// Split takes a finding out of the one that it has joined, and has it judged afresh. The referee never merges it again.
func (s *Service) Split(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.withGates(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if finding.DuplicateOf == nil {
			return nil
		}
		lead, err := tx.LockFinding(ctx, *finding.DuplicateOf)
		if err != nil {
			return err
		}
		return split(ctx, tx, finding, &lead, actor, "A person took them for two bugs.")
	})
}

func split(ctx context.Context, tx *store.Store, finding, lead *models.Finding, actor, because string) error {
	finding.DuplicateOf, finding.KeptApart = nil, true
	if err := checkAgain(ctx, tx, finding, models.TriggerSplit); err != nil {
		return err
	}
	event := models.Event{Kind: models.EventSplit, Actor: actor, Detail: fmt.Sprintf("Split from finding %d. %s", lead.ID, because)}
	if err := tx.SaveFinding(ctx, finding, event); err != nil {
		return err
	}
	event.Detail = fmt.Sprintf("Finding %d was split from this one. %s", finding.ID, because)
	return tx.SaveFinding(ctx, lead, event)
}
