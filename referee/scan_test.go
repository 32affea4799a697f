package referee_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

// crawler sees a site of one page.
type crawler struct {
	refereetest.Replayer
	visit func(context.Context) models.Attempt
}

func (c *crawler) Survey(ctx context.Context, _ models.Project, _ models.Check) (replay.Recording, error) {
	return replay.Recording{Attempt: c.visit(ctx)}, ctx.Err()
}

func crawling(visit func(context.Context) models.Attempt) func(*referee.Config) {
	return func(config *referee.Config) { config.Replayer = &crawler{visit: visit} }
}

func throwingPage(context.Context) models.Attempt {
	return models.Attempt{Result: models.ResultHeld, URL: refereetest.BaseURL, Status: 200, Signals: []models.Signal{{Kind: models.SignalJSError, Text: "boom"}}}
}

// finishedScans waits until the project has a number of scans, all ended.
func finishedScans(t *testing.T, h *refereetest.Harness, count int) []models.Scan {
	t.Helper()
	for limit := time.Now().Add(refereetest.Patience); ; time.Sleep(50 * time.Millisecond) {
		scans, err := h.Store.Scans(t.Context(), refereetest.Project)
		if err != nil || len(scans) > count || time.Now().After(limit) {
			t.Fatalf("got %+v, %v; want %d scans", scans, err, count)
		}
		if len(scans) == count && scans[0].FinishedAt != nil {
			return scans
		}
	}
}

func TestScansByScheduleAndDeployJoinTheirFindings(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, func(p *models.Project) { p.Scan = models.ScanSettings{EveryHours: 6, OnDeploy: true, Rate: 100} })
	h.Beside(t, crawling(throwingPage))
	first := finishedScans(t, h, 1)[0]
	if first.Trigger != models.ScanOnSchedule || first.Coverage.Pages != 1 || len(first.Findings) != 1 {
		t.Fatalf("the first scan is %+v", first)
	}
	if finding := h.Verdict(t, first.Findings[0]); finding.State != models.StateQueued || finding.Sources[0] != "scan" {
		t.Errorf("its finding is %+v", finding)
	}

	h.Beside(t, crawling(throwingPage)) // It looks at the schedule as it starts, and nothing is due.
	if _, err := h.Service.Deploy(t.Context(), refereetest.Project, "v2", "ci"); err != nil {
		t.Fatal(err)
	}
	if second := finishedScans(t, h, 2)[0]; second.Trigger != models.ScanOnDeploy || len(second.Findings) != 1 || second.Findings[0] != first.Findings[0] {
		t.Errorf("the second scan is %+v", second)
	}
}

func TestAScanOutlivesItsWorkerAndSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	for range 2 {
		if scan, err := h.Service.RequestScan(t.Context(), refereetest.Project, "lead"); err != nil || scan.ID != 1 {
			t.Fatalf("got %+v, %v; want the one waiting scan", scan, err)
		}
	}
	begun := make(chan struct{})
	first := h.Beside(t, crawling(func(ctx context.Context) models.Attempt {
		close(begun)
		<-ctx.Done()
		return models.Attempt{}
	}))
	<-begun
	first.Stop()

	h.Beside(t, crawling(func(context.Context) models.Attempt {
		return models.Attempt{Result: models.ResultError, Message: "the site is down\x00"}
	}))
	if scan := finishedScans(t, h, 1)[0]; scan.Tries != 2 || !strings.Contains(scan.Failure, "the site is down") {
		t.Errorf("the scan is %+v", scan)
	}
}
