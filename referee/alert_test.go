package referee_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/notify"
	"referee/referee/notify/notifytest"
	"referee/referee/refereetest"
)

// withCriticalCart makes the page that scripted runs end on a critical surface.
func withCriticalCart(t *testing.T, h *refereetest.Harness, channels ...models.Channel) {
	t.Helper()
	h.Change(t, func(p *models.Project) {
		p.Name, p.Surfaces, p.Notify = "Garden shop", []models.Surface{{Name: "cart", Match: "/cart*", Critical: true}}, channels
	})
}

func alertsOf(t *testing.T, h *refereetest.Harness) []models.Alert {
	t.Helper()
	page, err := h.Store.Alerts(t.Context(), models.AlertQuery{Project: refereetest.Project})
	if err != nil {
		t.Fatal(err)
	}
	return page.Items
}

// deliveredAfter starts and ends another process whose clock is ahead, and returns the newest alert's deliveries.
func deliveredAfter(t *testing.T, h *refereetest.Harness, by time.Duration, options ...func(*referee.Config)) []models.Delivery {
	t.Helper()
	later := h.Beside(t, append(options, refereetest.NoWorkers, ahead(by))...)
	later.Stop()
	if err := later.Service.DeliverAlerts(t.Context()); err != nil {
		t.Fatal(err)
	}
	return alertsOf(t, h)[0].Deliveries
}

func TestACriticalFindingReachesEveryChannel(t *testing.T) {
	t.Parallel()
	slack, hook, mail := notifytest.HTTP(t), notifytest.HTTP(t), notifytest.SMTP(t)
	h := refereetest.New(t, func(config *referee.Config) { config.Mail, _ = notify.NewMailServer(mail.URL, "referee@shop.example") })
	withCriticalCart(t, h, models.Channel{Slack: slack.URL + "/secret"}, models.Channel{Webhook: hook.URL, Secret: "signing"},
		models.Channel{Email: []string{"unknown@shop.example", "qa@shop.example", "qa@shop.example"}})
	h.Replayer.Always("RHH")
	finding := h.Judged(t, refereetest.Bundle("Throws", "no-js-error"))
	equal(t, "state", finding.State, models.StateSuspect)

	if got := slack.Next(t); got.To != "/secret" || !strings.Contains(got.Body, "Critical in Garden shop: “The page throws no JavaScript error” fails on /cart") {
		t.Errorf("Slack got %+v", got)
	}
	if got := hook.Next(t); got.Header.Get("Webhook-Signature") == "" || !strings.Contains(got.Body, h.Service.FindingURL(finding.ID)) {
		t.Errorf("the webhook got %+v", got)
	}
	if got := mail.Next(t); got.To != "qa@shop.example" || !strings.Contains(got.Body, "Reproduced in 1 of 3 replays") {
		t.Errorf("the letter is %+v", got)
	}
	h.Stop()
	var statuses []models.DeliveryStatus
	for _, delivery := range alertsOf(t, h)[0].Deliveries {
		statuses = append(statuses, delivery.Status)
	}
	equal(t, "statuses", statuses, []models.DeliveryStatus{"sent", "sent", "failed", "sent"})
}

// pausing reports a run's progress, and then ends it only once the test has looked.
type pausing struct {
	sofar, whole models.Run
	reported     chan struct{}
	resume       chan struct{}
}

func (p pausing) Replay(ctx context.Context, _ judge.Case, options judge.Options) (models.Run, error) {
	options.Progress(p.sofar)
	close(p.reported)
	select {
	case <-p.resume:
	case <-ctx.Done():
	}
	return p.whole, nil
}

func TestAnAlertComesAsSoonAsItIsCertain(t *testing.T) {
	t.Parallel()
	withWidget := func(cutOff models.Result) models.Run {
		run := refereetest.Run("RRR")
		run.Attempts[0].ThirdParties = []string{"widgets.example"}
		if cutOff != "" {
			run.WithoutThirdParties = &models.Attempt{Result: cutOff}
		}
		return run
	}
	for name, test := range map[string]struct {
		sofar, whole models.Run
		early, late  int
	}{
		"after three attempts":      {refereetest.Run("RRR"), refereetest.Run("RRRRRR"), 1, 1},
		"not after two":             {refereetest.Run("RR"), refereetest.Run("RRR"), 0, 1},
		"not for what holds":        {refereetest.Run("HHH"), refereetest.Run("HHH"), 0, 0},
		"not for a third party":     {withWidget(""), withWidget(models.ResultHeld), 0, 0},
		"once a third party is out": {withWidget(models.ResultReproduced), withWidget(models.ResultReproduced), 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			replayer := pausing{test.sofar, test.whole, make(chan struct{}), make(chan struct{})}
			h := refereetest.New(t, func(config *referee.Config) { config.Replayer = replayer })
			withCriticalCart(t, h)
			id := h.Submit(t, refereetest.Bundle("Throws", "no-js-error")).ID
			<-replayer.reported
			equal(t, "alerts during the run", len(alertsOf(t, h)), test.early)
			close(replayer.resume)
			h.Verdict(t, id)
			equal(t, "alerts after it", len(alertsOf(t, h)), test.late)
		})
	}
}

