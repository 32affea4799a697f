package judge_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"referee/models"
	"referee/referee/judge"
)

// lists is a site on which a name can be used once.
func lists(refusal int, taken ...string) pages {
	var names sync.Map
	for _, name := range taken {
		names.Store(name, true)
	}
	return pages{
		"/": page(`<form method="post" action="/lists"><input name="name"><button>Create</button></form>`),
		"/lists": func(w http.ResponseWriter, r *http.Request) {
			name := r.FormValue("name")
			if _, used := names.LoadOrStore(name, true); used || strings.Contains(name, "'") {
				answer(refusal, "<h1>Not made</h1>")(w, r)
				return
			}
			redirect("/made/"+name)(w, r)
		},
		"/delete": func(_ http.ResponseWriter, r *http.Request) { names.Delete(r.FormValue("name")) },
		"*": func(w http.ResponseWriter, r *http.Request) {
			page("<h1>"+strings.TrimPrefix(r.URL.Path, "/made/")+"</h1>")(w, r)
		},
	}
}

func creates(name, condition string) string {
	return `steps: [goto /, {action: fill, selector: input, value: "` + name + `"}, click button]` +
		"\nobserve: {heading: {selector: h1, as: text}}\ncondition: " + condition + "\n"
}

func TestDataThatTheSiteRemembers(t *testing.T) {
	const inTurn = "replays: {concurrent: 1}"
	spring := creates("spring", `heading == "spring"`)
	b := newBench(t)
	for name, s := range map[string]struct {
		pages             pages
		settings, finding string
		reason            models.Reason
		hints             []models.Hint
	}{
		"the finder used the name":       {lists(http.StatusConflict, "spring"), "", spring, models.ReasonState, []models.Hint{"used_value"}},
		"and the refusal answers 200":    {lists(http.StatusOK, "spring"), "", spring, models.ReasonState, []models.Hint{"used_value"}},
		"the first attempt uses it":      {lists(http.StatusConflict), inTurn, spring, models.ReasonState, []models.Hint{"used_value", "first_time_only"}},
		"a quote breaks it, used or not": {lists(http.StatusConflict), "", creates("O'Brien", `heading != "Not made"`), models.ReasonScore, nil},
		"fresh":                          {lists(http.StatusConflict), "", creates("{{name}}", "heading == name") + "fresh: {name: word}", models.ReasonNotReproduced, nil},
		"cleanup": {
			lists(http.StatusConflict), "", spring + "cleanup: [{action: request, method: POST, url: '/delete?name=spring'}]", models.ReasonNotReproduced, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := b.verdict(t, caseAt(t, serve(t, s.pages).URL, s.settings, s.finding), judge.Options{})
			if got.Reason != s.reason || !slices.Equal(got.Hints, s.hints) {
				t.Fatalf("got %s with %v: %s", got.Reason, got.Hints, got.Rationale)
			}
			for _, hint := range got.Hints {
				if !strings.Contains(got.Rationale, hint.Advice()) {
					t.Errorf("%s is not explained in: %s", hint, got.Rationale)
				}
			}
		})
	}
}

func TestAFailedCleanupIsToldAndChangesNothing(t *testing.T) {
	shop := serve(t, pages{"/": page(""), "/empty": page(throws)})
	got := newBench(t).verdict(t, caseAt(t, shop.URL, "", "steps: [goto /]\ncleanup: [goto /empty, request /missing]\nrule: no-js-error"), judge.Options{})
	if got.Outcome != models.OutcomeNotReproduced || !strings.Contains(got.Rationale, "step 2 (request): it answered 404") {
		t.Errorf("got %s: %s", got.Outcome, got.Rationale)
	}
}

func TestAGatewayErrorIsNeverFiledByItself(t *testing.T) {
	b := newBench(t)
	for status, want := range map[int]models.Route{http.StatusInternalServerError: models.RouteFile, http.StatusBadGateway: models.RouteQueue} {
		shop := serve(t, pages{"/": page(""), "/pay": answer(status, "")})
		got := b.verdict(t, caseAt(t, shop.URL, "thresholds: {file: 0.5}", "steps: [goto /pay]\nrule: no-server-error"), judge.Options{})
		if got.Route != want {
			t.Errorf("%d is routed to %s: %s", status, got.Route, got.Why)
		}
	}
}
