package bundle

import (
	"strings"
	"testing"

	"referee/models"
)

func TestObservedTakesBoxesAndDates(t *testing.T) {
	const head = "title: t\nsteps: [goto /]\nrule: same-value\nobserve: {first: {selector: a, as: AS}, second: {selector: b, as: AS}}\nobserved:\n  first: "
	for _, test := range []struct{ as, claim, want string }{
		{"box", "{x: -4, y: 100.5, width: 120, height: 30}", "{x: -4, y: 100.5, width: 120, height: 30}"},
		{"dates", "[2031-03-04, 2031-05-06T14:30]", `["2031-03-04", "2031-05-06T14:30"]`},
		{"box", "{x: 4, y: 100, width: 120}", "a box has x, y, width and height"},
		{"box", "12", "a box"},
		{"text", "{x: 4, y: 1, width: 1, height: 3}", "a text"},
	} {
		entries, err := ReadFor([]byte(strings.ReplaceAll(head, "AS", test.as)+test.claim), models.NewProject("https://shop.example"), "test")
		if err != nil {
			t.Fatal(err)
		}
		got := entries[0].Check.Bundle.Observed["first"].String()
		if entries[0].Err != nil {
			got = entries[0].Err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s as %s: got %s, want %s", test.claim, test.as, got, test.want)
		}
	}
}
