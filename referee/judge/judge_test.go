package judge_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee/judge"
)

const throws = "<script>basket.open()</script>"

// bench is a judge with a real browser.
type bench struct{ *judge.Judge }

func (b bench) caseOn(t *testing.T, site http.HandlerFunc, settings, finding string) judge.Case {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return caseAt(t, server.URL, settings, finding)
}

func (b bench) verdict(t *testing.T, c judge.Case, options judge.Options) models.Verdict {
	t.Helper()
	run, err := b.Replay(t.Context(), c, options)
	if err != nil {
		t.Fatal(err)
	}
	return judge.Verdict(c, run)
}

func always(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`, body)
	}
}

func TestReplay(t *testing.T) {
	b := newBench(t)
	t.Run("attempts take turns", b.attemptsTakeTurns)
	t.Run("our errors are tried twice more", b.errorsAreRetried)
	t.Run("steps are filmed for the shown attempt and one that disagrees", b.filmsWhatDisagrees)
	t.Run("no verdict without its evidence", b.needsItsEvidence)
	t.Run("a rule is blocked on a page that it is not about", b.staysInScope)
	t.Run("a failure that a third party causes is theirs", b.cutsOffThirdParties)
}

// Each attempt enters at its first request and leaves at its last, so any overlap shows.
func (b bench) attemptsTakeTurns(t *testing.T) {
	for settings, setup := range map[string]string{"reset: {url: /enter}": "", "accounts: {sam: {login: [goto /enter]}}": "setup: {account: sam}"} {
		var inside, entered, overlaps atomic.Int32
		c := b.caseOn(t, func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/enter":
				if entered.Add(1); inside.Add(1) > 1 {
					overlaps.Add(1)
				}
			case "/leave":
				inside.Add(-1)
			}
			always("")(w, r)
		}, settings, "steps: [goto /leave]\nrule: no-js-error\n"+setup)
		var findings sync.WaitGroup
		for range 2 {
			findings.Go(func() { _, _ = b.Replay(t.Context(), c, judge.Options{}) })
		}
		if findings.Wait(); entered.Load() != 6 || overlaps.Load() > 0 {
			t.Errorf("with %s, %d attempts began, %d of them beside another", settings, entered.Load(), overlaps.Load())
		}
	}
}

func (b bench) errorsAreRetried(t *testing.T) {
	for failures, want := range map[int32]models.Outcome{2: models.OutcomeReproduced, 9: models.OutcomeError} {
		var resets atomic.Int32
		c := b.caseOn(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && resets.Add(1) <= failures {
				w.WriteHeader(http.StatusInternalServerError)
			}
			always(throws)(w, r)
		}, "reset: {url: /reset}", "steps: [goto /]\nrule: no-js-error")
		if got := b.verdict(t, c, judge.Options{}); got.Outcome != want || len(got.Attempts) != 3 || resets.Load() != min(failures+3, 9) {
			t.Errorf("after %d failures and %d resets, got %s of %+v", failures, resets.Load(), got.Outcome, got.Attempts)
		}
	}
}

func (b bench) filmsWhatDisagrees(t *testing.T) {
	var loads atomic.Int32
	c := b.caseOn(t, func(w http.ResponseWriter, r *http.Request) {
		if always("<button>Go</button>")(w, r); loads.Add(1) == 2 {
			fmt.Fprint(w, throws)
		}
	}, "", "steps: [goto /, click button]\nrule: no-js-error")
	got := b.verdict(t, c, judge.Options{Keep: func(_ context.Context, name string, _ []byte) (string, error) { return name, nil }})
	filmed := map[models.Result]int{}
	for _, attempt := range got.Attempts {
		if attempt.Evidence.Screenshot == "" || attempt.Evidence.Trace == "" {
			t.Errorf("an attempt has the evidence %+v", attempt.Evidence)
		}
		filmed[attempt.Result] += len(attempt.Evidence.Steps)
	}
	if got.K != 1 || filmed[models.ResultReproduced] != 2 || filmed[models.ResultHeld] != 2 {
		t.Errorf("with k = %d, the steps filmed are %v", got.K, filmed)
	}
}

func (b bench) needsItsEvidence(t *testing.T) {
	full := errors.New("no space left on device")
	_, err := b.Replay(t.Context(), b.caseOn(t, always(""), "", "steps: [goto /]\nrule: no-js-error"),
		judge.Options{Keep: func(context.Context, string, []byte) (string, error) { return "", full }})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func (b bench) staysInScope(t *testing.T) {
	const rule = "rules: [{id: vat, title: VAT, oracle: specified, match: /cart, observe: {vat: {selector: b, as: %s}}, condition: vat == vat}]"
	for _, as := range []string{"visible", "text"} {
		got := b.verdict(t, b.caseOn(t, always(""), fmt.Sprintf(rule, as), "steps: [goto /help]\nrule: vat"), judge.Options{})
		if attempt := got.Attempts[0]; attempt.Cause != models.CauseOutOfScope || attempt.Message != "the steps ended on /help, and the rule vat is about /cart" {
			t.Errorf("observing as %s, got %+v", as, attempt)
		}
	}
}

func (b bench) cutsOffThirdParties(t *testing.T) {
	widget := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "price.textContent = '$0'") }))
	defer widget.Close()
	c := b.caseOn(t, always(`<b id="price">$5</b><script src="`+widget.URL+`"></script>`), "third_party: ['"+widget.Listener.Addr().String()+"']",
		"steps: [goto /]\nrule: price-above-zero\nobserve: {prices: {selector: b, as: numbers}}")
	if got := b.verdict(t, c, judge.Options{}); got.K != 3 || got.N != 3 || got.Reason != models.ReasonThirdParty {
		t.Errorf("got %d of %d, for the reason %s", got.K, got.N, got.Reason)
	}
}
