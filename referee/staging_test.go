package referee_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
)

func TestOnStagingAnOutageGivesNoVerdict(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusInternalServerError} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			s := newStaging(t)
			filed := s.approved(t, visit("/cart", universal, ""))
			s.Change(t, fileAtOnce)
			s.answers("", status)
			s.deploy(t)
			sound := s.Submit(t, visit("/about", "no-server-error", "")).ID
			unsorted := s.Submit(t, visit("/list", "in-order", "")).ID
			for _, id := range []int64{filed, sound, unsorted} {
				equal(t, "the cause", s.stalled(t, id), models.CauseSiteDown)
			}
			contains(t, orFail(s.Store.Outage(t.Context(), refereetest.Project))(t).Message, fmt.Sprint(status))

			s.isBack()
			wantRecheck(t, s.Verdict(t, filed), models.StateFiled, models.RecheckStillThere, "3 of 3")
			equal(t, "the sound page", placeNow(t, s.Harness, sound), "rejected not_reproduced")
			equal(t, "the real bug", s.Verdict(t, unsorted).K, 3)
			equal(t, "notes to the ticket", len(orFail(s.Store.TicketNotes(t.Context(), filed))(t)), 0)
		})
	}
}

func TestOnStagingTheBaseURLsOwnErrorIsJudgedDuringItsOutage(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	s.answers("", http.StatusInternalServerError)
	s.stalled(t, s.Submit(t, visit("/cart", universal, "")).ID)
	equal(t, "place", placeOf(s.Judged(t, visit("/", "no-server-error", ""))), "queued score")
}

func (s *staging) cartTroubles() map[string]func() {
	return map[string]func(){
		"an error":      func() { s.answers("/cart", http.StatusInternalServerError) },
		"a notice":      func() { s.answers("/cart", http.StatusOK) },
		"a redirect":    func() { s.redirects("/cart", "/maintenance") },
		"a log-in form": func() { s.redirects("/cart", "/login") },
	}
}

func TestOnStagingAPageThatIsAwayIsNotFixed(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	id := s.approved(t, visit("/cart", universal, ""))
	for name, begin := range s.cartTroubles() {
		t.Log(name)
		begin()
		wantRecheck(t, s.Replayed(t, id), models.StateFiled, models.RecheckUnverified, "blocked")
	}
	s.isBack()
	s.mended.Store("all")
	wantRecheck(t, s.Replayed(t, id), models.StateFixed, models.RecheckFixed, "Fixed")
	s.answers("/cart", http.StatusOK)
	wantRecheck(t, s.Replayed(t, id), models.StateFixed, models.RecheckUnverified, "blocked")
}

func TestOnStagingARepeatIsReplayedOnceItsPageIsBack(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	width := 1000
	for name, begin := range s.cartTroubles() {
		bundle := visit("/cart", universal, "")
		width++
		bundle.Setup.Viewport = models.Viewport{Width: width, Height: 700}
		begin()
		equal(t, "attempts that reproduced behind "+name, s.Judged(t, bundle).K, 0)
		s.isBack()
		equal(t, "the repeat after "+name, s.Judged(t, bundle).State, models.StateQueued)
	}
}

func TestOnStagingAWrongPasswordPausesItsAccount(t *testing.T) {
	t.Parallel()
	for _, status := range []int32{http.StatusOK, http.StatusUnauthorized} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			s := newStaging(t)
			ids := []int64{s.approved(t, visit("/cart", universal, "a"))}
			s.password.Store("changed")
			s.refusalStatus.Store(status)
			s.deploy(t)
			ids = append(ids, s.Submit(t, visit("/list", "in-order", "a")).ID, s.Submit(t, visit("/about", universal, "a")).ID)
			for _, id := range ids {
				s.stalled(t, id)
			}
			equal(t, "refused logins", s.refusals.Load(), 2)
			equal(t, "the paused account", orFail(s.Service.PausedAccounts(t.Context(), refereetest.Project))(t)[0].Account, "a")

			s.Change(t, func(p *models.Project) { p.Accounts["a"].Login[2].Value = "changed" })
			var states []models.State
			for _, id := range ids {
				states = append(states, s.Verdict(t, id).State)
			}
			equal(t, "states", states, []models.State{models.StateFiled, models.StateQueued, models.StateRejected})
		})
	}
}

