package browsertest

import (
	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
)

// Press presses and releases each key in turn.
func (tab *Tab) Press(keys ...input.Key) {
	tab.t.Helper()
	check(tab.t, "pressing keys", tab.Page.Keyboard.Type(keys...))
}

// Type presses the key of each character of an ASCII text.
func (tab *Tab) Type(text string) {
	tab.t.Helper()
	tab.Press([]input.Key(text)...)
}

// FollowKey presses a key, and waits for the page that this leads to.
func (tab *Tab) FollowKey(key input.Key) {
	tab.t.Helper()
	tab.navigate(func() { tab.Press(key) })
}

// TabTo presses Tab until the element with the focus starts with the words.
func (tab *Tab) TabTo(words string) {
	tab.t.Helper()
	for range 200 {
		tab.Press(input.Tab)
		there, err := tab.patient().Evaluate(rod.Eval(`words => document.activeElement.innerText.trim().startsWith(words)`, words))
		check(tab.t, "reading the focus", err)
		if there.Value.Bool() {
			return
		}
	}
	tab.t.Fatalf("the Tab key never reaches %s", words)
}
