package filing

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tick"
	"referee/referee/internal/tracker"
)

const (
	// sweepEvery is how often an issue is read directly, since one that is moved or deleted drops out of the poll.
	sweepEvery = 24 * time.Hour
	// longestTicketPause bounds the wait of a ticket that the tracker has refused.
	longestTicketPause = 15 * time.Minute
)

// errStale ends a sync whose ticket has been undone or linked in the meantime.
var errStale = errors.New("the ticket has changed")

// notYet ends a sync that has to wait. The zero time waits until the ticket is woken.
type notYet struct {
	until time.Time
	why   string
}

func (n notYet) Error() string { return n.why }

// ticketSync brings one ticket and its issue up to date with each other. It can be cut off anywhere and begun again.
type ticketSync struct {
	*projectSync
	finding models.Finding
	filing  models.Filing
	// stored is the filing as the database has it.
	stored models.Filing
}

// syncTicket returns only the errors that concern the whole project.
func (p *projectSync) syncTicket(ctx context.Context, id int64) error {
	filing, err := p.Store.Filing(ctx, id)
	if models.KindOf(err) == models.ErrNotFound {
		return nil
	}
	if err != nil {
		return err
	}
	finding, err := p.Store.Finding(ctx, id)
	if err != nil {
		return err
	}
	if finding.Ticket == nil {
		return nil
	}
	t := &ticketSync{projectSync: p, finding: finding, filing: filing, stored: filing}
	if err = t.end(ctx, t.work(ctx)); errors.Is(err, errStale) {
		return nil
	}
	return err
}

func (t *ticketSync) work(ctx context.Context) error {
	isNew := t.filing.IssueID == ""
	if isNew {
		if err := t.create(ctx); err != nil {
			return err
		}
	}
	if err := t.connect(ctx); err != nil {
		return err
	}
	if err := t.closeDuplicates(ctx); err != nil {
		return err
	}
	issue, err := t.read(ctx)
	if isNew && (err == nil || t.finding.Ticket.Delivery == models.IssueUnseen) {
		t.contact.HidesIssues = err != nil
		err = errors.Join(err, t.Store.SaveJiraContact(ctx, t.contact))
	}
	if err != nil {
		return err
	}
	notes, err := t.Store.TicketNotes(ctx, t.finding.ID)
	if err != nil {
		return err
	}
	// Reopening comes before every comment, since a closed issue may take none.
	if err := t.reopenIfAsked(ctx, notes); err != nil {
		return err
	}
	if err := t.complete(ctx, issue); err != nil {
		return err
	}
	return t.sendNotes(ctx, notes)
}

// read gets the issue, and records what has become of it.
func (t *ticketSync) read(ctx context.Context) (tracker.Issue, error) {
	issue, err := t.client.Issue(ctx, t.filing.IssueID)
	gone := tracker.NotFound(err)
	if err != nil && !gone {
		return issue, err
	}
	// On another site the same ID is another issue, unless the site has only changed its address.
	if t.filing.Site != t.client.Site() && t.attemptIn(issue.Description) == "" {
		return issue, notYet{t.Store.Now().Add(sweepEvery), "the ticket is on " + t.filing.Site + ", which is no longer this project's " + t.tracker.Name()}
	}
	if !gone {
		return issue, t.observe(ctx, issue)
	}
	if err := t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		finding.Ticket.SetDelivery(models.IssueUnseen)
		return nil
	}); err != nil {
		return issue, err
	}
	t.filing.Failures++
	return issue, notYet{t.Store.Now().Add(tick.Backoff(t.filing.Failures, sweepEvery)),
		t.tracker.Name() + " does not show " + t.finding.Ticket.Key + " to Referee's account: it has been deleted, moved or hidden"}
}

// end records how the sync went, and when the next one is due.
func (t *ticketSync) end(ctx context.Context, cause error) error {
	if errors.Is(cause, errStale) || ctx.Err() != nil {
		return errors.Join(cause, ctx.Err())
	}
	now := t.Store.Now()
	next := notYet{until: now.Add(sweepEvery)}
	failed, isTrackers := tracker.ErrorOf(cause)
	switch {
	case cause == nil:
		t.filing.Failures = 0
		if !t.filing.DoublesUntil.IsZero() {
			next.until = now.Add(searchLag)
		}
	case errors.As(cause, &next):
	default:
		next = notYet{now.Add(tick.Backoff(t.filing.Failures, longestTicketPause)), "something went wrong on Referee's side; the server's log has the cause"}
		t.filing.Failures++
		if !isTrackers {
			t.Log.ErrorContext(ctx, "a ticket could not be brought up to date", "finding", t.finding.ID, "error", cause)
		} else if next.why = failed.Message; failed.SiteWide {
			next.until = now // The whole project pauses, and this ticket goes to the back of its line.
		}
	}
	err := t.save(ctx, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		finding.Ticket.Waiting = next.why
		return tx.ScheduleFiling(ctx, t.filing, next.until)
	})
	if failed.SiteWide {
		return cause
	}
	return err
}

// change is work on a locked finding.
type change = func(*lifecycle.Tx, *lifecycle.Locked) error

// save commits the filing, together with whatever work does to the finding. Work may be nil.
func (t *ticketSync) save(ctx context.Context, work change) error {
	ctx, cancel := tick.Uninterrupted(ctx)
	defer cancel()
	return t.committed(t.Findings.With(ctx, t.finding.ID, t.saving(ctx, work)))
}

func (t *ticketSync) saving(ctx context.Context, work change) change {
	return func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if finding.Ticket == nil || !finding.Ticket.FiledAt.Equal(t.finding.Ticket.FiledAt) {
			return errStale
		}
		current, err := tx.Filing(ctx, finding.ID)
		if err != nil {
			return err
		}
		if current.IssueID != t.stored.IssueID || !current.UnsureSince.Equal(t.stored.UnsureSince) {
			return errStale
		}
		if work != nil {
			if err := work(tx, finding); err != nil {
				return err
			}
		}
		if finding.Ticket == nil {
			return nil
		}
		return finding.SaveTicket(ctx, t.filing)
	}
}

// committed takes over the outcome of a transaction. After a failure the filing is again what the database has.
func (t *ticketSync) committed(finding models.Finding, err error) error {
	if err != nil {
		t.filing = t.stored
		return err
	}
	if finding.Ticket == nil {
		return errStale
	}
	t.finding, t.stored = finding, t.filing
	return nil
}

// fingerprint marks all that is written for this finding. The time tells apart the findings of two installations.
func (t *ticketSync) fingerprint() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", t.finding.Project, t.finding.ID, t.finding.CreatedAt.UnixMicro()))
	return fmt.Sprintf("%x", digest[:10])
}

func (t *ticketSync) link() string { return t.PublicURL + models.FindingPath(t.finding.ID) }

func (t *ticketSync) label() string { return "referee-" + t.fingerprint() }

var referenceLine = regexp.MustCompile(`Referee reference: ([0-9a-f]+)\.([0-9a-z]+)`)

// signed ends a description or a comment with the mark by which this write is known again.
func (t *ticketSync) signed(text, attempt string) string {
	return fmt.Sprintf("%s\nReferee reference: %s.%s", text, t.fingerprint(), strings.ToLower(attempt))
}

// attemptIn returns what a text was signed with, or "" if it is not this finding's. Only the last mark counts, since
// the words of a finder may come before it.
func (t *ticketSync) attemptIn(text string) string {
	marks := referenceLine.FindAllStringSubmatch(text, -1)
	if len(marks) == 0 || marks[len(marks)-1][1] != t.fingerprint() {
		return ""
	}
	return marks[len(marks)-1][2]
}
