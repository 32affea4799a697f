package convert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"referee/models"
	"referee/referee/convert"
)

const opening = `{"type": "navigate", "url": "https://shop.example/a?b#c"}`

func flowOf(steps ...string) []byte {
	return fmt.Appendf(nil, `{"title": "Flow", "steps": [%s]}`, strings.Join(steps, ","))
}

func TestRecorderSteps(t *testing.T) {
	click := func(selectors string) string { return `{"type": "click", "selectors": [` + selectors + `]}` }
	change := func(value, selectors string) string {
		return `{"type": "change", "value": "` + value + `", "selectors": [` + selectors + `]}`
	}
	key := func(way, name string) string { return `{"type": "key` + way + `", "key": "` + name + `"},` }
	for _, test := range []struct{ steps, want, warning string }{
		{click(`["aria/Buy[role=\"button\"]"], "#buy", ["[data-cy=buy]"]`), "click [data-cy=buy]", ""},
		{click(`["aria/Buy[role=\"button\"]"], "#buy"`), "click #buy", ""},
		{click(`"#ember1234", "aria/Say \"hi\" [role=\"button\"]"`), `click role=button[name="Say \"hi\""]`, ""},
		{click(`"xpath///li[2]", "li:nth-of-type(2)", "text/A >> b."`), `click text=/A \x3e\x3e b\./`, ""},
		{click(`["aria/Menu", "aria/[role=\"generic\"]"], ["x-menu", "pierce/.item"]`), "click x-menu >> .item", ""},
		{click(`"aria/Buy"`), `click text="Buy"`, "only by an accessible name"},
		{click(`"#a", "xpath///*[@id=\"b\"]", "text/Buy"`), "click text=/Buy/", "different elements"},
		{`{"type": "doubleClick", "button": "secondary", "frame": [1], "selectors": ["b"]}`, "dblclick xpath=(//iframe)[2] >> b (right)", ""},
		{`{"type": "hover", "target": "https://shop.example/new", "selectors": ["b"]},` + click(`"i"`), "tab 1; hover b; tab 0; click i", "taken to be tab 1"},
		{`{"type": "change", "value": "", "selectors": ["text/old", "xpath///input"]}`, `fill xpath=//input ""`, ""},
		{`{"type": "change", "value": "l", "selectors": ["#size", "xpath///form/select[1]"]}`, `select #size "l"`, ""},
		{change("York", `"#town"`), `press #town "Control+A"; type #town "York"`, ""},
		{change(`a\nb`, `"#note"`), `fill #note "a\nb"`, "with no key events"},
		{change(`C:\\fakepath\\list.csv`, `"#file"`), `upload #file "list.csv"`, "uploaded empty"},
		{click(`"#gift"`) + "," + change("on", `"#gift", "aria/Gift[role=\"checkbox\"]"`), "click #gift", ""},
		{change("on", `"input[type='checkbox']"`), "click input[type='checkbox']", "ticked or unticked"},
		{click(`"aria/Close", "#\\:r1\\:", "xpath///*[@id=\":r1:\"]"`), `click label="Close"`, "only by an accessible name"},
		{click(`"aria/Town", "#mat-input-4", "text/Leeds"`) + "," + change("", `"aria/Town", "#mat-input-4"`), `click label="Town"; fill label="Town" ""`, "only by an accessible name"},
		{click(`"#mantine-k3x9a1b2c > span", "text/Buy"`) + "," + click(`"#_r_a_", "text/Pay"`), "click text=/Buy/; click text=/Pay/", ""},
		{click(`"#address2", "text/Buy"`) + "," + click(`"a[href='#1']", "text/Buy"`), "click #address2; click a[href='#1']", ""},
		{click(`"#radix-«r3»"`), "click #radix-«r3»", "looks generated"},
		{key("Down", "Meta") + key("Down", "c") + key("Up", "Meta") + key("Up", "c") + key("Down", "Shift") + click(`"b"`), "press Meta+c; click b (Shift)", ""},
		{key("Down", "Alt") + key("Up", "Alt") + key("Up", "s") + click(`"b"`), "press Alt; click b", "Step 4 (keyUp) is left out"},
		{`{"type": "waitForElement", "selectors": ["li"], "operator": "==", "count": 2}`, "wait_for li >> nth=1 (attached); wait_for li >> nth=2 (detached)", ""},
		{`{"type": "waitForElement", "selectors": ["li"], "visible": false}`, "wait_for li (detached)", ""},
		{`{"type": "waitForElement", "selectors": ["li"], "attributes": {"a": "b"}}`, "wait_for li (attached)", "not for its attributes"},
		{`{"type": "waitForExpression", "expression": "window.ready"}`, "", `Step 2 (waitForExpression) is left out, since a bundle carries no JavaScript: "window.ready"`},
		{`{"type": "setViewport", "width": 400, "height": 300}, {"type": "scroll", "y": 90}, {"type": "close"}`, "resize 400x300; scroll to 0, 90", "Step 4 (close)"},
	} {
		imported := must(convert.Import{}.Recorder(flowOf(opening, test.steps)))(t)
		b := checksOf(t, string(imported.Bundle), models.NewProject("https://staging.example"))[0].Bundle
		var steps []string
		for _, step := range b.Steps {
			steps = append(steps, step.String())
		}
		got, warned := strings.Join(steps[1:], "; "), strings.Join(imported.Warnings, "\n")
		if got != test.want || steps[0] != "goto /a?b#c" || b.Rule != "no-js-error" || (warned == "") != (test.warning == "") {
			t.Errorf("%s: got %s with %q, want %s", test.steps, steps, warned, test.want)
		}
		wantTexts(t, warned, test.warning)
		wantTexts(t, b.Description, test.warning)
	}
}

