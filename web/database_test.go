package web_test

import (
	"net/http"
	"strings"
	"testing"

	"referee/models"
	"referee/models/storetest"
)

func TestAServerOutlastsItsDatabase(t *testing.T) {
	server := startShop(t)
	agent := server.Token(t, models.RoleAgent, "")
	bringUp := storetest.TakeDown(t, server.DatabaseURL)
	// The first request may meet a connection that was open before.
	agent.Do(t, http.MethodGet, "/readyz", "")
	refused := agent.Do(t, http.MethodPost, "/api/v1/projects/shop/findings", goodBundle)
	if refused.Status != http.StatusServiceUnavailable || refused.Header.Get("Retry-After") == "" ||
		!strings.Contains(refused.Body, "the database does not answer") || strings.Contains(refused.Body, "user=") {
		t.Errorf("with the database down, a report got %d: %s", refused.Status, refused.Body)
	}
	bringUp()
	if finding := server.Judged(t, "shop", goodBundle); finding.State != models.StateQueued {
		t.Errorf("with the database back, the finding is %s", finding.State)
	}
}
