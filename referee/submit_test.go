package referee_test

import (
	"encoding/json"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
)

func TestSubmittedFindingIsPendingAndReadsBackTheSame(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	bundle := refereetest.Bundle("The cart throws", universal)
	bundle.Setup.Network = models.Network{LatencyMS: 40}
	bundle.Extensions = map[string]json.RawMessage{"x-run": json.RawMessage(`7`)}
	finding := h.Submit(t, bundle)
	equal(t, "state", finding.State, models.StatePending)
	equal(t, "sources", finding.Sources, []string{"agent"})
	equal(t, "extensions", finding.Check.Bundle.Extensions, bundle.Extensions)

	stored, err := h.Service.AwaitVerdict(t.Context(), finding.ID, 0)
	ok(t, err)
	equal(t, "replaying", stored.Replaying, true)
	equal(t, "stored finding", stored, finding)
}

func TestBadBundleIsRefusedAndOnlyAnEmptyOneIsKept(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	submit := func(project, body string) (models.Finding, error) {
		return h.Service.Submit(t.Context(), referee.Report{Project: project, Body: []byte(body), Actor: "agent", IdempotencyKey: body})
	}
	_, err := submit("nowhere\x00", "title: x")
	refused(t, err, models.ErrNotFound)
	_, err = submit("shop", "{title: x, steps: [goto /], rule: no-such-rule}")
	refused(t, err, models.ErrInvalid, "rule")
	_, err = submit("shop", strings.Repeat("k", 256))
	refused(t, err, models.ErrInvalid, "Idempotency-Key")
	equal(t, "counts", counts(t, h), map[models.State]int{})

	for range 2 {
		empty, err := submit("shop", "title: Something feels off")
		refused(t, err, models.ErrInvalid)
		equal(t, "title", empty.Title, "Something feels off")
		equal(t, "reason", empty.Reason, models.ReasonEmpty)
		equal(t, "replaying", empty.Replaying, false)
		_, err = h.Service.ReplayAgain(t.Context(), empty.ID, "reviewer")
		refused(t, err, models.ErrConflict)
	}
	equal(t, "counts", counts(t, h), map[models.State]int{models.StateRejected: 1})
}

func TestIdempotencyKeyMakesOneFinding(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	report := refereetest.Report(t, refereetest.Bundle("Once", universal))
	report.IdempotencyKey = "k1"
	found, errs := make([]models.Finding, 24), make([]error, 24)
	atOnce(len(found), func(i int) { found[i], errs[i] = h.Service.Submit(t.Context(), report) })
	for i := range found {
		ok(t, errs[i])
		equal(t, "ID", found[i].ID, found[0].ID)
	}

	other := refereetest.Report(t, refereetest.AgentBundle("Another", "explorer"))
	other.IdempotencyKey = "k1"
	_, err := h.Service.Submit(t.Context(), other)
	refused(t, err, models.ErrConflict)
	equal(t, "counts", counts(t, h), map[models.State]int{models.StatePending: 1})

	other.Actor = "another token"
	_, err = h.Service.Submit(t.Context(), other)
	ok(t, err)
	equal(t, "counts", counts(t, h), map[models.State]int{models.StatePending: 2})
}