func TestAlertsAreGroupedByRuleAndSurfaceForAnHour(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Judged(t, refereetest.Bundle("Not critical yet", "no-console-error"))
	withCriticalCart(t, h, models.Channel{Slack: notifytest.HTTP(t).URL})
	first := h.Judged(t, refereetest.Bundle("First", "no-js-error"))
	h.Replayed(t, first.ID)
	if _, err := h.Service.Acknowledge(t.Context(), refereetest.Project, alertsOf(t, h)[0].ID, "reviewer"); err != nil {
		t.Fatal(err)
	}
	second := h.Judged(t, refereetest.Bundle("Second", "no-js-error"))
	otherRule := h.Judged(t, refereetest.Bundle("Other rule", "no-server-error"))
	h.Stop()
	nextHour := h.Beside(t, ahead(61*time.Minute)).Judged(t, refereetest.Bundle("Next hour", "no-js-error"))

	var groups [][]int64
	for _, alert := range alertsOf(t, h) {
		groups = append(groups, alert.Findings)
		if messages := alert.Deliveries; alert.AcknowledgedAt != nil || len(messages) == 0 || len(messages) > 1 && messages[1].Purpose != models.PurposeReminder {
			t.Errorf("want an open alert that was sent once: %+v", alert)
		}
	}
	equal(t, "groups", groups, [][]int64{{nextHour.ID}, {otherRule.ID}, {first.ID, second.ID}})
}

func TestTheSameBugFoundAnotherWayAlertsNoMore(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	withCriticalCart(t, h)
	h.Replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RRR")
		for i := range run.Attempts {
			run.Attempts[i].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "total is undefined"}}
		}
		return run
	})
	first := h.Judged(t, refereetest.Bundle("First", "no-js-error"))
	equal(t, "what the second joined", h.Judged(t, refereetest.Bundle("Second", "no-js-error")).ID, first.ID)
	h.Decide(t, first.ID, models.ChoiceWontFix)
	equal(t, "reason of the third", h.Judged(t, refereetest.Bundle("Third", "no-js-error")).Reason, models.ReasonMemory)
	if alerts := alertsOf(t, h); len(alerts) != 1 || len(alerts[0].Findings) != 1 {
		t.Errorf("the alerts are %+v", alerts)
	}
}

func TestOneReminderUnlessAcknowledgedOrGone(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	withCriticalCart(t, h, models.Channel{Slack: notifytest.HTTP(t).URL})
	h.Decide(t, h.Judged(t, refereetest.Bundle("Dismissed", "no-console-error")).ID, models.ChoiceFalsePositive)
	h.Judged(t, refereetest.Bundle("Acknowledged", "no-server-error"))
	for _, actor := range []string{"first", "second"} {
		if alert, err := h.Service.Acknowledge(t.Context(), refereetest.Project, alertsOf(t, h)[0].ID, actor); err != nil || alert.AcknowledgedBy != "first" {
			t.Fatalf("%+v: %v", alert, err)
		}
	}
	h.Judged(t, refereetest.Bundle("Unseen", "no-js-error"))
	h.Stop()

	equal(t, "messages after 25 minutes", len(deliveredAfter(t, h, 25*time.Minute)), 1)
	equal(t, "second message", deliveredAfter(t, h, 31*time.Minute)[1].Purpose, models.PurposeReminder)
	deliveredAfter(t, h, 5*time.Hour)
	var counts []int
	for _, alert := range alertsOf(t, h) {
		counts = append(counts, len(alert.Deliveries))
	}
	equal(t, "messages of each alert", counts, []int{2, 1, 1})
}

func TestADeliveryIsTriedAgainAfterARestart(t *testing.T) {
	t.Parallel()
	hook, slack := notifytest.HTTP(t), notifytest.HTTP(t)
	down := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	hook.Answer(down)
	slack.Answer(down)
	h := refereetest.New(t)
	withCriticalCart(t, h, models.Channel{Webhook: hook.URL}, models.Channel{Slack: slack.URL + "/the-secret"})
	h.Judged(t, refereetest.Bundle("Throws", "no-js-error"))
	first := hook.Next(t)
	h.Stop()
	waiting := alertsOf(t, h)[0].Deliveries[0]
	if waiting.Status != models.DeliveryPending || !strings.Contains(waiting.Problem, "503") {
		t.Fatalf("after a failure: %+v", waiting)
	}

	// A process takes the deliveries, and dies before it sends them.
	taken, err := h.Store.WithClock(func() time.Time { return time.Now().Add(11 * time.Minute) }).TakeDueDeliveries(t.Context(), 10, time.Minute)
	if err != nil || len(taken) != 2 {
		t.Fatalf("took %+v: %v", taken, err)
	}
	hook.Answer(nil)
	sent := deliveredAfter(t, h, 13*time.Minute)[0]
	if again := hook.Next(t); sent.Status != models.DeliverySent || sent.Problem != "" || again.Header.Get("Webhook-Id") != first.Header.Get("Webhook-Id") {
		t.Errorf("after the restart: %+v with %v", sent, again.Header)
	}

	var log bytes.Buffer
	lost := deliveredAfter(t, h, 25*time.Hour, func(config *referee.Config) { config.Logger = slog.New(slog.NewTextHandler(&log, nil)) })[1]
	if told := log.String() + lost.Address + lost.Problem; lost.Status != models.DeliveryFailed || !strings.Contains(log.String(), "503") || strings.Contains(told, "the-secret") {
		t.Errorf("after a day: %+v, and the log has %s", lost, &log)
	}
}
