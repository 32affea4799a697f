package referee

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/jira"
)

// TestJira checks all that filing in a project's Jira depends on. If that passes, the waiting tickets are tried at once.
func (s *Service) TestJira(ctx context.Context, slug string) ([]models.JiraCheck, error) {
	settings, err := s.jiraSettings(ctx, slug)
	if err != nil {
		return nil, err
	}
	checks := jira.Check(ctx, settings)
	if slices.ContainsFunc(checks, func(check models.JiraCheck) bool { return check.Result == models.CheckFailed }) {
		return checks, nil
	}
	return checks, errors.Join(s.store.WakeWaitingTickets(ctx, slug), s.store.ResumeJira(ctx, slug))
}

// TicketWait says why Jira does not have all of a finding's ticket yet. It is for a project that has a Jira.
func (s *Service) TicketWait(ctx context.Context, finding models.Finding) (models.TicketWait, error) {
	filing, err := s.store.Filing(ctx, finding.ID)
	if models.KindOf(err) == models.ErrNotFound || finding.Ticket == nil {
		return models.TicketWait{}, nil
	}
	if err != nil {
		return models.TicketWait{}, err
	}
	contact, err := s.store.JiraContact(ctx, finding.Project)
	if err != nil {
		return models.TicketWait{}, err
	}
	unsent := finding.Ticket.Status == models.TicketNotSent
	_, held := ticketHold(finding, filing, s.store.Now())
	switch {
	case unsent && !ticketWanted(finding):
		return models.TicketWait{}, nil
	case unsent && held != "":
		return models.TicketWait{Why: held}, nil
	case contact.Problem != "":
		return models.TicketWait{Why: contact.Problem, Stuck: true, NeedsPerson: filing.NeedsPerson}, nil
	case finding.Ticket.Waiting != "":
		return models.TicketWait{Why: finding.Ticket.Waiting, Stuck: true, NeedsPerson: filing.NeedsPerson}, nil
	case filing.IssueID == "":
		return models.TicketWait{Why: "it is on its way to Jira"}, nil
	case !filing.Complete:
		return models.TicketWait{Why: "its files are on their way to Jira"}, nil
	default:
		return models.TicketWait{}, nil
	}
}

