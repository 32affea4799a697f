package referee_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

// browserlessDesk leaves diagnoses to other processes.
func browserlessDesk(t *testing.T) *desk {
	d := newDesk(t, 1)
	d.Harness = d.Beside(t, refereetest.NoWorkers, func(config *referee.Config) { config.Store = config.Store.WithClock(d.now) })
	d.Stop()
	return d
}

// slowDiagnosis starts a worker, and returns once it is diagnosing. Finish lets it end. The worker's clock stands
// within the undo window, so it sends nothing itself.
func slowDiagnosis(d *desk) (finish func()) {
	began, mayEnd := make(chan struct{}), make(chan struct{})
	stopped := func() time.Time { return d.began }
	worker := d.Beside(d.t, func(config *referee.Config) { config.Store = config.Store.WithClock(stopped) },
		diagnosedBy(func(ctx context.Context) (models.Diagnosis, error) {
			close(began)
			select {
			case <-mayEnd:
			case <-ctx.Done():
			}
			return models.Diagnosis{Controls: []models.Control{{Varied: "Viewport", Text: "only on phones"}}}, nil
		}))
	select {
	case <-began:
	case <-time.After(refereetest.Patience):
		d.t.Fatal("no diagnosis began")
	}
	return func() {
		close(mayEnd)
		awaitDiagnosis(d.t, worker, d.id)
		worker.Stop()
	}
}

func TestATicketWaitsForADiagnosisThatIsUnderWay(t *testing.T) {
	t.Parallel()
	d := browserlessDesk(t)
	d.Decide(t, 1, models.ChoiceApprove)
	finish := slowDiagnosis(d)
	d.with(t, jiratest.Cloud, nil)
	d.after(time.Minute)
	d.hasIssues(0)

	finish()
	d.after(time.Second)
	issue := d.hasIssues(1)[0]
	isTest := func(file jiratest.Attachment) bool {
		return strings.HasSuffix(file.Name, ".spec.js") && strings.Contains(string(file.Content), "@playwright/test")
	}
	if !strings.Contains(issue.Description, "only on phones") || !slices.ContainsFunc(issue.Attachments, isTest) {
		t.Errorf("of %d attachments, with: %s", len(issue.Attachments), issue.Description)
	}
}

func TestATicketGoesWithoutItsDiagnosisWhenNoWorkerHasABrowser(t *testing.T) {
	t.Parallel()
	d := browserlessDesk(t)
	d.with(t, jiratest.Cloud, nil)
	d.approve()
	d.hasIssues(1)

	slowDiagnosis(d)()
	d.after(time.Minute)
	if comments := d.hasIssues(1)[0].Comments; !strings.Contains(strings.Join(comments, ""), "only on phones") {
		t.Errorf("the late diagnosis is not among %q", comments)
	}
}
