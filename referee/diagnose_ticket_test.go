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
)

// slowDiagnosis starts a worker on the desk's clock, and returns once it is diagnosing. Finish lets it end.
func slowDiagnosis(d *desk) (finish func()) {
	began, mayEnd := make(chan struct{}), make(chan struct{})
	worker := d.Beside(d.t, func(config *referee.Config) { config.Store = config.Store.WithClock(d.now) },
		diagnosedBy(func(ctx context.Context) (models.Diagnosis, error) {
			close(began)
			select {
			case <-mayEnd:
			case <-ctx.Done():
			}
			return models.Diagnosis{Controls: []models.Control{{Varied: "Viewport", Text: "only on phones"}}}, nil
		}))
	<-began
	return func() {
		close(mayEnd)
		awaitDiagnosis(d.t, worker, d.id)
		worker.Stop()
	}
}

func TestATicketWaitsForADiagnosisThatIsUnderWay(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	// The project gets its Jira last, so that only the test's own rounds send anything.
	d.Decide(t, 1, models.ChoiceApprove)
	finish := slowDiagnosis(d)
	d.with(t, jiratest.Cloud, nil)
	d.after(time.Minute)
	d.hasIssues(0)

	finish()
	d.after(0)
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
	d := oneFinding(t, jiratest.Cloud, nil)
	d.approve()
	d.hasIssues(1)

	slowDiagnosis(d)()
	d.after(time.Minute)
	if comments := d.hasIssues(1)[0].Comments; !strings.Contains(strings.Join(comments, ""), "only on phones") {
		t.Errorf("the late diagnosis is not among %q", comments)
	}
}
