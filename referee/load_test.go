package referee_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

func sendAs(t *testing.T, h *refereetest.Harness, token, source string, bundle models.Bundle) (models.Finding, error) {
	bundle.Source = source
	report := refereetest.Report(t, bundle)
	report.Actor, report.Token = token, token
	return h.Service.Submit(t.Context(), report)
}

func connect(t *testing.T, h *refereetest.Harness) *pgx.Conn {
	db, err := pgx.Connect(t.Context(), h.DatabaseURL())
	ok(t, err)
	t.Cleanup(func() { db.Close(context.Background()) })
	return db
}

func TestATokenHasALimitOfWaitingFindings(t *testing.T) {
	t.Parallel()
	limit := func(config *referee.Config) { config.TokenBacklog = 2 }
	h := refereetest.New(t, refereetest.NoWorkers, limit)
	send := func(token, title string) (models.Finding, error) {
		return sendAs(t, h, token, title, refereetest.Bundle(title, universal))
	}
	var waiting []int64
	for _, report := range [][2]string{{"looping", "one"}, {"looping", "two"}, {"looping", "two"}, {"other", "three"}} {
		finding, err := send(report[0], report[1])
		ok(t, err)
		waiting = append(waiting, finding.ID)
	}
	_, err := send("looping", "four")
	refused(t, err, models.ErrRateLimited)
	equal(t, "stored findings", counts(t, h)[models.StatePending], 3)

	h.Beside(t).Verdict(t, waiting[0])
	_, err = send("looping", "four")
	ok(t, err)
}

func TestSourcesTakeTurnsAndWhatMayBeCriticalGoesFirst(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	h.Change(t, func(p *models.Project) {
		p.Surfaces = []models.Surface{{Name: "checkout", Match: "/checkout*", Critical: true}}
	})
	checkout := refereetest.Bundle("checkout", "no-server-error")
	checkout.Steps[0].URL = "/checkout"
	sent := []struct {
		source string
		bundle models.Bundle
	}{
		{"loop", refereetest.Bundle("loop 1", universal)}, {"loop", refereetest.Bundle("loop 2", universal)}, {"loop", refereetest.Bundle("loop 3", universal)},
		{"calm", refereetest.Bundle("calm 1", universal)}, {"calm", refereetest.Bundle("calm 2", universal)}, {"loop", checkout},
	}
	for _, report := range sent {
		_, err := sendAs(t, h, report.source, report.source, report.bundle)
		ok(t, err)
	}
	replayed := make(chan string, len(sent))
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		replayed <- c.Check.Bundle.Title
		return refereetest.Run("HHH")
	})
	h.Beside(t, func(config *referee.Config) { config.Workers, config.Replayer = 1, h.Replayer })
	var order []string
	for range sent {
		order = append(order, <-replayed)
	}
	equal(t, "order", order, []string{"checkout", "loop 1", "calm 1", "loop 2", "calm 2", "loop 3"})
}

func TestASourcesFindingsKeepTheirOrderWhenItsBacklogShrinks(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	for _, title := range []string{"judged", "judged too", "earlier"} {
		h.Submit(t, refereetest.Bundle(title, universal))
	}
	db := connect(t, h)
	_, err := db.Exec(t.Context(), "UPDATE runs SET finished_at = now() WHERE finding_id < 3")
	ok(t, err)
	h.Submit(t, refereetest.Bundle("later", universal))
	var order []int64
	ok(t, db.QueryRow(t.Context(), "SELECT array_agg(finding_id ORDER BY place, id) FROM runs").Scan(&order))
	equal(t, "order", order, []int64{1, 2, 3, 4})
}

func TestAFindingThatIsTriedAgainKeepsItsPlace(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	for _, title := range []string{"first", "second", "third"} {
		h.Submit(t, refereetest.Bundle(title, universal))
	}
	replayed, mayEnd := make(chan string, 3), make(chan struct{})
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		replayed <- c.Check.Bundle.Title
		<-mayEnd
		return refereetest.Run("HHH")
	})
	listener := connect(t, h)
	// The second is left as a job that comes back after an error. The trigger tells when it has been moved.
	_, err := listener.Exec(t.Context(), `UPDATE river_job SET scheduled_at = now() WHERE kind = 'replay' AND args->>'finding' = '2';
		LISTEN moved;
		CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NOTIFY moved; RETURN NULL; END';
		CREATE TRIGGER tell AFTER UPDATE OF priority ON river_job FOR EACH ROW EXECUTE FUNCTION tell()`)
	ok(t, err)
	h.Beside(t, func(config *referee.Config) { config.Workers, config.Replayer = 1, h.Replayer })
	_, err = listener.WaitForNotification(t.Context())
	close(mayEnd)
	ok(t, err)
	equal(t, "order", []string{<-replayed, <-replayed, <-replayed}, []string{"first", "second", "third"})
}

