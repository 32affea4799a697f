package referee

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"referee/models"
	"referee/models/store"
)

const maxNote = 10_000

// Decide records a person's decision, of which Choice, Note, Cause and By are read. An approval files the finding.
// Repeating the standing decision changes nothing, and any other is an error of the kind ErrConflict.
func (s *Service) Decide(ctx context.Context, id int64, decision models.Decision) (models.Decided, error) {
	if faults := decisionFaults(decision); len(faults) > 0 {
		return models.Decided{}, &models.Error{Kind: models.ErrInvalid, Message: "the decision was not taken", Faults: faults}
	}
	if decision.By == jiraActor {
		// Resolutions are known by that name, and reopening an issue withdraws them.
		decision.By += " (signed in to Referee)"
	}
	return s.changeDecision(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if standing := finding.Decision; standing != nil {
			if standing.Choice == decision.Choice && standing.Cause == decision.Cause {
				return nil
			}
			return models.Errorf(models.ErrConflict, "%s has already decided on this finding (%s): undo that first", standing.By, inWords(*standing))
		}
		decision.CountsForRule = countsForRule(*finding, decision)
		if err := tx.AddDecision(ctx, finding, decision); err != nil {
			return err
		}
		if decision.Choice == models.ChoiceApprove && finding.Ticket == nil {
			if err := tx.AddTicket(ctx, finding, false); err != nil {
				return err
			}
		}
		if err := tellTicket(ctx, tx, finding, decision.By+" decided in Referee: "+inWords(decision)+". "+decision.Note); err != nil {
			return err
		}
		detail := strings.TrimSpace("Decided: " + inWords(decision) + ". " + decision.Note)
		return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventDecided, Actor: decision.By, Detail: detail})
	})
}

// Undo withdraws the standing decision, if there is one, and with it an unsent ticket that it made.
// The finding goes back to where its verdict put it, unless Jira has its ticket, which gets a comment.
func (s *Service) Undo(ctx context.Context, id int64, actor string) (models.Decided, error) {
	return s.UndoTakenAt(ctx, id, actor, time.Time{})
}

// UndoTakenAt is Undo for someone who has seen the decision that was taken at a time, unless that is zero.
// If another stands by now, it is an error of the kind ErrConflict.
func (s *Service) UndoTakenAt(ctx context.Context, id int64, actor string, at time.Time) (models.Decided, error) {
	return s.changeDecision(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if finding.Decision == nil {
			return nil
		}
		if standing := finding.Decision; !at.IsZero() && !standing.At.Equal(at) {
			return models.Errorf(models.ErrConflict, "%s has decided on this finding since (%s), and that decision stands", standing.By, inWords(*standing))
		}
		detail := fmt.Sprintf("Undid the decision of %s: %s.", finding.Decision.By, inWords(*finding.Decision))
		note := fmt.Sprintf("%s undid the decision of %s in Referee (%s).", actor, finding.Decision.By, inWords(*finding.Decision))
		if err := tellTicket(ctx, tx, finding, note); err != nil {
			return err
		}
		if err := tx.UndoDecision(ctx, finding); err != nil {
			return err
		}
		if ticket := finding.Ticket; ticket != nil && !ticket.Automatic && ticket.Status == models.TicketNotSent {
			if err := tx.RemoveTicket(ctx, finding); err != nil {
				return err
			}
		}
		return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventUndone, Actor: actor, Detail: detail})
	})
}

// changeDecision does work with the finding and its rule's record locked, and reports the record before and after.
func (s *Service) changeDecision(ctx context.Context, id int64, work func(*store.Store, *models.Finding) error) (models.Decided, error) {
	var before, after models.RuleStanding
	finding, err := s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if err := refuseMerged(*finding); err != nil {
			return err
		}
		project, err := tx.Project(ctx, finding.Project)
		if err != nil {
			return err
		}
		rule := currentRule(project.Project, finding.Check.Rule)
		record, err := tx.LockRecord(ctx, finding.Project, rule)
		if err != nil {
			return err
		}
		before = standingOf(project.Project, rule, record)
		if err := work(tx, finding); err != nil {
			return err
		}
		record, err = tx.Record(ctx, finding.Project, rule)
		after = standingOf(project.Project, rule, record)
		return err
	})
	if err != nil {
		return models.Decided{}, err
	}
	if finding.Rule != "" {
		s.rescoreNow(ctx, finding.Project, finding.Rule, rescoredWithDecision)
	}
	if followsSettings(finding) {
		finding, err = s.store.Finding(ctx, id)
	}
	return models.Decided{Finding: finding, Before: before, After: after}, err
}

// countsForRule is false where a decision says nothing about the rule: it never failed, or the steps were at fault.
func countsForRule(finding models.Finding, decision models.Decision) bool {
	return finding.EverReproduced && decision.Cause != models.BlameSteps
}

func decisionFaults(decision models.Decision) []models.Fault {
	var faults []models.Fault
	if inWords(decision) == "" {
		faults = append(faults, models.Fault{Field: "decision",
			Message: fmt.Sprintf("%.40q is not a decision: use approve, false_positive or wont_fix", decision.Choice)})
	}
	if decision.Cause != "" && (decision.Cause != models.BlameSteps || decision.Choice != models.ChoiceFalsePositive) {
		faults = append(faults, models.Fault{Field: "cause", Message: `the only cause is "steps", on a false positive: use that, or leave it out`})
	}
	if utf8.RuneCountInString(decision.Note) > maxNote {
		faults = append(faults, models.Fault{Field: "note", Message: fmt.Sprintf("is longer than %d characters: shorten it", maxNote)})
	}
	return faults
}

// inWords names a decision for people. It is empty for an unknown choice.
func inWords(decision models.Decision) string {
	switch decision.Choice {
	case models.ChoiceApprove:
		return "approved"
	case models.ChoiceWontFix:
		return "won't fix"
	case models.ChoiceFalsePositive:
		if decision.Cause == models.BlameSteps {
			return "false positive, with the steps at fault"
		}
		return "false positive"
	default:
		return ""
	}
}