func TestRecorderKeepsThePlaceOfAClickWhereItMayMatter(t *testing.T) {
	for fields, want := range map[string]*models.Point{
		`"selectors": ["#backdrop"], "offsetX": 40.7, "offsetY": 60`:                      {X: 40, Y: 60},
		`"selectors": ["#stars"], "offsetX": 0, "offsetY": 12`:                            {Y: 12},
		`"selectors": ["#backdrop"]`:                                                      nil,
		`"selectors": ["#backdrop"], "offsetX": 1, "offsetY": 1`:                          nil,
		`"selectors": ["#send"], "offsetX": -310, "offsetY": -80`:                         nil,
		`"selectors": ["#buy", "xpath///form/button"], "offsetX": 40, "offsetY": 9`:       nil,
		`"selectors": ["#buy", "aria/Buy[role=\"button\"]"], "offsetX": 40, "offsetY": 9`: nil,
		`"selectors": ["#town"], "offsetX": 40, "offsetY": 9`:                             nil,
	} {
		flow := flowOf(opening, `{"type": "click", `+fields+`}`, `{"type": "change", "value": "York", "selectors": ["#town"]}`)
		imported := must(convert.Import{}.Recorder(flow))(t)
		got := checksOf(t, string(imported.Bundle), models.NewProject("https://staging.example"))[0].Bundle.Steps[1].Position
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got the position %v, want %v", fields, got, want)
		}
	}
}

func TestRecorderSetupAndWhatIsAdded(t *testing.T) {
	flow := flowOf(`{"type": "setViewport", "width": 390, "height": 844, "deviceScaleFactor": 3, "isMobile": true}`,
		`{"type": "emulateNetworkConditions", "download": 50000, "upload": -1, "latency": 2000}`, opening)
	added := convert.Import{Project: models.NewProject("https://staging.example"), Condition: "cents > 0", Observe: []string{"cents=number@data-c:li:not([a=b])\r", ""}}
	imported := must(added.Recorder(flow))(t)
	b := checksOf(t, string(imported.Bundle), added.Project)[0].Bundle
	setup := models.Setup{Viewport: models.Viewport{Width: 390, Height: 844, Scale: 3, Mobile: true}, Network: models.Network{LatencyMS: 2000, DownKbps: 400}}
	if b.Setup != setup || b.Observe["cents"] != (models.Observation{Selector: "li:not([a=b])", As: models.AsNumber, Attribute: "data-c"}) {
		t.Errorf("got %s", imported.Bundle)
	}
	wantTexts(t, b.Description, "will be replayed on https://staging.example")

	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(flow))(t)
	for _, saved := range [][]byte{utf16, append([]byte("\xef\xbb\xbf"), flow...)} {
		if again := must(added.Recorder(saved))(t); string(again.Bundle) != string(imported.Bundle) {
			t.Errorf("with a byte order mark: %s", again.Bundle)
		}
	}
}

func TestRecorderRefusals(t *testing.T) {
	for _, test := range []struct {
		added convert.Import
		flow  []byte
		want  string
	}{
		{flow: nil, want: "the file is empty"},
		{flow: []byte("const puppeteer = 1"), want: "not JSON"},
		{flow: []byte("[1]"), want: "a JSON array, not an object"},
		{flow: flowOf(`{"type": "navigate", "url": "about:blank"}`), want: "opens no http or https page"},
		{flow: flowOf(`{"type": "click", "selectors": ["b"]}`, opening), want: "steps[1]: comes before any"},
		{flow: flowOf(opening, `{"type": "tap"}`, `{"type": "click"}`), want: `type "tap"; remove it; steps[3]: click needs selectors`},
		{flow: flowOf(opening, `{"type": "click", "selectors": [[], "aria/[role=\"generic\"]"]}`), want: "none of its selectors"},
		{flow: flowOf(opening, `{"type": "change", "value": 5, "selectors": ["b"]}`), want: "its value cannot be a JSON number"},
		{flow: flowOf(opening, `{"type": "navigate", "url": "https://other.example"}`), want: "not a first-party origin"},
		{flow: flowOf(`{"type": "emulateNetworkConditions"}`, opening), want: "goes offline"},
		{convert.Import{Rule: "sorted-ascending"}, flowOf(opening), "observe.values: is missing"},
		{convert.Import{Rule: "no-js-error", Condition: "true"}, flowOf(opening), "not both"},
		{convert.Import{Observe: []string{".price"}}, flowOf(opening), "is not NAME=AS:SELECTOR"},
	} {
		if _, err := test.added.Recorder(test.flow); models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.flow, err, test.want)
		}
	}
}

// Public flows are kept beside the repository, where there are any. They are imported, and never replayed.
func TestPublicFlows(t *testing.T) {
	paths := must(filepath.Glob("../../../shared/recorder/*.json"))(t)
	for _, path := range append(paths, "testdata/shop-flow.json") {
		flow := must(os.ReadFile(path))(t)
		imported, err := convert.Import{}.Recorder(flow)
		if filepath.Base(path) == "replay-fail.json" {
			wantTexts(t, fmt.Sprint(err), "title: the flow has none")
			continue
		}
		scripts := strings.Count(string(flow), `"waitForExpression"`)
		if err != nil || strings.Count(strings.Join(imported.Warnings, ""), "(waitForExpression)") != scripts {
			t.Errorf("%s: %v, with the warnings %q", path, err, imported.Warnings)
		}
	}
}
