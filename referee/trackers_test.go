package referee_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"referee/internal/trackertest"
	"referee/models"
	"referee/referee/refereetest"
)

func TestEveryTrackerKeepsThePromisesOfATicket(t *testing.T) {
	t.Parallel()
	for name, start := range trackersUnderTest {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newTrackerDesk(t, start)
			t.Run("the connection test passes and writes nothing", d.connectionTestPasses)
			t.Run("a bug is filed, closed, fixed and reopened", d.followsABugsLife)
			t.Run("resolutions count", d.countsResolutions)
			t.Run("a dismissal closes, and its undo reopens", d.closesAndReopens)
			t.Run("an issue is linked", d.linksAnIssue)
			t.Run("a huge finding is filed", d.filesAHugeFinding)
			t.Run("a rate limit is waited out", d.waitsOutARateLimit)
			t.Run("one ticket whatever fails", d.filesOnceWhateverFails)
		})
	}
}

func (d trackerDesk) connectionTestPasses(t *testing.T) {
	checks, err := d.Service.TestJira(t.Context(), refereetest.Project)
	ok(t, err)
	if len(checks) < 3 || slices.ContainsFunc(checks, func(c models.JiraCheck) bool { return c.Result == models.CheckFailed }) || d.proxy.Writes() > 0 {
		t.Errorf("after %d writes, got %+v", d.proxy.Writes(), checks)
	}
}

func (d trackerDesk) followsABugsLife(t *testing.T) {
	d.next(t)
	d.approve()
	issue := d.oneIssue(1)
	contains(t, issue.body, "Why this was filed", "goto /cart", d.Service.FindingURL(d.id))
	contains(t, strings.Join(issue.labels, " "), "referee")

	d.close(t, issue.key, models.ChoiceApprove)
	d.poll()
	equal(t, "state", d.replayed(strings.Repeat("H", 12)).State, models.StateFixed)
	contains(t, d.oneIssue(2).comments[1], "Fixed")

	equal(t, "state", d.replayed("RRR").State, models.StateFiled)
	issue = d.oneIssue(3)
	contains(t, issue.comments[2], "The bug is back")
	equal(t, "closed", issue.closed, false)
}

func (d trackerDesk) countsResolutions(t *testing.T) {
	for _, choice := range []models.Choice{models.ChoiceApprove, models.ChoiceWontFix, models.ChoiceFalsePositive} {
		t.Run(string(choice), func(t *testing.T) {
			d.next(t)
			before := standing(t, d.Harness, universal).Record
			d.approve()
			d.close(t, d.oneIssue(1).key, choice)
			d.poll()
			decision := d.finding().Decision
			equal(t, "decision", fmt.Sprint(decision.Choice, decision.Origin), fmt.Sprint(choice, models.FromTracker))
			d.hasRecord(withVote(before, choice))

			d.reopen(t, d.oneIssue(1).key)
			d.poll()
			d.hasRecord(withVote(before, models.ChoiceApprove))
		})
	}
}

func (d trackerDesk) closesAndReopens(t *testing.T) {
	d.next(t)
	d.approve()
	d.undo()
	d.Decide(t, d.id, models.ChoiceFalsePositive)
	ok(t, d.Service.CloseTicket(t.Context(), d.id, "reviewer"))
	d.poll()
	equal(t, "closed", d.oneIssue(4).closed, true)
	equal(t, "who decided", d.finding().Decision.By, "reviewer")

	d.undo()
	d.poll()
	issue := d.oneIssue(5)
	equal(t, "closed", issue.closed, false)
	d.close(t, issue.key, models.ChoiceApprove)
	d.poll()
	equal(t, "what the next closing counts as", d.finding().Decision.Choice, models.ChoiceApprove)
}

func (d trackerDesk) linksAnIssue(t *testing.T) {
	d.next(t)
	key := d.add(t, t.Name())
	_, err := d.Service.LinkTicket(t.Context(), d.id, key+"99", "reviewer")
	refused(t, err, models.ErrInvalid, "issue")
	_, err = d.Service.LinkTicket(t.Context(), d.id, key, "reviewer")
	ok(t, err)
	d.after(time.Second)
	contains(t, d.oneIssue(1).comments[0], "Referee has reproduced this", "goto /cart")
}

func (d trackerDesk) filesAHugeFinding(t *testing.T) {
	bundle := refereetest.Bundle(t.Name(), universal)
	for range 60 {
		bundle.Steps = append(bundle.Steps, models.Step{Action: models.ActionFill, Selector: "#note", Value: strings.Repeat("ß", 1500)})
	}
	d.take(t, bundle)
	d.approve()
	contains(t, d.oneIssue(1).body, "Why this was filed")
}

func (d trackerDesk) waitsOutARateLimit(t *testing.T) {
	d.next(t)
	d.proxy.Fail(1, func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	d.approve()
	writes := d.proxy.Writes()
	d.minutes(8)
	equal(t, "writes during the pause", d.proxy.Writes(), writes)
	d.minutes(4)
	d.oneIssue(1)
}

// filesOnceWhateverFails has each fault strike each write of a filing.
func (d trackerDesk) filesOnceWhateverFails(t *testing.T) {
	d.next(t)
	before := d.proxy.Writes()
	d.approve()
	writes := d.proxy.Writes() - before
	if writes < 2 {
		t.Fatalf("a filing took %d writes", writes)
	}
	for name, fault := range map[string]trackertest.Fault{
		"dropped": trackertest.Dropped, "unanswered": trackertest.Unanswered, "bad gateway": trackertest.BadGateway, "delayed": d.proxy.Delayed,
	} {
		for nth := 1; nth <= writes; nth++ {
			t.Run(fmt.Sprint(name, " write ", nth), func(t *testing.T) {
				d.next(t)
				d.proxy.Fail(nth, fault)
				d.approve()
				if d.wait().Why == "" {
					t.Fatal("the fault went unnoticed")
				}
				d.minutes(2)
				d.proxy.DeliverLate()
				for rounds := 0; d.wait().Why != "" && rounds < 20; rounds++ {
					d.minutes(2)
				}
				d.oneIssue(1)
			})
		}
	}
}