func TestAFindingShowsItsFirstSourcesHoweverManyRepeatIt(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	var finding models.Finding
	for i := range 60 {
		var err error
		finding, err = sendAs(t, h, "agent", fmt.Sprint("run-", i), refereetest.Bundle("Again", universal))
		ok(t, err)
	}
	equal(t, "sources", []string{finding.Sources[0], finding.Sources[len(finding.Sources)-1]}, []string{"run-0", "run-49"})
	equal(t, "findings", counts(t, h)[models.StatePending], 1)
}

func TestADeployChecksMoreFindingsThanItsRequestTakesOn(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Replayer.Always("BBB")
	ids := make([]int64, 205)
	for i := range ids {
		ids[i] = h.Submit(t, refereetest.AgentBundle(fmt.Sprint("Case ", i), "finder")).ID
	}
	for _, id := range ids {
		h.Verdict(t, id)
	}
	h.Stop()
	deployed, err := h.Service.Deploy(t.Context(), refereetest.Project, "v2", "pipeline")
	ok(t, err)
	equal(t, "checking", deployed.Checking, len(ids))
	equal(t, "runs of the oldest after the request", len(runsOf(t, h, ids[0])), 1)

	h.Beside(t, func(config *referee.Config) { config.Replayer = h.Replayer })
	for _, id := range slices.Backward(ids) {
		h.Until(t, id, func(finding models.Finding) bool { return !finding.Replaying && len(runsOf(t, h, id)) > 1 })
		equal(t, "triggers", triggersOf(t, h, id), []models.Trigger{models.TriggerSubmission, models.TriggerDeploy})
	}
}

func TestAFixedFindingIsCheckedLessAndLessOften(t *testing.T) {
	t.Parallel()
	clock := newCalendar()
	h := refereetest.New(t, clock.use)
	id := h.Decide(t, h.Judged(t, refereetest.Bundle("Throws", universal)).ID, models.ChoiceApprove).Finding.ID
	wantRecheck(t, deployed(t, h, "mended", "HHH", id), models.StateFixed, models.RecheckFixed, "Fixed")
	var days []int
	for day := 1; day <= 365; day++ {
		clock.pass(24 * time.Hour)
		deploy, err := h.Service.Deploy(t.Context(), refereetest.Project, fmt.Sprint("day-", day), "pipeline")
		ok(t, err)
		if h.Verdict(t, id); deploy.Checking > 0 {
			days = append(days, day)
		}
	}
	equal(t, "first days", days[:8], []int{1, 2, 3, 4, 5, 6, 7, 8})
	if last := len(days) - 1; len(days) > 35 || days[last]-days[last-1] < 30 || days[last] < 334 {
		t.Errorf("it was checked on the days %v", days)
	}
}

func TestAJobThatKeepsKillingItsWorkerIsGivenUp(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	id := h.Submit(t, refereetest.Bundle("Deadly", universal)).ID
	db := connect(t, h)
	// The job is left as by a fifth worker that died with it. The trigger spares the test the pause that follows.
	_, err := db.Exec(t.Context(), `
		UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '1 hour', metadata = '{"deaths": 4}' WHERE kind = 'replay';
		CREATE FUNCTION no_pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.scheduled_at = OLD.scheduled_at; RETURN NEW; END';
		CREATE TRIGGER no_pause BEFORE UPDATE OF metadata ON river_job FOR EACH ROW EXECUTE FUNCTION no_pause()`)
	ok(t, err)
	working := h.Beside(t)
	finding := working.Until(t, id, failed)
	contains(t, finding.Rationale, "5 workers in a row died")
	equal(t, "state once a person asks", working.Replayed(t, id).State, models.StateQueued)
}
