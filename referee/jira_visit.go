package referee

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/jira"
)

const (
	// sweepEvery is how often an issue is read directly, since one that is moved or deleted drops out of the poll.
	sweepEvery = 24 * time.Hour
	// longestTicketPause bounds the wait of a ticket that Jira has refused.
	longestTicketPause = 15 * time.Minute
)

// errOvertaken ends a visit whose ticket has been undone or linked in the meantime.
var errOvertaken = errors.New("the ticket has changed")

// notYet ends a visit that has to wait. The zero time waits until the ticket is woken.
type notYet struct {
	until time.Time
	why   string
}

func (n notYet) Error() string { return n.why }

// visit brings one ticket and its issue up to date with each other. It can be cut off anywhere and begun again.
type visit struct {
	*round
	finding models.Finding
	filing  models.Filing
	// stored is the filing as the database has it.
	stored models.Filing
}

// visit returns only the errors that concern the whole round.
func (r *round) visit(ctx context.Context, id int64) error {
	v := &visit{round: r}
	var err error
	if v.filing, err = r.store.Filing(ctx, id); err == nil {
		v.finding, err = r.store.Finding(ctx, id)
	}
	if models.KindOf(err) == models.ErrNotFound || err == nil && v.finding.Ticket == nil {
		return nil
	}
	if err != nil {
		return err
	}
	v.stored = v.filing
	if err = v.end(ctx, v.work(ctx)); errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

func (v *visit) work(ctx context.Context) error {
	isNew := v.filing.IssueID == ""
	if isNew {
		if err := v.create(ctx); err != nil {
			return err
		}
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	if err := v.repairDoubles(ctx); err != nil {
		return err
	}
	issue, err := v.read(ctx)
	if isNew && (err == nil || v.finding.Ticket.Status == models.TicketUnseen) {
		v.contact.HidesIssues = err != nil
		err = errors.Join(err, v.store.SaveJiraContact(ctx, v.contact))
	}
	if err != nil {
		return err
	}
	if err := v.complete(ctx, issue); err != nil {
		return err
	}
	return v.sendNotes(ctx)
}

// read gets the issue, and records what has become of it.
func (v *visit) read(ctx context.Context) (jira.Issue, error) {
	issue, err := v.jira.Issue(ctx, v.filing.IssueID)
	gone := jira.StatusOf(err) == http.StatusNotFound
	if err != nil && !gone {
		return issue, err
	}
	// On another site the same ID is another issue, unless the site has only changed its address.
	if v.filing.Site != v.jira.Site && v.attemptIn(issue.Description) == "" {
		return issue, notYet{v.store.Now().Add(sweepEvery), "the ticket is on " + v.filing.Site + ", which is no longer this project's Jira"}
	}
	if !gone {
		return issue, v.observe(ctx, issue)
	}
	if err := v.save(ctx, func(_ *store.Store, finding *models.Finding) error {
		finding.Ticket.Status = models.TicketUnseen
		return nil
	}); err != nil {
		return issue, err
	}
	v.filing.Failures++
	return issue, notYet{v.store.Now().Add(backoff(v.filing.Failures, sweepEvery)),
		"Jira does not show " + v.finding.Ticket.Key + " to Referee's account: it has been deleted, or is hidden by its security level"}
}

// end records how the visit went, and when the next one is due.
func (v *visit) end(ctx context.Context, cause error) error {
	if errors.Is(cause, errOvertaken) || ctx.Err() != nil {
		return errors.Join(cause, ctx.Err())
	}
	now := v.store.Now()
	next := notYet{until: now.Add(sweepEvery)}
	failed, isJiras := errors.AsType[*jira.Failure](cause)
	switch {
	case cause == nil:
		v.filing.Failures = 0
		if !v.filing.DoublesUntil.IsZero() {
			next.until = now.Add(searchLag)
		}
	case errors.As(cause, &next):
	default:
		next = notYet{now.Add(backoff(v.filing.Failures, longestTicketPause)), "something went wrong on Referee's side; the server's log has the cause"}
		v.filing.Failures++
		if !isJiras {
			v.log.ErrorContext(ctx, "a ticket could not be brought up to date", "finding", v.finding.ID, "error", cause)
		} else if next.why = failed.Message; failed.SiteWide {
			next.until = now // The whole project pauses, and this ticket goes to the back of its line.
		}
	}
	err := v.save(ctx, func(tx *store.Store, finding *models.Finding) error {
		finding.Ticket.Waiting = next.why
		return tx.ScheduleFiling(ctx, v.filing, next.until)
	})
	if isJiras && failed.SiteWide {
		return failed
	}
	return err
}

// save commits the filing, together with whatever change does to the locked finding. Change may be nil.
func (v *visit) save(ctx context.Context, change func(*store.Store, *models.Finding) error) error {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	return v.committed(v.withFinding(ctx, v.finding.ID, v.saving(ctx, change)))
}

func (v *visit) saving(ctx context.Context, change func(*store.Store, *models.Finding) error) func(*store.Store, *models.Finding) error {
	return func(tx *store.Store, finding *models.Finding) error {
		if finding.Ticket == nil || !finding.Ticket.FiledAt.Equal(v.finding.Ticket.FiledAt) {
			return errOvertaken
		}
		current, err := tx.Filing(ctx, finding.ID)
		if err != nil {
			return err
		}
		if current.IssueID != v.stored.IssueID || !current.UnsureSince.Equal(v.stored.UnsureSince) {
			return errOvertaken
		}
		if change != nil {
			if err := change(tx, finding); err != nil || finding.Ticket == nil {
				return err
			}
		}
		return tx.SaveFiling(ctx, finding, v.filing)
	}
}

// committed takes over the outcome of a transaction. After a failure the filing is again what the database has.
func (v *visit) committed(finding models.Finding, err error) error {
	if err != nil {
		v.filing = v.stored
		return err
	}
	if finding.Ticket == nil {
		return errOvertaken
	}
	v.finding, v.stored = finding, v.filing
	return nil
}

// fingerprint marks all that is written for this finding. The time tells apart the findings of two installations.
func (v *visit) fingerprint() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", v.finding.Project, v.finding.ID, v.finding.CreatedAt.UnixMicro()))
	return fmt.Sprintf("%x", digest[:10])
}

func (v *visit) label() string { return "referee-" + v.fingerprint() }

var referenceLine = regexp.MustCompile(`Referee reference: ([0-9a-f]+)\.([0-9a-z]+)`)

// signed ends a description or a comment with the mark by which this write is known again.
func (v *visit) signed(text, attempt string) string {
	return fmt.Sprintf("%s\nReferee reference: %s.%s", text, v.fingerprint(), strings.ToLower(attempt))
}

// attemptIn returns what a text was signed with, or "" if it is not this finding's. Only the last mark counts, since
// the words of a finder may come before it.
func (v *visit) attemptIn(text string) string {
	marks := referenceLine.FindAllStringSubmatch(text, -1)
	if len(marks) == 0 || marks[len(marks)-1][1] != v.fingerprint() {
		return ""
	}
	return marks[len(marks)-1][2]
}
