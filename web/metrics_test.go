package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

// awaitMetrics scrapes until the answer has a line that starts with each of the texts.
func awaitMetrics(t *testing.T, client webtest.Client, lines ...string) string {
	t.Helper()
	giveUp := time.After(refereetest.Patience)
	for {
		body := client.Get(t, "/metrics").Body
		for len(lines) > 0 && strings.Contains(body, "\n"+lines[0]) {
			lines = lines[1:]
		}
		if len(lines) == 0 {
			return body
		}
		select {
		case <-giveUp:
			t.Fatalf("the metrics lack %q:\n%s", lines[0], body)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func TestMetricsCountTheWorkOfATokensProjects(t *testing.T) {
	t.Parallel()
	replayer := &refereetest.Replayer{}
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", projectFile)
	server.Apply(t, "other", projectFile)
	server.Judged(t, "shop", goodBundle)
	replayer.Always("HHB")
	server.Judged(t, "shop", strings.ReplaceAll(goodBundle, "/cart", "/blocked"))
	replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
		<-ctx.Done()
		return models.Run{}
	})
	if _, err := server.Service.Submit(t.Context(), referee.Report{Project: "shop", Body: []byte(strings.ReplaceAll(goodBundle, "/cart", "/slow"))}); err != nil {
		t.Fatal(err)
	}

	body := awaitMetrics(t, server.Token(t, models.RoleViewer, "shop"),
		`referee_queue_depth{project="shop",status="running"} 1`+"\n", `referee_queue_depth{project="shop",status="waiting"} 0`+"\n",
		`referee_attempts_total{project="shop",result="reproduced"} 3`+"\n", `referee_attempts_total{project="shop",result="held"} 2`+"\n",
		`referee_verdicts_total{project="shop",route="queue"} 1`+"\n", `referee_verdicts_total{project="shop",route="suspect"} 1`+"\n",
		`referee_verdicts_total{project="shop",route="file"} 0`+"\n", `referee_findings{project="shop",state="pending"} 1`+"\n",
		`referee_queue_age_seconds{project="shop"} `, "go_goroutines ")
	if strings.Contains(body, `"other"`) || strings.Contains(body, `referee_queue_age_seconds{project="shop"} 0`+"\n") {
		t.Errorf("it shows another project, or a queue of no age:\n%s", body)
	}
	awaitMetrics(t, server.Token(t, models.RoleViewer, ""), `referee_queue_age_seconds{project="other"} 0`+"\n")
}

func TestMetricsCountFailuresOfJiraAndAlerts(t *testing.T) {
	server := startShop(t)
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }))
	defer refusing.Close()
	server.Apply(t, "shop", projectFile+"notify: [{webhook: "+refusing.URL+", secret: a-secret-for-the-hook}]\n"+
		"jira: {url: "+refusing.URL+", project: SHOP, token: a-token}\n"+
		"rules: [{id: titled, title: Titled, oracle: specified, condition: title != '', severity: critical, prior: 0.9}]\n"+
		"thresholds: {file: 0.7, queue: 0.5}\n")
	if finding := server.Judged(t, "shop", "{title: No title, steps: [goto /cart], rule: titled}"); finding.State != models.StateFiled {
		t.Fatalf("the finding is %+v", finding.Verdict)
	}
	body := awaitMetrics(t, server.Token(t, models.RoleViewer, ""),
		`referee_alert_failures_total{channel="webhook",project="shop"} 1`, `referee_jira_failing{project="shop"} 1`)
	if strings.Contains(body, `referee_jira_failures_total{project="shop"} 0`) {
		t.Errorf("no failure of Jira's was counted:\n%s", body)
	}
}