// RetryTicket has a waiting ticket tried at once. Resend is a person's word that Jira does not have a ticket which
// Referee cannot look for; it changes nothing for any other.
func (s *Service) RetryTicket(ctx context.Context, id int64, actor string, resend bool) error {
	_, err := s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if finding.Ticket == nil {
			return nil
		}
		filing, err := tx.Filing(ctx, id)
		if err != nil {
			return err
		}
		if resend && filing.NeedsPerson {
			filing.NeedsPerson, filing.UnsureSince = false, time.Time{}
			finding.Ticket.Status, finding.Ticket.Waiting = models.TicketNotSent, ""
			if err := tx.SaveFiling(ctx, finding, filing); err != nil {
				return err
			}
			event := models.Event{Kind: models.EventTicket, Actor: actor, Detail: "Found no ticket in Jira, and had it sent again."}
			if err := tx.SaveFinding(ctx, finding, event); err != nil {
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

// issueKey finds the key in what people paste: the key itself, or the address of the issue's page or of a board.
var issueKey = regexp.MustCompile(`(?i)(?:^|/browse/|/issues/|selectedIssue=)([a-z][a-z0-9_]{0,50}-[0-9]{1,12})(?:$|[/?#&])`)

// LinkTicket makes an issue that Jira already has the finding's ticket, and approves the finding if nobody has.
// The finding's steps and files are added to the issue. A resolution that it has already is no vote on this finding.
func (s *Service) LinkTicket(ctx context.Context, id int64, keyOrURL, actor string) (models.Decided, error) {
	slug, err := s.store.ProjectOfFinding(ctx, id)
	if err != nil {
		return models.Decided{}, err
	}
	settings, err := s.jiraSettings(ctx, slug)
	if models.KindOf(err) == models.ErrConflict {
		return models.Decided{}, models.Errorf(models.ErrUnavailable, "the issue was not linked, because %v", err)
	}
	if err != nil {
		return models.Decided{}, err
	}
	client, issue, err := findIssue(ctx, settings, keyOrURL)
	if err != nil {
		return models.Decided{}, err
	}
	return s.changeDecision(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if t := finding.Ticket; t != nil && t.Key == issue.Key {
			return nil
		}
		event, err := approveForLink(ctx, tx, finding, actor)
		if err != nil {
			return err
		}
		filing, err := tx.Filing(ctx, id)
		if err != nil {
			return err
		}
		filing.Site, filing.IssueID, filing.UnsureSince, filing.Linked, filing.NeedsPerson = client.Site, issue.ID, time.Time{}, true, false
		filing.Writing, filing.Files, filing.Complete = "", nil, false
		filing.Closure = closingOf(issue, settings, &filing).id
		if filing.Creates > 0 {
			filing.DoublesUntil = tx.Now().Add(sweepEvery)
		}
		showIssue(finding.Ticket, issue, client)
		finding.Ticket.Waiting, event.Detail = "", event.Detail+"Linked the issue "+issue.Key+" as the ticket."
		if err := tx.SaveFiling(ctx, finding, filing); err != nil {
			return err
		}
		if err := tx.WakeTicket(ctx, id); err != nil {
			return err
		}
		return tx.SaveFinding(ctx, finding, event)
	})
}

func findIssue(ctx context.Context, settings models.Jira, keyOrURL string) (*jira.Client, jira.Issue, error) {
	invalid := func(message string) error {
		return &models.Error{Kind: models.ErrInvalid, Message: "the issue was not linked", Faults: []models.Fault{{Field: "issue", Message: message}}}
	}
	match := issueKey.FindStringSubmatch(strings.TrimSpace(keyOrURL))
	if match == nil {
		return nil, jira.Issue{}, invalid("give the issue's key, such as " + settings.Project + "-12, or the address of its page")
	}
	key := strings.ToUpper(match[1])
	var issue jira.Issue
	client, err := jira.Connect(ctx, settings)
	if err == nil {
		issue, err = client.Issue(ctx, key)
	}
	origin := models.Origin(strings.TrimSpace(keyOrURL))
	switch {
	case jira.Refused(err) && jira.StatusOf(err) == http.StatusNotFound:
		return nil, issue, invalid("Jira shows no issue " + key + " to Referee's account: check the key")
	case err != nil:
		return nil, issue, models.Errorf(models.ErrUnavailable, "the issue was not linked, because %v", err)
	case origin != "" && origin != models.Origin(client.Site) && origin != models.Origin(settings.URL):
		return nil, issue, invalid("that address is not on " + client.Site + ", this project's Jira: give an issue there")
	default:
		return client, issue, nil
	}
}

// approveForLink leaves a finding approved, with a ticket that has no issue that Jira shows.
func approveForLink(ctx context.Context, tx *store.Store, finding *models.Finding, actor string) (models.Event, error) {
	event := models.Event{Kind: models.EventTicket, Actor: actor}
	if t := finding.Ticket; t != nil && t.Key != "" && t.Status != models.TicketUnseen {
		return event, models.Errorf(models.ErrConflict, "this finding's ticket is %s already: link the two issues in Jira", t.Key)
	}
	if standing := finding.Decision; standing == nil {
		event.Kind, event.Detail = models.EventDecided, "Decided: approved. "
		if err := replaceDecision(ctx, tx, finding, &models.Decision{Choice: models.ChoiceApprove, By: actor}); err != nil {
			return event, err
		}
	} else if standing.Choice != models.ChoiceApprove {
		return event, models.Errorf(models.ErrConflict, "%s has dismissed this finding (%s): undo that first", standing.By, inWords(*standing))
	}
	if finding.Ticket != nil {
		return event, nil
	}
	return event, tx.AddTicket(ctx, finding, false)
}

// tellTicket passes on a change of the decision. A ticket that is still here needs no comment, only another look.
func tellTicket(ctx context.Context, tx *store.Store, finding *models.Finding, text string) error {
	if finding.Ticket == nil || finding.Ticket.Status == models.TicketNotSent {
		return tx.WakeTicket(ctx, finding.ID)
	}
	return tx.AddTicketNote(ctx, finding.ID, models.TicketNote{Text: strings.TrimSpace(text)})
}
