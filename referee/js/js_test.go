package js

import (
	"slices"
	"testing"
)

func TestString(t *testing.T) {
	if got, want := String("it's \\ ${é}\n\r\u2028\u202e\x00\xff"), `'it\'s \\ ${é}\n\u{d}\u{2028}\u{202e}\u{0}�'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNeeded(t *testing.T) {
	script := Declarations(`// Why, unlike unused.
function outer() {
  const unrelated = 1;

  return [...inner()].unused('unused');
}

const inner = () => [
  1,
];
const unused = 2;
`)
	var names []string
	for _, needed := range Needed("outer()", script) {
		names = append(names, needed.Name)
	}
	if !slices.Equal(names, []string{"outer", "inner"}) || script[1].Source != "const inner = () => [\n  1,\n];\n" {
		t.Errorf("got %v of %q", names, script)
	}
}
