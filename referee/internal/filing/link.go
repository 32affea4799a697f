package filing

import (
	"context"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tracker"
)

// Link makes an issue that the tracker already has the finding's ticket, and approves the finding if nobody has.
func (s *Service) Link(ctx context.Context, id int64, keyOrURL string, by models.Principal) (models.Decided, error) {
	slug, err := s.Store.ProjectOfFinding(ctx, id)
	if err != nil {
		return models.Decided{}, err
	}
	in, err := s.trackerOf(ctx, slug)
	if models.KindOf(err) == models.ErrConflict {
		return models.Decided{}, notLinked(err)
	}
	if err != nil {
		return models.Decided{}, err
	}
	site, issue, err := findIssue(ctx, in, strings.TrimSpace(keyOrURL))
	if err != nil {
		return models.Decided{}, err
	}
	return s.Triage.ChangeDecision(ctx, id, "", func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if finding.Ticket != nil && finding.Ticket.Key == issue.Key {
			return nil
		}
		event, err := approveForLink(ctx, finding, by, in.Name())
		if err != nil {
			return err
		}
		filing, err := tx.Filing(ctx, id)
		if err != nil {
			return err
		}
		filing.Site, filing.IssueID, filing.UnsureSince, filing.Linked, filing.NeedsPerson = site, issue.ID, time.Time{}, true, false
		filing.Writing, filing.Files, filing.Complete = "", nil, false
		filing.Closure = closingOf(issue, in, &filing).id
		if filing.Creates > 0 {
			filing.DoublesUntil = tx.Now().Add(sweepEvery)
		}
		showIssue(finding.Ticket, issue)
		finding.Ticket.Waiting, event.Detail = "", event.Detail+"Linked the issue "+issue.Key+" as the ticket."
		if err := finding.SaveTicket(ctx, filing); err != nil {
			return err
		}
		if err := tx.WakeTicket(ctx, id); err != nil {
			return err
		}
		return finding.Save(ctx, event)
	})
}

func notLinked(cause error) error {
	return models.Errorf(models.ErrUnavailable, "the issue was not linked, because %v", cause)
}

func findIssue(ctx context.Context, in tracker.Tracker, pasted string) (site string, issue tracker.Issue, err error) {
	invalid := func(message string) error {
		return &models.Error{Kind: models.ErrInvalid, Message: "the issue was not linked", Faults: []models.Fault{{Field: "issue", Message: message}}}
	}
	key, found := in.IssueKey(pasted)
	if !found {
		return "", issue, invalid("give the issue's key, such as " + key + ", or the address of its page")
	}
	client, err := in.Connect(ctx)
	if err != nil {
		return "", issue, notLinked(err)
	}
	issue, err = client.Issue(ctx, key)
	switch {
	case tracker.Refused(err) && tracker.NotFound(err):
		return "", issue, invalid(in.Name() + " shows no issue " + key + " to Referee's account: check the key")
	case err != nil:
		return "", issue, notLinked(err)
	case models.Origin(pasted) != "" && !client.Hosts(pasted):
		return "", issue, invalid("that address is not on " + client.Site() + ", this project's " + in.Name() + ": give an issue there")
	default:
		return client.Site(), issue, nil
	}
}

// approveForLink leaves a finding approved, with a ticket that has no issue that the tracker shows.
func approveForLink(ctx context.Context, finding *lifecycle.Locked, by models.Principal, trackerName string) (models.Event, error) {
	event := models.Event{Kind: models.EventTicket, Actor: by.Name}
	ticket, standing := finding.Ticket, finding.Decision
	switch {
	case ticket != nil && ticket.Key != "" && ticket.Delivery != models.IssueUnseen:
		return event, models.Errorf(models.ErrConflict, "this finding's ticket is %s already: link the two issues in %s", ticket.Key, trackerName)
	case standing != nil && standing.Choice != models.ChoiceApprove:
		return event, models.Errorf(models.ErrConflict, "%s has dismissed this finding (%s): undo that first", standing.By, standing.InWords())
	case standing == nil:
		event.Kind, event.Detail = models.EventDecided, "Decided: approved. "
		if err := finding.SetDecision(ctx, &models.Decision{Choice: models.ChoiceApprove, By: by.Name, UserID: by.UserID}); err != nil {
			return event, err
		}
	}
	return event, finding.File(ctx, false)
}
