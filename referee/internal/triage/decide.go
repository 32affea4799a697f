package triage

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
)

const maxNote = 10_000

// Decide records a person's decision. Seen is the state in which they saw the finding, or empty if that is not known.
func (s *Service) Decide(ctx context.Context, id int64, decision models.Decision, seen models.State) (models.Decided, error) {
	if faults := decisionFaults(decision); len(faults) > 0 {
		return models.Decided{}, &models.Error{Kind: models.ErrInvalid, Message: "the decision was not taken", Faults: faults}
	}
	decision.Origin = ""
	return s.ChangeDecision(ctx, id, "", func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		standing, approved := finding.Decision, decision.Choice == models.ChoiceApprove
		switch {
		case standing != nil && standing.Choice == decision.Choice && standing.Cause == decision.Cause:
			return nil
		case standing != nil:
			return models.Errorf(models.ErrConflict, "%s has already decided on this finding (%s): undo that first", standing.By, standing.InWords())
		case approved && finding.State == models.StateFixed && seen != "" && seen != models.StateFixed:
			return models.Errorf(models.ErrConflict,
				"finding %d has been fixed since you opened it, so no ticket was filed: approve it again if you still want one", id)
		}
		if err := finding.SetDecision(ctx, &decision); err != nil {
			return err
		}
		if approved {
			if err := finding.File(ctx, false); err != nil {
				return err
			}
		}
		said := decision.InWords() + ". " + decision.Note
		if err := finding.TellTicket(ctx, models.TicketNote{Text: decision.By + " decided in Referee: " + said}); err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{Kind: models.EventDecided, Actor: decision.By, Detail: strings.TrimSpace("Decided: " + said)})
	})
}

// Undo withdraws the standing decision, if there is one. Unless at is zero, that must have been taken at that time.
func (s *Service) Undo(ctx context.Context, id int64, actor string, at time.Time) (models.Decided, error) {
	return s.ChangeDecision(ctx, id, "", func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		standing := finding.Decision
		if standing == nil {
			return nil
		}
		if !at.IsZero() && !standing.At.Equal(at) {
			return models.Errorf(models.ErrConflict, "%s has decided on this finding since (%s), and that decision stands", standing.By, standing.InWords())
		}
		if err := finding.SetDecision(ctx, nil); err != nil {
			return err
		}
		if err := takeBackFromTicket(ctx, tx, finding, fmt.Sprintf("%s undid the decision of %s in Referee (%s).", actor, standing.By, standing.InWords())); err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{Kind: models.EventUndone, Actor: actor, Detail: fmt.Sprintf("Undid the decision of %s: %s.", standing.By, standing.InWords())})
	})
}

// takeBackFromTicket removes a ticket that an approval made, if it is still here. Any other hears of the undo.
func takeBackFromTicket(ctx context.Context, tx *lifecycle.Tx, finding *lifecycle.Locked, text string) error {
	if finding.Ticket == nil {
		return nil
	}
	if !finding.Ticket.Automatic && finding.Ticket.Delivery == models.IssueNotSent {
		return finding.Unfile(ctx)
	}
	filing, err := tx.Filing(ctx, finding.ID)
	if err != nil {
		return err
	}
	return finding.TellTicket(ctx, models.TicketNote{Text: text, Reopen: filing.ClosedByReferee})
}

// ChangeDecision does work that may change a finding's decision, and then brings the other findings of its bug in line.
// It reports the rule's record before and after.
func (s *Service) ChangeDecision(ctx context.Context, id int64, origin models.DecisionOrigin, work func(*lifecycle.Tx, *lifecycle.Locked) error) (decided models.Decided, err error) {
	decided.Finding, err = s.Findings.WithGates(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if err := lifecycle.RefuseMerged(finding.Finding); err != nil {
			return err
		}
		project, err := tx.HoldSettings(ctx, finding.Project)
		if err != nil {
			return err
		}
		bug, err := findBug(ctx, tx, project.Project, finding)
		if err != nil {
			return err
		}
		memories, err := tx.DismissalOf(ctx, finding.Project, id)
		if err != nil {
			return err
		}
		rule := projects.CurrentRule(project.Project, finding.Check.Rule)
		record, err := tx.LockRecord(ctx, finding.Project, rule)
		if err != nil {
			return err
		}
		decided.Before = standingOf(project.Project, rule, record)

		// The score that a decision freezes is the one that the person was shown.
		if err := catchUp(ctx, tx.Store, &finding.Finding); err != nil {
			return err
		}
		before := finding.Finding
		if err := work(tx, finding); err != nil {
			return err
		}
		if decided.Unchanged = finding.Decision == before.Decision; !decided.Unchanged {
			if err := bug.followDecision(ctx, before, memories, origin); err != nil {
				return err
			}
		}
		record, err = tx.Record(ctx, finding.Project, rule)
		decided.After = standingOf(project.Project, rule, record)
		return err
	})
	if err != nil {
		return models.Decided{}, err
	}
	for _, rule := range []string{decided.Finding.Rule, decided.Finding.Check.SourceRule()} {
		if rule != "" {
			decided.Queue.Add(s.rescoreNow(ctx, decided.Finding.Project, rule, rescoredWithDecision).moves)
		}
	}
	decided.Finding, err = s.Finding(ctx, id)
	return decided, err
}

func decisionFaults(decision models.Decision) []models.Fault {
	var faults []models.Fault
	if decision.InWords() == "" {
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
