package selector_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	. "referee/referee/selector"
)

func css(compounds ...Compound) Part { return Part{Engine: EngineCSS, CSS: []Complex{compounds}} }

func part(text string) *Pattern { return &Pattern{Comparison: Contains, Text: text, IgnoreCase: true} }

func exact(text string) *Pattern { return &Pattern{Comparison: Equals, Text: text} }

func readable() map[string]Selector {
	return map[string]Selector{
		"[data-testid=sort]": {css(Compound{Native: "[data-testid=sort]"})},
		`ul>li.a\:b:nth-child(2n + 1) [title="x >> y"]`: {css(
			Compound{Native: "ul"}, Compound{Combinator: ">", Native: `li.a\:b:nth-child(2n + 1)`}, Compound{Native: `[title="x >> y"]`},
		)},
		"h1, h2": {{Engine: EngineCSS, CSS: []Complex{{{Native: "h1"}}, {{Native: "h2"}}}}},
		`li:has-text("Hose").row:visible`: {css(
			Compound{Native: "li.row", Pseudos: []Pseudo{{Name: "has-text", Text: part("Hose")}, {Name: "visible"}}},
		)},
		`tr:has(td:text-is('5'))`: {css(Compound{Native: "tr", Pseudos: []Pseudo{
			{Name: "has", CSS: []Complex{{{Native: "td", Pseudos: []Pseudo{{Name: "text-is", Text: exact("5")}}}}}},
		}})},
		"text=Don't  go >> nth=-1": {{Engine: EngineText, Text: part("Don't go")}, {Engine: EngineNth, Nth: -1}},
		`text="Say \"hi\" >> now"`: {{Engine: EngineText, Text: exact(`Say "hi" >> now`)}},
		`'Buy'`:                    {{Engine: EngineText, Text: exact("Buy")}},
		"TEXT=/^buy$/i":            {{Engine: EngineText, Text: &Pattern{Comparison: Regexp, Text: "^buy$", IgnoreCase: true}}},
		"label=Email":              {{Engine: EngineLabel, Text: part("Email")}},
		`testid=a"b`:               {css(Compound{Native: `[data-testid="a\"b"]`})},
		"placeholder=Search":       {css(Compound{Native: `[placeholder*="Search" i]`})},
		"(//a)[2]":                 {{Engine: EngineXPath}},
		`role=button[name="Save"]`: {{Engine: EngineRole, Role: "button", Text: exact("Save")}},
		`role=checkbox[name*="a]b" i][checked]`: {
			{Engine: EngineRole, Role: "checkbox", Text: part("a]b"), States: []State{{Name: "checked", Value: "true"}}},
		},
	}
}

func TestParse(t *testing.T) {
	for text, want := range readable() {
		got, err := Parse(text)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Part{}, "Source")); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func unreadable() map[string]string {
	return map[string]string{
		"":                        "empty",
		"a >> ":                   "empty",
		"nth=0":                   "cannot come first",
		"a >> nth=first":          "whole number",
		"name=q":                  "[name=q]",
		"text=":                   "nothing follows",
		`text="Buy`:               "never closed",
		"[data-id=5]":             "in quotes",
		"a[href":                  "never closed",
		"ul >":                    "ends too early",
		"Buy now!":                "text=",
		`a:contains("x")`:         ":has-text",
		"role=button[colour=red]": "cannot be narrowed",
		"role=button Save":        `role=button[name="Save"]`,
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range unreadable() {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a message with %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range readable() {
		f.Add(text)
	}
	for text := range unreadable() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		if _, err := json.Marshal(parsed); err != nil || len(parsed) == 0 {
			t.Fatalf("%q gave %d parts, which cannot be sent to a page: %v", text, len(parsed), err)
		}
		// What is read alone must also be read as the first link of a chain, unless it leaves a quotation or an escape open.
		if chained, err := Parse(text + " >> nth=0"); !strings.ContainsAny(text, `"'\`) && (err != nil || len(chained) != len(parsed)+1) {
			t.Fatalf("%q has %d parts alone, and %d with one more: %v", text, len(parsed), len(chained), err)
		}
	})
}
