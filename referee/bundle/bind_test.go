package bundle

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee/condition"
)

func bindToShop(t *testing.T, text string) Entry {
	t.Helper()
	project, err := ReadProject([]byte(shopProject))
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text, "steps:") {
		text += ", steps: [goto /]"
	}
	entries, err := ReadFor([]byte("{title: T, "+text+"}"), project, "cli")
	if err != nil {
		t.Fatal(err)
	}
	return entries[0]
}

func TestBindFindsTheRuleAndWhatToRead(t *testing.T) {
	for text, want := range map[string]string{
		`condition: prices_on_page are non-decreasing, oracle: specified`:                                 "agent:cli agent prices_on_page",
		`condition: prices_on_page == "", source: x, observe: {prices_on_page: {selector: a, as: text}}`:  "agent:x agent prices_on_page",
		`rule: No-JS-Error, setup: {account: shopper}, steps: ["goto https://login.shop.example:443/"]`:   "no-js-error universal ",
		`rule: vat-line, steps: [goto /, observe lines]`:                                                  "vat-line specified lines vat",
		`rule: no-duplicates, observe: {items: {selector: a, as: numbers}}`:                               "no-duplicates business items",
		`rule: badge, observe: {badge: {selector: a, as: count}}`:                                         "badge specified badge prices_on_page",
		`rule: same-value, observe: {first: {selector: a, as: count}, second: {selector: b, as: number}}`: "same-value consistency first second",
	} {
		entry := bindToShop(t, text)
		rule := entry.Check.Rule
		if got := rule.ID + " " + string(rule.Oracle) + " " + strings.Join(names(entry.Check.Observe), " "); got != want || entry.Err != nil {
			t.Errorf("%s: got %q, %v", text, got, entry.Err)
		}
	}
}

func TestBindRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`rule: no-js-errors`:                                                                             "rule: *did you mean no-js-error?",
		`rule: no-js-error, setup: {account: shoper}`:                                                    "setup.account: *did you mean shopper?",
		`rule: no-js-error, steps: ["goto javascript:void(0)"]`:                                          "steps[1].url: *not an http or https address",
		`rule: no-js-error, steps: [goto //other.example/]`:                                              "steps[1].url: *not on a first-party origin",
		`rule: no-js-error, steps: [goto /\other.example/]`:                                              "steps[1].url: *not a valid address",
		`rule: no-js-error, observe: {a: {selector: a, as: text}}`:                                       "observe.a: *leaves no observation open",
		`rule: vat-line, observe: {vat: {selector: a, as: visible}}`:                                     "observe.vat: *cannot replace it",
		`rule: vat-line, steps: [observe vat]`:                                                           "steps[1].name: *early: true",
		`rule: vat-line, steps: [observe lines, observe lines]`:                                          "steps[2].name: an earlier step",
		`rule: vat-line, steps: [observe line]`:                                                          "steps[1].name: *did you mean lines?",
		`rule: price-above-zero`:                                                                         "observe.prices: is missing",
		`rule: price-above-zero, observe: {p: {selector: a, as: texts}}`:                                 "observe.p: *it needs prices",
		`rule: no-outlier, observe: {values: {selector: a, as: texts}}`:                                  "observe.values: *needs a list of numbers",
		`rule: vat-line, observed: {line: 1}`:                                                            "observed.line: *did you mean lines?",
		`rule: vat-line, observed: {lines: many}`:                                                        "observed.lines: must be a number",
		`condition: prices_on_pag are unique`:                                                            "condition: *did you mean prices_on_page?",
		`condition: a > 1, observe: {a: {selector: a, as: numbr}}`:                                       "observe.a.as: *did you mean number?",
		`rule: same-value, observe: {first: {selector: a, as: text}, second: {selector: b, as: number}}`: "observe: *cannot take a text and a number",
	} {
		t.Run(text, func(t *testing.T) { wantFaults(t, bindToShop(t, text).Err, "1 "+want) })
	}
}

func TestObservedTakesTheKindOfItsObservation(t *testing.T) {
	entry := bindToShop(t, `condition: "true", observed: {a: "12", b: 007, c: [12.50, "5"], d: [1, 2], e: "no", f: 3}, observe: {
		a: {selector: a, as: number}, b: {selector: a, as: text}, c: {selector: a, as: numbers},
		d: {selector: a, as: texts}, e: {selector: a, as: visible}, f: {selector: a, as: numbers}}`)
	want := models.Values{
		"a": models.Number(12), "b": models.Text("007"), "c": models.Numbers(12.5, 5),
		"d": models.Texts("1", "2"), "e": models.Bool(false), "f": models.Numbers(3),
	}
	if diff := cmp.Diff(want, entry.Check.Bundle.Observed); diff != "" {
		t.Errorf("%v\n%s", entry.Err, diff)
	}
}

func TestBindRefusesAnEmptyBundle(t *testing.T) {
	if _, err := Bind(models.Bundle{Title: "T"}, models.NewProject("https://shop.example")); !IsEmpty(err) {
		t.Errorf("got %v", err)
	}
}

func TestBuiltInRulesTellSoundPagesFromBrokenOnes(t *testing.T) {
	page := func(n float64, list ...float64) models.PageState {
		texts, _ := convert(models.Numbers(list...), models.KindTexts)
		return models.PageState{Observed: models.Values{
			"prices": models.Numbers(list...), "values": models.Numbers(list...), "parts": models.Numbers(list...), "items": texts,
			"total": models.Number(n), "before": models.Number(n), "after": models.Number(3),
			"first": models.Text("3"), "second": models.Text(plain(n)), "value": models.Text("3"), "reloaded": models.Text(plain(n)),
		}}
	}
	sound, broken := page(3, 3), page(2, 1, 0, 1, 2, 900)
	broken.Status = 404
	for _, kind := range models.SignalKinds() {
		broken.Signals = append(broken.Signals, models.Signal{Kind: kind, Text: "trouble"})
	}
	for _, rule := range Rules(models.Project{}) {
		if rule.TakesAnyCondition() {
			continue
		}
		if rule.BuiltIn().Reloads {
			rule.Observe[models.ValueAfterReload] = rule.Observe[models.ValueBeforeReload]
		}
		compiled, err := condition.Compile(rule.Condition, rule.Observe)
		if err != nil {
			t.Fatalf("%s: %v", rule.ID, err)
		}
		sound, broken := sound, broken
		switch rule.ID {
		case "add-grows":
			sound, broken = page(2), page(3)
		case "remove-shrinks":
			sound, broken = page(4), page(3)
		}
		holds, err := compiled.Holds(sound)
		if seen, _ := compiled.Explain(broken); !holds || seen == "" {
			t.Errorf("%s: on the sound page %v, %v; on the broken one %q", rule.ID, holds, err, seen)
		}
	}
}