func TestOnStagingOneAccountsFixLeavesTheOthersBug(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	a, b := s.approved(t, visit("/list", "in-order", "a")), s.Judged(t, visit("/list", "in-order", "b")).ID
	if a == b {
		t.Fatal("the reports of two accounts were merged")
	}
	orFail(s.Service.Merge(t.Context(), b, a, "reviewer"))(t)
	s.mended.Store("a")
	s.deploy(t)
	wantRecheck(t, s.Verdict(t, a), models.StateFiled, models.RecheckUnverified, "still reproduces")
	other := s.Verdict(t, b)
	equal(t, "the other account's bug", []any{other.ID, other.State}, []any{b, models.StateQueued})
	wantRecheck(t, s.Replayed(t, a), models.StateFixed, models.RecheckFixed, "Fixed")
}

func TestOnStagingAChangedCheckIsNoFix(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*models.Project){
		"observation": func(p *models.Project) { p.Observe["prices"] = models.Observation{Selector: "i", As: models.AsNumbers} },
		"rule":        func(p *models.Project) { p.Rules[0].Condition = "size(prices) > 0" },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStaging(t)
			approved, waiting := s.approved(t, visit("/list", "in-order", "")), s.Judged(t, visit("/list?page=2", "in-order", "")).ID
			s.Change(t, change)
			equal(t, "the waiting finding", placeNow(t, s.Harness, waiting), "rejected not_reproduced")
			wantRecheck(t, s.Replayed(t, approved), models.StateFiled, models.RecheckUnverified, name)
			wantRecheck(t, s.Replayed(t, approved), models.StateFiled, models.RecheckUnverified, "it still fails")
			s.mended.Store("all")
			wantRecheck(t, s.Replayed(t, approved), models.StateFixed, models.RecheckFixed, "Fixed")
		})
	}
}

func TestOnStagingTwoSpellingsOfASelectorAreOneFinding(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	spelt := func(selector string) int64 {
		bundle := visit("/list", "sorted-ascending", "")
		bundle.Observe = models.Observations{"values": {Selector: selector, As: models.AsNumbers}}
		return s.Judged(t, bundle).ID
	}
	equal(t, "the finding", spelt(".price"), spelt("xpath=//li/b"))
}

func TestOnStagingAUsedValueIsNoBug(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	creating := func(name string) models.Bundle {
		bundle := visit("/new", "created", "")
		bundle.Steps = append(bundle.Steps, models.Step{Action: models.ActionFill, Selector: "input", Value: name}, models.Step{Action: models.ActionClick, Selector: "button"})
		return bundle
	}
	filed := s.approved(t, creating("maple"))
	s.mended.Store("all")
	wantRecheck(t, s.Replayed(t, filed), models.StateFiled, models.RecheckUnverified, "has had one of its texts before")

	s.names.Store("birch", true)
	used := s.Judged(t, creating("birch"))
	alerted := orFail(s.Store.HasAlerted(t.Context(), used.ID))(t)
	equal(t, "the finding", []any{placeOf(used), used.ID != filed, len(used.Sightings), used.EverReproduced, alerted}, []any{"suspect state", true, 0, false, false})

	cohorts := orFail(s.Store.Cohorts(t.Context(), refereetest.Project, used.CreatedAt, nil))(t)
	equal(t, "a threshold could lift it", cohorts[0].PassedBar, false)
}

func TestOnStagingAScanDoesNotTryAPausedAccount(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	s.password.Store("changed")
	s.Change(t, func(p *models.Project) { p.Scan.Account = "a" })
	var scan models.Scan
	for made := range 3 {
		orFail(s.Service.RequestScan(t.Context(), refereetest.Project, "lead"))(t)
		scan = finishedScans(t, s.Harness, made+1)[0]
	}
	contains(t, scan.Failure, "paused")
	equal(t, "refused logins", s.refusals.Load(), 2)
}

func TestTheServersScanActsAndItsFindingIsJudged(t *testing.T) {
	t.Parallel()
	s := newStaging(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="basket.add()">Order</button>`)
	}))
	defer site.Close()
	s.Change(t, func(p *models.Project) {
		*p = models.NewProject(site.URL)
		p.Name, p.Scan.Act = "Orders", true
	})
	orFail(s.Service.RequestScan(t.Context(), refereetest.Project, "lead"))(t)
	scan := finishedScans(t, s.Harness, 1)[0]
	if len(scan.Findings) != 1 || scan.Coverage.Actions != 1 {
		t.Fatalf("got %+v", scan)
	}
	found := s.Verdict(t, scan.Findings[0])
	equal(t, "the finding", found.Title+": "+placeOf(found), "A JavaScript error on / after pressing “Order”: queued score")
}
