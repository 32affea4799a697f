package referee

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/jira"
	"referee/referee/ticket"
)

const (
	// A create whose answer was lost is sent again only after searchLag, and after this many searches that found nothing.
	emptySearchesBeforeResend = 3
	// firstRunPatience is how long the ticket of a finding that was approved before its first replay waits for it.
	firstRunPatience = 5 * time.Minute
)

// create gets the ticket an issue: the one that an earlier create has made, or else a new one.
func (v *visit) create(ctx context.Context) error {
	if !v.filing.UnsureSince.IsZero() {
		if err := v.settleDoubt(ctx); err != nil || v.filing.IssueID != "" {
			return err
		}
	}
	if err := v.awaitTurn(ctx); err != nil {
		return err
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	takesLabels, err := v.jira.TakesLabels(ctx)
	if err != nil {
		return err
	}
	v.filing.JiraProject, v.filing.Unlabelled = v.settings.Project, !takesLabels || v.filing.Unlabelled && v.filing.Creates > 0
	if v.filing.Creates == 0 {
		v.filing.FirstCreate = v.store.Now()
	}
	// Even a first create is looked for, since the database may have been restored from a backup.
	made, err := v.issuesMade(ctx)
	if err != nil {
		return err
	}
	if len(made) > 0 {
		return v.adopt(ctx, made[0])
	}
	draft, err := v.draft(ctx)
	if err != nil {
		return err
	}
	return v.send(ctx, draft)
}

// ticketWanted is false once the reason for a ticket has been taken back.
func ticketWanted(finding models.Finding) bool {
	if finding.Decision == nil {
		return finding.DuplicateOf == nil && finding.Ticket.Automatic
	}
	return finding.DuplicateOf == nil && finding.Decision.Choice == models.ChoiceApprove
}

// awaitTurn returns notYet while the ticket is to stay here.
func (v *visit) awaitTurn(ctx context.Context) error {
	if !ticketWanted(v.finding) {
		err := v.save(ctx, func(tx *store.Store, finding *models.Finding) error {
			if ticketWanted(*finding) || finding.Ticket.Automatic {
				return nil
			}
			if err := tx.RemoveTicket(ctx, finding); err != nil {
				return err
			}
			return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventTicket, Detail: "The ticket never reached Jira, and is withdrawn."})
		})
		if err != nil {
			return err
		}
		return notYet{}
	}
	if until, _ := ticketHold(v.finding, v.filing, v.store.Now()); !until.IsZero() {
		return notYet{until: until}
	}
	return nil
}

// ticketHold says until when, and why, an unsent ticket is kept back on purpose. The time is zero if it is not.
func ticketHold(finding models.Finding, filing models.Filing, now time.Time) (time.Time, string) {
	filed := finding.Ticket.FiledAt
	switch {
	case !finding.Ticket.Automatic && now.Before(filed.Add(models.UndoWindow)):
		return filed.Add(models.UndoWindow), "it goes to Jira in a few seconds; until then the approval can be undone without a trace"
	case finding.JudgedAt.IsZero() && now.Before(filed.Add(firstRunPatience)):
		return now.Add(holdPulse), "it goes to Jira once the first replays have brought its evidence"
	case now.Before(filing.HeldUntil):
		return filing.HeldUntil, "it goes to Jira once further replays have narrowed the bug down"
	default:
		return time.Time{}, ""
	}
}

func (v *visit) draft(ctx context.Context) (jira.Draft, error) {
	content, err := v.content(ctx)
	if err != nil {
		return jira.Draft{}, err
	}
	description, _ := ticket.Wiki(content)
	severity := v.finding.Check.Rule.Severity
	if v.finding.Critical {
		severity = models.SeverityCritical
	} else if severity == "" {
		severity = models.SeverityMajor
	}
	return v.jira.Draft(ctx, jira.Content{
		Summary: content.Summary, Description: v.signed(description, rand.Text()[:10]), Severity: severity, Labels: []string{"referee", v.label()},
	})
}

// send commits the intent before it posts, so that whatever happens next is known to be in doubt.
func (v *visit) send(ctx context.Context, draft jira.Draft) error {
	v.filing.Creates++
	v.filing.UnsureSince, v.filing.EmptySearches = v.store.Now(), 0
	err := v.save(ctx, func(_ *store.Store, finding *models.Finding) error {
		if !ticketWanted(*finding) {
			return errOvertaken
		}
		finding.Ticket.Status, finding.Ticket.Waiting = models.TicketSending, ""
		return nil
	})
	if err != nil {
		return err
	}
	// A process that is stopping waits a little for the answer, which is much quicker than settling a doubt.
	posting, cancel := withGrace(ctx)
	defer cancel()
	issue, err := v.jira.Create(posting, draft)
	switch {
	case err == nil:
		return v.adopt(ctx, issue)
	case jira.NotDone(err):
		v.filing.Creates--
		return errors.Join(err, v.notSent(ctx))
	default:
		return err
	}
}

// withGrace returns a context that ends a few seconds after ctx.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}

