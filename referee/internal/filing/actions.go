package filing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tracker/adapters"
)

// Test checks all that filing in a project's tracker depends on. If that passes, the waiting tickets are tried at once.
func (s *Service) Test(ctx context.Context, slug string) ([]models.JiraCheck, error) {
	tested, err := s.trackerOf(ctx, slug)
	if err != nil {
		return nil, err
	}
	checks := tested.Check(ctx)
	if slices.ContainsFunc(checks, func(check models.JiraCheck) bool { return check.Result == models.CheckFailed }) {
		return checks, nil
	}
	return checks, errors.Join(s.Store.WakeWaitingTickets(ctx, slug), s.Store.ResumeJira(ctx, slug))
}

// Wait says why the project's tracker does not have all of a finding's ticket yet.
func (s *Service) Wait(ctx context.Context, finding models.Finding) (models.TicketWait, error) {
	filing, err := s.Store.Filing(ctx, finding.ID)
	if models.KindOf(err) == models.ErrNotFound || finding.Ticket == nil {
		return models.TicketWait{}, nil
	}
	if err != nil {
		return models.TicketWait{}, err
	}
	contact, err := s.Store.JiraContact(ctx, finding.Project)
	if err != nil {
		return models.TicketWait{}, err
	}
	project, err := s.Store.Project(ctx, finding.Project)
	if err != nil {
		return models.TicketWait{}, err
	}
	name := "the tracker"
	if found := adapters.For(project.Project); found != nil {
		name = found.Name()
	}
	unsent := finding.Ticket.Delivery == models.IssueNotSent
	_, held := ticketHold(finding, filing, s.Store.Now(), name)
	switch {
	case unsent && !ticketWanted(finding):
		return models.TicketWait{}, nil
	case unsent && held != "":
		return models.TicketWait{Why: held}, nil
	case contact.Problem != "" || finding.Ticket.Waiting != "":
		return models.TicketWait{Why: cmp.Or(contact.Problem, finding.Ticket.Waiting), Stuck: true, NeedsPerson: mayResend(finding, filing)}, nil
	case filing.IssueID == "":
		return models.TicketWait{Why: "it is on its way to " + name}, nil
	case !filing.Complete:
		return models.TicketWait{Why: "its files are on their way to " + name}, nil
	default:
		return models.TicketWait{}, nil
	}
}

// mayResend reports whether only a person can tell if the tracker has the ticket.
func mayResend(finding models.Finding, filing models.Filing) bool {
	return filing.NeedsPerson || finding.Ticket.Delivery == models.IssueUnseen && ticketWanted(finding)
}

// Retry has a waiting ticket tried at once. Resend is a person's word that the tracker does not have it.
func (s *Service) Retry(ctx context.Context, id int64, actor string, resend bool) error {
	_, err := s.Findings.With(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if finding.Ticket == nil {
			return nil
		}
		filing, err := tx.Filing(ctx, id)
		if err != nil {
			return err
		}
		if resend && mayResend(finding.Finding, filing) {
			if err := sendAgain(ctx, finding, filing, actor); err != nil {
				return err
			}
		}
		if err := tx.ResumeJira(ctx, finding.Project); err != nil {
			return err
		}
		return tx.WakeTicket(ctx, id)
	})
	return err
}

func sendAgain(ctx context.Context, finding *lifecycle.Locked, filing models.Filing, actor string) error {
	event := models.Event{Kind: models.EventTicket, Actor: actor, Detail: "Found no issue in the tracker, and had the ticket sent again."}
	if filing.IssueID != "" {
		event.Detail = finding.Ticket.Key + " is gone, so the ticket is sent again."
		// The search may show the deleted issue for a while yet.
		filing.FilingProgress = models.FilingProgress{Doubles: append(filing.Doubles, filing.IssueID), Replaced: filing.Replaced}
	}
	filing.IssueID, filing.NeedsPerson, filing.UnsureSince = "", false, time.Time{}
	*finding.Ticket = models.Ticket{Automatic: finding.Ticket.Automatic, FiledAt: finding.Ticket.FiledAt}
	finding.Ticket.SetDelivery(models.IssueNotSent)
	if err := finding.SaveTicket(ctx, filing); err != nil {
		return err
	}
	return finding.Save(ctx, event)
}

// Close has the open issue of a dismissed finding closed, in the way that stands for the dismissal.
func (s *Service) Close(ctx context.Context, id int64, actor string) error {
	_, err := s.Findings.With(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if finding.State != models.StateDismissed || finding.Ticket == nil || finding.Ticket.Delivery != models.IssueSent {
			return models.Errorf(models.ErrInvalid, "only the issue of a dismissed finding can be closed from here")
		}
		notes, err := tx.TicketNotes(ctx, id)
		if err != nil {
			return err
		}
		if finding.Ticket.Closed || slices.ContainsFunc(notes, func(note models.TicketNote) bool { return note.Close }) {
			return nil
		}
		text := fmt.Sprintf("%s asked Referee to close this ticket (%s).", actor, finding.Decision.InWords())
		if err := finding.Comment(ctx, models.TicketNote{Text: text, Close: true}); err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{Kind: models.EventTicket, Actor: actor, Detail: "Asked for " + finding.Ticket.Key + " to be closed."})
	})
	return err
}
