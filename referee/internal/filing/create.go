package filing

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tick"
	"referee/referee/internal/tracker"
)

const (
	// A create whose answer was lost is sent again only after searchLag, and after this many searches that found nothing.
	emptySearchesBeforeResend = 3
	// longestLookBack bounds the search for an issue that has no label to be found by.
	longestLookBack = 30 * 24 * time.Hour
	// firstRunTimeout is how long the ticket of a finding that was approved before its first replay waits for it.
	firstRunTimeout = 5 * time.Minute
)

// create gets the ticket an issue: the one that an earlier create has made, or else a new one.
func (t *ticketSync) create(ctx context.Context) error {
	if !t.filing.UnsureSince.IsZero() {
		if err := t.reconcile(ctx); err != nil {
			return err
		}
		if t.filing.IssueID != "" {
			return nil
		}
	}
	if err := t.holdBack(ctx); err != nil {
		return err
	}
	if err := t.connect(ctx); err != nil {
		return err
	}
	takesLabels, err := t.client.TakesLabels(ctx)
	if err != nil {
		return err
	}
	t.filing.JiraProject, t.filing.Unlabelled = t.tracker.Project(), !takesLabels || t.filing.Unlabelled && t.filing.Creates > 0
	if t.filing.Creates == 0 {
		t.filing.FirstCreate = t.Store.Now()
	}
	// Even a first create is looked for, since the database may have been restored from a backup.
	made, err := t.issuesMade(ctx)
	if err != nil {
		return err
	}
	if len(made) > 0 {
		return t.adopt(ctx, made[0])
	}
	draft, err := t.draft(ctx)
	if err != nil {
		return err
	}
	return t.send(ctx, draft)
}

// ticketWanted is false once the reason for a ticket has been taken back.
func ticketWanted(finding models.Finding) bool {
	if finding.Decision == nil {
		return finding.DuplicateOf == nil && finding.Ticket.Automatic
	}
	return finding.DuplicateOf == nil && finding.Decision.Choice == models.ChoiceApprove
}

// holdBack returns notYet while the ticket is to stay here.
func (t *ticketSync) holdBack(ctx context.Context) error {
	if !ticketWanted(t.finding) {
		err := t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
			if ticketWanted(finding.Finding) || finding.Ticket.Automatic {
				return nil
			}
			if err := finding.Unfile(ctx); err != nil {
				return err
			}
			return finding.Save(ctx, models.Event{Kind: models.EventTicket, Detail: "The ticket never reached " + t.tracker.Name() + ", and is withdrawn."})
		})
		if err != nil {
			return err
		}
		return notYet{}
	}
	if until, _ := ticketHold(t.finding, t.filing, t.Store.Now(), t.tracker.Name()); !until.IsZero() {
		return notYet{until: until}
	}
	return nil
}

// ticketHold says until when, and why, an unsent ticket is kept back on purpose. The time is zero if it is not.
func ticketHold(finding models.Finding, filing models.Filing, now time.Time, to string) (time.Time, string) {
	filed := finding.Ticket.FiledAt
	switch {
	case !finding.Ticket.Automatic && now.Before(filed.Add(models.UndoWindow)):
		return filed.Add(models.UndoWindow), "it goes to " + to + " in a few seconds; until then the approval can be undone without a trace"
	case finding.JudgedAt.IsZero() && now.Before(filed.Add(firstRunTimeout)):
		return now.Add(5 * time.Second), "it goes to " + to + " once the first replays have brought its evidence"
	case now.Before(filing.HeldUntil):
		return filing.HeldUntil, "it goes to " + to + " once further replays have narrowed the bug down"
	default:
		return time.Time{}, ""
	}
}

func (t *ticketSync) draft(ctx context.Context) (tracker.NewIssue, error) {
	content, err := t.Ticket(ctx, t.finding.ID)
	if err != nil {
		return tracker.NewIssue{}, err
	}
	description, _ := t.description(content)
	severity := cmp.Or(t.finding.Check.Rule.Severity, models.SeverityMajor)
	if t.finding.Critical {
		severity = models.SeverityCritical
	}
	return tracker.NewIssue{
		Summary: content.Summary, Description: t.signed(description, rand.Text()[:10]), Severity: severity, Labels: []string{"referee", t.label()},
	}, nil
}

// send commits the intent before it posts, so that whatever happens next is known to be in doubt.
func (t *ticketSync) send(ctx context.Context, draft tracker.NewIssue) error {
	create, err := t.client.Prepare(ctx, draft)
	if err != nil {
		return err
	}
	t.filing.Creates++
	t.filing.UnsureSince, t.filing.EmptySearches = t.Store.Now(), 0
	err = t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		if !ticketWanted(finding.Finding) {
			return errStale
		}
		finding.Ticket.SetDelivery(models.IssueSending)
		finding.Ticket.Waiting = ""
		return nil
	})
	if err != nil {
		return err
	}
	// A process that is stopping waits a little for the answer, which is much quicker than searching for the issue.
	posting, cancel := tick.WithGrace(ctx)
	defer cancel()
	issue, err := create(posting)
	switch {
	case err == nil:
		return t.adopt(ctx, issue)
	case tracker.NotDone(err):
		t.filing.Creates--
		return errors.Join(err, t.notSent(ctx))
	default:
		return err
	}
}

