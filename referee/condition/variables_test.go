package condition

import (
	"strings"
	"testing"

	"referee/models"
)

func afterExport() (models.Observations, models.PageState) {
	observe := models.Observations{
		"pay": {As: models.AsEnabled}, "terms": {As: models.AsChecked}, "toast": {As: models.AsAppeared}, "place": {As: models.AsBox},
	}
	return observe, models.PageState{
		Observed: models.Values{
			"pay": models.Bool(false), "terms": models.Bool(true), "toast": models.Bool(false),
			"place": models.BoxValue(models.Box{X: 40, Y: 100, Width: 120, Height: 30}),
		},
		Signals:  []models.Signal{{Kind: models.SignalFailedRequest, Text: "POST /send net::ERR_EMPTY_RESPONSE"}},
		Requests: []models.Request{{Method: "POST", URL: "/api", Status: 200, Body: "no such field"}},
		Happenings: models.Happenings{
			Dialogs: []models.Dialog{{Type: "confirm", Message: "Export all?"}}, Downloads: []models.Download{{Name: "tools.csv", Size: 6}}, StepMS: 1250,
		},
	}
}

func TestWhatThePageDid(t *testing.T) {
	observe, page := afterExport()
	for source, want := range map[string]string{
		`place.x + place.width == 160 && place == place && dialogs[0].type == "confirm" && downloads[0].size == 6`: "",

		`pay && !terms`:              `pay is disabled, and terms is checked`,
		`toast`:                      `toast never appeared`,
		`place.y + place.height < 9`: `place.y + place.height is 130`,
		`place != place`:             `place is 120 × 30 at (40, 100), but place is 120 × 30 at (40, 100)`,
		`size(failed_requests) == 0`: `there was no answer to "POST /send net::ERR_EMPTY_RESPONSE"`,
		`dialogs == []`:              `the page opened the confirm dialog "Export all?"`,
		`step_ms < 1000`:             `step_ms is 1250`,
		`size(notices) == 1`:         `no notice was shown`,
		`"Saved" in notices`:         `no notice was shown`,

		`downloads.all(d, d.size > 9)`:               `the page handed over "tools.csv" of 6 bytes`,
		`requests.all(r, !r.body.contains("field"))`: `a request ended as "200 POST /api" with the body "no such field"`,
	} {
		compiled, err := Compile(source, observe)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		holds, err := compiled.Holds(page)
		if seen, _ := compiled.Explain(page); seen != want || holds != (want == "") || err != nil {
			t.Errorf("%s: got %v, %q and %v, want %q", source, holds, seen, err, want)
		}
	}
}

func TestEveryKindOfSignalIsAList(t *testing.T) {
	for _, kind := range models.SignalKinds() {
		holds, err := mustCompile(t, string(kind)+` == ["x"]`).Holds(models.PageState{Signals: []models.Signal{{Kind: kind, Text: "x"}}})
		if !holds || err != nil {
			t.Errorf("%s: got %v, %v", kind, holds, err)
		}
	}
}

func TestAnObservationHidesAVariable(t *testing.T) {
	for _, name := range []string{"dialogs", "downloads", "notices", "failed_requests", "step_ms"} {
		compiled, err := Compile("size("+name+") == 0", models.Observations{name: {As: models.AsTexts}})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		_, page := afterExport()
		if _, err := compiled.Holds(page); err == nil || !strings.Contains(err.Error(), "was not observed") {
			t.Errorf("%s, while not observed, gave %v", name, err)
		}
		page.Observed[name] = models.Texts("Rake")
		if seen, _ := compiled.Explain(page); seen != "item 1 of "+name+` is "Rake"` {
			t.Errorf("%s: got %q", name, seen)
		}
	}
}

func TestReadsBodies(t *testing.T) {
	for source, want := range map[string]bool{
		`requests.all(r, r.body != "")`: true, `dyn(requests[0])["body"] == ""`: true, `requests.map(r, r.body) == []`: true,
		`requests[0].status == 200 && out == "body"`: false, `{"body": true}.body`: false,
	} {
		if got := mustCompile(t, source).ReadsBodies(); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
