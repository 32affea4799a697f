package filing

import (
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tracker"
)

// closing is how an issue was closed. It is zero for one that is open.
type closing struct {
	name   string
	choice models.Choice
	// id changes when the issue is closed in another way, or its name is given another meaning.
	id string
}

// closingOf reads an issue's closing, and notes in the filing a resolution that is left over on an open issue.
func closingOf(issue tracker.Issue, in tracker.Tracker, filing *models.Filing) closing {
	resolved := issue.Resolution + " " + issue.ResolvedAt.Format(time.RFC3339Nano)
	if !issue.Closed {
		filing.Leftover = resolved
		return closing{}
	}
	if resolved == filing.Leftover {
		issue.Resolution = ""
	}
	name, choice := in.Meaning(issue.Status, issue.Resolution)
	return closing{name, choice, fmt.Sprintf("%s: %s", models.FoldResolution(name), choice)}
}

func showIssue(ticket *models.Ticket, issue tracker.Issue) {
	ticket.Key, ticket.URL, ticket.Delivery = issue.Key, issue.URL, models.IssueSent
	ticket.Status, ticket.Closed, ticket.Resolution = issue.Status, issue.Closed, ""
	if issue.Closed {
		ticket.Resolution = issue.Resolution
	}
}

// observe records an issue as it is now. A change in how it is closed is a person's word on the finding.
func (t *ticketSync) observe(ctx context.Context, issue tracker.Issue) error {
	now := closingOf(issue, t.tracker, &t.filing)
	changed, ours := now.id != t.filing.Closure, t.filing.ClosedByReferee && t.filing.Closure == ""
	t.filing.Site, t.filing.Closure = t.client.Site(), now.id
	t.filing.ClosedByReferee = t.filing.ClosedByReferee && issue.Closed && (ours || !changed)
	if !changed || ours || t.finding.DuplicateOf != nil {
		return t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
			showIssue(finding.Ticket, issue)
			if !changed || !ours {
				return nil
			}
			return finding.Save(ctx, models.Event{Kind: models.EventTicket, Detail: fmt.Sprintf("Referee closed %s as %s.", issue.Key, now.name)})
		})
	}
	decided, err := t.Triage.ChangeDecision(ctx, t.finding.ID, models.FromTracker, t.saving(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		showIssue(finding.Ticket, issue)
		event, err := t.count(ctx, finding, now)
		if err != nil {
			return err
		}
		if now.choice == models.ChoiceApprove {
			if err := finding.CheckAgain(ctx, models.TriggerTicketDone); err != nil {
				return err
			}
		}
		return finding.Save(ctx, event)
	}))
	return t.committed(decided.Finding, err)
}

// count makes a closing the finding's one vote.
func (t *ticketSync) count(ctx context.Context, finding *lifecycle.Locked, now closing) (models.Event, error) {
	key, standing := finding.Ticket.Key, finding.Decision
	fromTracker := standing != nil && standing.Origin == models.FromTracker
	event := models.Event{Kind: models.EventTicket, Actor: t.tracker.Name()}
	switch now.choice {
	case "":
		event.Detail = key + " is open again."
		// A bug that was confirmed and has come back is still a real one.
		if !fromTracker || standing.Choice == models.ChoiceApprove {
			return event, nil
		}
	case models.CountsAsNothing:
		event.Detail = fmt.Sprintf("%s was closed as %s, which counts as nothing.", key, now.name)
		if !fromTracker {
			return event, nil
		}
	default:
		if !fromTracker {
			t.filing.Replaced = standing
		}
		vote := models.Decision{Choice: now.choice, By: t.tracker.Name(), Origin: models.FromTracker, Note: fmt.Sprintf("%s was closed as %s.", key, now.name)}
		event.Kind, event.Detail = models.EventDecided, fmt.Sprintf("%s was closed as %s, which counts as: %s.", key, now.name, vote.InWords())
		return event, finding.SetDecision(ctx, &vote)
	}
	event.Kind, event.Detail = models.EventUndone, event.Detail+" Its earlier resolution no longer counts."
	return event, finding.SetDecision(ctx, t.filing.Replaced)
}

// Hear takes a webhook delivery as a hint to read its issue.
func (s *Service) Hear(ctx context.Context, slug, signature string, body []byte) error {
	// One answer for all, so that a stranger does not learn which projects there are.
	refusal := models.Errorf(models.ErrUnauthorized, "the delivery is not signed with the webhook_secret of this project's tracker: give the webhook the same secret")
	from, err := s.trackerOf(ctx, slug)
	if models.KindOf(err) != "" {
		return refusal
	}
	if err != nil {
		return err
	}
	issueID, signed := from.Webhook(signature, body)
	if !signed {
		return refusal
	}
	return s.Store.WakeIssue(ctx, slug, issueID)
}