func (v *visit) notSent(ctx context.Context) error {
	v.filing.UnsureSince, v.filing.NeedsPerson = time.Time{}, false
	return v.save(ctx, func(_ *store.Store, finding *models.Finding) error {
		finding.Ticket.Status = models.TicketNotSent
		return nil
	})
}

// settleDoubt adopts the issue of a create whose answer was lost, or finds after long enough that there is none.
func (v *visit) settleDoubt(ctx context.Context) error {
	if err := v.connect(ctx); err != nil {
		return err
	}
	made, err := v.issuesMade(ctx)
	if err != nil {
		return err
	}
	if len(made) > 0 {
		return v.adopt(ctx, made[0])
	}
	v.filing.EmptySearches++
	now := v.store.Now()
	switch {
	case now.Sub(v.filing.UnsureSince) < searchLag || v.filing.EmptySearches < emptySearchesBeforeResend:
		return notYet{now.Add(backoff(v.filing.EmptySearches-1, time.Minute)),
			"Jira's answer was lost, so Referee is looking for the ticket there; it is sent again only if 15 minutes of searching find nothing"}
	case v.contact.HidesIssues:
		v.filing.NeedsPerson = true
		return notYet{now.Add(searchLag),
			"Jira's answer was lost, and Jira hides new tickets from Referee's account: look for it in Jira, then link it or send it again"}
	default:
		return v.notSent(ctx)
	}
}

// issuesMade finds the issues that this finding's creates have made, oldest first. A person's clone bears the mark
// of its original, and is left out.
func (v *visit) issuesMade(ctx context.Context) (found []jira.Issue, err error) {
	if v.filing.Unlabelled {
		found, err = v.jira.Created(ctx, v.filing.JiraProject, v.store.Now().Sub(v.filing.FirstCreate)+searchLag)
	} else {
		found, err = v.jira.Labelled(ctx, v.filing.JiraProject, v.label())
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(found, func(issue jira.Issue) bool {
		attempt := v.attemptIn(issue.Description)
		known := seen[attempt]
		seen[attempt] = true
		return known
	}), err
}

// adopt makes an issue the ticket.
func (v *visit) adopt(ctx context.Context, issue jira.Issue) error {
	f := &v.filing
	f.Site, f.IssueID, f.UnsureSince, f.NeedsPerson = v.jira.Site, issue.ID, time.Time{}, false
	f.Writing, f.Files, f.Complete = "", nil, false
	if f.Creates > 1 && f.DoublesUntil.IsZero() {
		f.DoublesUntil = v.store.Now().Add(sweepEvery)
	}
	return v.save(ctx, func(tx *store.Store, finding *models.Finding) error {
		t := finding.Ticket
		t.Key, t.URL, t.Status, t.Waiting = issue.Key, v.jira.BrowseURL(issue.Key), models.TicketSending, ""
		return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventTicket, Detail: "The ticket is " + issue.Key + " in Jira."})
	})
}

// repairDoubles keeps the oldest of the issues that were made after a resend, or the one that a person has linked,
// and marks the others. Only the one that is kept is ever read, so a double has no vote.
func (v *visit) repairDoubles(ctx context.Context) error {
	if v.filing.DoublesUntil.IsZero() || v.filing.Site != v.jira.Site {
		return nil
	}
	made, err := v.issuesMade(ctx)
	if err != nil {
		return err
	}
	made = slices.DeleteFunc(made, func(issue jira.Issue) bool { return slices.Contains(v.filing.Doubles, issue.ID) })
	if !v.filing.Linked && slices.IndexFunc(made, func(issue jira.Issue) bool { return issue.ID == v.filing.IssueID }) > 0 {
		if err := v.adopt(ctx, made[0]); err != nil {
			return err
		}
	}
	for _, issue := range made {
		// An older one is only judged once the search shows both.
		if issue.ID != v.filing.IssueID && (v.filing.Linked || made[0].ID == v.filing.IssueID) {
			if err := v.markDouble(ctx, issue); err != nil {
				return err
			}
		}
	}
	if v.store.Now().After(v.filing.DoublesUntil) {
		v.filing.DoublesUntil = time.Time{}
	}
	return nil
}

func (v *visit) markDouble(ctx context.Context, double jira.Issue) error {
	text := "This is a double of " + v.finding.Ticket.Key + ", made because an answer from Jira was lost. Referee follows only " + v.finding.Ticket.Key + "."
	if err := v.comment(ctx, double.ID, "double"+double.ID, ticket.WikiNote(text, v.FindingURL(v.finding.ID))); err != nil && !jira.Refused(err) {
		return err
	}
	if err := v.jira.CloseAsDuplicate(ctx, double.ID); err != nil && !jira.Refused(err) {
		return err
	}
	v.filing.Doubles = append(v.filing.Doubles, double.ID)
	return v.save(ctx, func(tx *store.Store, finding *models.Finding) error {
		return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventTicket, Detail: double.Key + " was a double of the ticket, and is marked as one."})
	})
}
