package keys_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/referee/keys"
)

func TestParse(t *testing.T) {
	control := keys.Key{Name: "Control", Code: "ControlLeft", Number: 17, Modifier: keys.Control}
	shift := keys.Key{Name: "Shift", Code: "ShiftLeft", Number: 16, Modifier: keys.Shift}
	for text, want := range map[string]keys.Chord{
		"enter":     {{Name: "Enter", Code: "Enter", Number: 13, Text: "\r"}},
		"Space":     {{Name: " ", Code: "Space", Number: 32, Text: " "}},
		"A":         {{Name: "A", Code: "KeyA", Number: 65, Text: "A"}},
		"KeyA":      {{Name: "a", Code: "KeyA", Number: 65, Text: "a"}},
		"Digit1":    {{Name: "1", Code: "Digit1", Number: 49, Text: "1"}},
		"é":         {{Name: "é", Text: "é"}},
		"F5":        {{Name: "F5", Code: "F5", Number: 116}},
		"Control+A": {control, {Name: "a", Code: "KeyA", Number: 65}},
		"Ctrl++":    {control, {Name: "+", Code: "Equal", Number: 187}},
		"Shift+a":   {shift, {Name: "A", Code: "KeyA", Number: 65, Text: "A"}},
	} {
		got, err := keys.Parse(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", text, err, diff)
		}
	}
	for _, text := range []string{"", "Entre", "Control+", "a+b"} {
		if chord, err := keys.Parse(text); err == nil {
			t.Errorf("%q was read as %v", text, chord)
		}
	}
}
