package referee

import (
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/jira"
)

// jiraActor is who a resolution's decision is by.
const jiraActor = "Jira"

// closing is how an issue was closed. It is zero for one that is open.
type closing struct {
	name   string
	choice models.Choice
	// id changes when the issue is closed in another way, or its name is given another meaning.
	id string
}

// closingOf reads an issue's closing, and notes in the filing a resolution that is left over on an open issue.
func closingOf(issue jira.Issue, settings models.Jira, filing *models.Filing) closing {
	resolved := issue.Resolution + " " + issue.ResolvedAt.Format(time.RFC3339Nano)
	if !issue.Closed {
		filing.Leftover = resolved
		return closing{}
	}
	if resolved == filing.Leftover {
		issue.Resolution = ""
	}
	name, choice := settings.Meaning(issue.Status, issue.Resolution)
	return closing{name, choice, fmt.Sprintf("%s: %s", models.FoldResolution(name), choice)}
}

func showIssue(t *models.Ticket, issue jira.Issue, client *jira.Client) {
	t.Key, t.URL, t.Status, t.Closed, t.Resolution = issue.Key, client.BrowseURL(issue.Key), issue.Status, issue.Closed, ""
	if issue.Closed {
		t.Resolution = issue.Resolution
	}
}

// observe records an issue as it is now. A change in how it is closed is a person's word on the finding.
func (v *visit) observe(ctx context.Context, issue jira.Issue) error {
	v.filing.Site = v.jira.Site
	now := closingOf(issue, v.settings, &v.filing)
	if now.id == v.filing.Closure || v.finding.DuplicateOf != nil {
		return v.save(ctx, func(_ *store.Store, finding *models.Finding) error {
			showIssue(finding.Ticket, issue, v.jira)
			return nil
		})
	}
	v.filing.Closure = now.id
	decided, err := v.changeDecision(ctx, v.finding.ID, v.saving(ctx, func(tx *store.Store, finding *models.Finding) error {
		showIssue(finding.Ticket, issue, v.jira)
		event, err := v.count(ctx, tx, finding, now)
		if err == nil && now.choice == models.ChoiceApprove {
			err = checkAgain(ctx, tx, finding, models.TriggerTicketDone)
		}
		if err != nil {
			return err
		}
		return tx.SaveFinding(ctx, finding, event)
	}))
	return v.committed(decided.Finding, err)
}

// count makes a closing the finding's one vote.
func (v *visit) count(ctx context.Context, tx *store.Store, finding *models.Finding, now closing) (models.Event, error) {
	key, standing := finding.Ticket.Key, finding.Decision
	fromJira := standing != nil && standing.By == jiraActor
	event := models.Event{Kind: models.EventTicket, Actor: jiraActor}
	switch now.choice {
	case "":
		event.Detail = key + " is open again."
		// A bug that was confirmed and has come back is still a real one.
		if !fromJira || standing.Choice == models.ChoiceApprove {
			return event, nil
		}
	case models.CountsAsNothing:
		event.Detail = fmt.Sprintf("%s was closed as %s, which counts as nothing.", key, now.name)
		if !fromJira {
			return event, nil
		}
	default:
		if !fromJira {
			v.filing.Replaced = standing
		}
		vote := models.Decision{Choice: now.choice, By: jiraActor, Note: fmt.Sprintf("%s was closed as %s.", key, now.name)}
		event.Kind, event.Detail = models.EventDecided, fmt.Sprintf("%s was closed as %s, which counts as: %s.", key, now.name, inWords(vote))
		return event, replaceDecision(ctx, tx, finding, &vote)
	}
	event.Kind, event.Detail = models.EventUndone, event.Detail+" Its earlier resolution no longer counts."
	return event, replaceDecision(ctx, tx, finding, v.filing.Replaced)
}

// replaceDecision withdraws the standing decision, if there is one, for another or for none.
func replaceDecision(ctx context.Context, tx *store.Store, finding *models.Finding, with *models.Decision) error {
	if err := tx.UndoDecision(ctx, finding); err != nil || with == nil {
		return err
	}
	decision := *with
	decision.CountsForRule = countsForRule(*finding, decision)
	return tx.AddDecision(ctx, finding, decision)
}

// HearFromJira takes a webhook delivery as a hint to read its issue. Signature is its X-Hub-Signature.
func (s *Service) HearFromJira(ctx context.Context, slug, signature string, body []byte) error {
	settings, err := s.jiraSettings(ctx, slug)
	if err != nil && models.KindOf(err) == "" {
		return err
	}
	// One answer for all, so that a stranger does not learn which projects there are.
	if !jira.Signed(settings.WebhookSecret, signature, body) {
		return models.Errorf(models.ErrUnauthorized, "the delivery is not signed with this project's jira.webhook_secret: give Jira's webhook the same secret")
	}
	return s.store.WakeIssue(ctx, slug, jira.IssueOfDelivery(body))
}
