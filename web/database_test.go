package web_test

import (
	"net/http"
	"strings"
	"testing"

	"referee/models"
	"referee/models/storetest"
	"referee/web/webtest"
)

func TestAServerOutlastsItsDatabase(t *testing.T) {
	server := startShop(t)
	agent := server.Token(t, models.RoleAgent, "")
	bringUp := storetest.TakeDown(t, server.DatabaseURL)
	// Each connection that was open before fails once, in whatever way.
	const pooled = 16
	report := func(until int) (got webtest.Response) {
		for try := 0; try <= pooled && got.Status != until; try++ {
			got = agent.Do(t, http.MethodPost, "/api/v1/projects/shop/findings?wait=3m", goodBundle)
		}
		return got
	}
	refused := report(http.StatusServiceUnavailable)
	if refused.Header.Get("Retry-After") == "" || !strings.Contains(refused.Body, "the database does not answer") || strings.Contains(refused.Body, "user=") {
		t.Errorf("with the database down, a report got %d: %s", refused.Status, refused.Body)
	}
	bringUp()
	if taken := report(http.StatusOK); !strings.Contains(taken.Body, `"state":"queued"`) {
		t.Errorf("with the database back, a report got %d: %s", taken.Status, taken.Body)
	}
}