func (t *ticketSync) notSent(ctx context.Context) error {
	t.filing.UnsureSince, t.filing.NeedsPerson = time.Time{}, false
	return t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		finding.Ticket.SetDelivery(models.IssueNotSent)
		return nil
	})
}

// reconcile adopts the issue of a create whose answer was lost, or finds after long enough that there is none.
func (t *ticketSync) reconcile(ctx context.Context) error {
	if err := t.connect(ctx); err != nil {
		return err
	}
	made, err := t.issuesMade(ctx)
	if err != nil {
		return err
	}
	if len(made) > 0 {
		return t.adopt(ctx, made[0])
	}
	t.filing.EmptySearches++
	now := t.Store.Now()
	switch {
	case now.Sub(t.filing.UnsureSince) < searchLag || t.filing.EmptySearches < emptySearchesBeforeResend:
		return notYet{now.Add(tick.Backoff(t.filing.EmptySearches-1, time.Minute)),
			t.tracker.Name() + "'s answer was lost, so Referee is looking for the ticket there; it is sent again only if 15 minutes of searching find nothing"}
	case t.contact.HidesIssues:
		t.filing.NeedsPerson = true
		return notYet{now.Add(searchLag),
			fmt.Sprintf("%s's answer was lost, and %[1]s hides new tickets from Referee's account: look for it in %[1]s, then link it or send it again", t.tracker.Name())}
	default:
		return t.notSent(ctx)
	}
}

// issuesMade finds the issues that this finding's creates have made, oldest first. It leaves out those that have been
// given up, and a person's clone, which bears the mark of its original.
func (t *ticketSync) issuesMade(ctx context.Context) (found []tracker.Issue, err error) {
	if t.filing.Unlabelled {
		// A database that has been restored may not know of a create, but it knows how old the finding is.
		now := t.Store.Now()
		within := max(now.Sub(t.filing.FirstCreate), min(now.Sub(t.finding.CreatedAt), longestLookBack))
		found, err = t.client.Created(ctx, t.filing.JiraProject, within+searchLag)
	} else {
		found, err = t.client.Labelled(ctx, t.filing.JiraProject, t.label())
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(found, func(issue tracker.Issue) bool {
		attempt := t.attemptIn(issue.Description)
		known := seen[attempt]
		seen[attempt] = true
		return known || slices.Contains(t.filing.Doubles, issue.ID)
	}), err
}

// adopt makes an issue the ticket.
func (t *ticketSync) adopt(ctx context.Context, issue tracker.Issue) error {
	f := &t.filing
	f.Site, f.IssueID, f.UnsureSince, f.NeedsPerson = t.client.Site(), issue.ID, time.Time{}, false
	f.Writing, f.Files, f.Complete = "", nil, false
	if f.Creates > 1 && f.DoublesUntil.IsZero() {
		f.DoublesUntil = t.Store.Now().Add(sweepEvery)
	}
	return t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		finding.Ticket.Key, finding.Ticket.URL, finding.Ticket.Waiting = issue.Key, issue.URL, ""
		finding.Ticket.SetDelivery(models.IssueSending)
		return finding.Save(ctx, models.Event{Kind: models.EventTicket, Detail: "The ticket is " + issue.Key + " in " + t.tracker.Name() + "."})
	})
}

// closeDuplicates keeps the oldest of the issues that were made after a resend, or the one that a person has linked,
// and marks the others. Only the one that is kept is ever read, so a duplicate has no vote.
func (t *ticketSync) closeDuplicates(ctx context.Context) error {
	if t.filing.DoublesUntil.IsZero() || t.filing.Site != t.client.Site() {
		return nil
	}
	made, err := t.issuesMade(ctx)
	if err != nil {
		return err
	}
	if !t.filing.Linked && slices.IndexFunc(made, func(issue tracker.Issue) bool { return issue.ID == t.filing.IssueID }) > 0 {
		if err := t.adopt(ctx, made[0]); err != nil {
			return err
		}
	}
	for _, issue := range made {
		// An older one is only judged once the search shows both.
		if issue.ID != t.filing.IssueID && (t.filing.Linked || made[0].ID == t.filing.IssueID) {
			if err := t.closeDuplicate(ctx, issue); err != nil {
				return err
			}
		}
	}
	if t.Store.Now().After(t.filing.DoublesUntil) {
		t.filing.DoublesUntil = time.Time{}
	}
	return nil
}

func (t *ticketSync) closeDuplicate(ctx context.Context, duplicate tracker.Issue) error {
	text := "This is a duplicate of " + t.finding.Ticket.Key + ", made because an answer from " + t.tracker.Name() + " was lost. Referee follows only " + t.finding.Ticket.Key + "."
	if err := t.comment(ctx, duplicate.ID, "double"+duplicate.ID, t.tracker.Note(text, t.link())); err != nil && !tracker.Refused(err) {
		return err
	}
	if err := t.client.CloseAsDuplicate(ctx, duplicate.ID); err != nil && !tracker.Refused(err) {
		return err
	}
	t.filing.Doubles = append(t.filing.Doubles, duplicate.ID)
	return t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		return finding.Save(ctx, models.Event{Kind: models.EventTicket, Detail: duplicate.Key + " was a duplicate of the ticket, and is marked as one."})
	})
}
