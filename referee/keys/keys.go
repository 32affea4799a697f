// Package keys knows the keys of a US keyboard by Playwright's names, and what a browser expects each to send.
package keys

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Key is one key, as keyboard events describe it.
type Key struct {
	// Name is KeyboardEvent.key, and Code is KeyboardEvent.code.
	Name string
	Code string
	// Number is the legacy keyCode, which older pages still read.
	Number int
	// Text is what the key types, if anything.
	Text string
	// Modifier is the key's bit in the browser's mask of held modifiers, or 0.
	Modifier int
}

// Chord is keys held together, in the order in which they go down.
type Chord []Key

// The bits of the modifier keys.
const (
	Alt = 1 << iota
	Control
	Meta
	Shift
)

// Parse reads a key or a chord, such as Enter, a or Control+Shift+K.
func Parse(text string) (Chord, error) {
	var chord Chord
	held := 0
	for rest := text; ; {
		name, more := rest, false
		// A plus that comes first is the key itself.
		if at := strings.Index(rest[min(1, len(rest)):], "+"); at >= 0 {
			name, rest, more = rest[:at+1], rest[at+2:], true
		}
		key, known := named(name)
		if !known || (more && key.Modifier == 0) {
			return nil, fmt.Errorf("%q is no key: write one such as Enter, Tab, Escape, ArrowDown or a, or a chord such as Control+A", text)
		}
		held |= key.Modifier
		if chord = append(chord, key.with(held)); !more {
			return chord, nil
		}
	}
}

// with gives the key as it comes out while modifiers are held.
func (k Key) with(held int) Key {
	if strings.HasPrefix(k.Code, "Key") && held != 0 {
		// People write Control+A for the chord whose event carries a small a.
		if k.Name = strings.ToLower(k.Name); held&Shift != 0 {
			k.Name = strings.ToUpper(k.Name)
		}
		k.Text = k.Name
	}
	if held&^Shift != 0 {
		k.Text = ""
	}
	return k
}

// For returns the key that types a character. One that the keyboard lacks has no code.
func For(char rune) Key {
	const (
		plain   = "`-=[]\\;',./"
		shifted = `~_+{}|:"<>?`
	)
	codes := [...]string{"Backquote", "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "Semicolon", "Quote", "Comma", "Period", "Slash"}
	numbers := [...]int{192, 189, 187, 219, 221, 220, 186, 222, 188, 190, 191}

	key := Key{Name: string(char), Text: string(char)}
	upper := unicode.ToUpper(char)
	if char == '\n' || char == '\r' {
		return Key{Name: "Enter", Code: "Enter", Number: 13, Text: "\r"}
	} else if char == ' ' {
		key.Code, key.Number = "Space", ' '
	} else if char < utf8.RuneSelf && unicode.IsLetter(char) {
		key.Code, key.Number = "Key"+string(upper), int(upper)
	} else if digit := max(strings.IndexRune("0123456789", char), strings.IndexRune(")!@#$%^&*(", char)); digit >= 0 {
		key.Code, key.Number = "Digit"+strconv.Itoa(digit), '0'+digit
	} else if at := max(strings.IndexRune(plain, char), strings.IndexRune(shifted, char)); at >= 0 {
		key.Code, key.Number = codes[at], numbers[at]
	}
	return key
}

func named(name string) (Key, bool) {
	if char, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return For(char), true
	}
	folded := strings.ToLower(strings.TrimSpace(name))
	if proper, aliased := aliases[folded]; aliased {
		folded = proper
	}
	for _, key := range controlKeys {
		if folded == strings.ToLower(key.Name) || folded == strings.ToLower(key.Code) {
			return key, true
		}
	}
	for n := 1; n <= 12; n++ {
		if function := "F" + strconv.Itoa(n); folded == strings.ToLower(function) {
			return Key{Name: function, Code: function, Number: 111 + n}, true
		}
	}
	for char := '~'; char >= ' '; char-- {
		// KeyA, Digit1 and Slash name the key without Shift.
		if key := For(char); folded == strings.ToLower(key.Code) && !strings.ContainsRune(`~_+{}|:"<>?)!@#$%^&*(`, char) {
			return key, true
		}
	}
	return Key{}, false
}

var controlKeys = []Key{
	{Name: "Alt", Code: "AltLeft", Number: 18, Modifier: Alt},
	{Name: "Control", Code: "ControlLeft", Number: 17, Modifier: Control},
	{Name: "Meta", Code: "MetaLeft", Number: 91, Modifier: Meta},
	{Name: "Shift", Code: "ShiftLeft", Number: 16, Modifier: Shift},
	{Name: "Enter", Code: "Enter", Number: 13, Text: "\r"},
	{Name: "Backspace", Code: "Backspace", Number: 8},
	{Name: "Tab", Code: "Tab", Number: 9},
	{Name: "CapsLock", Code: "CapsLock", Number: 20},
	{Name: "Escape", Code: "Escape", Number: 27},
	{Name: "PageUp", Code: "PageUp", Number: 33},
	{Name: "PageDown", Code: "PageDown", Number: 34},
	{Name: "End", Code: "End", Number: 35},
	{Name: "Home", Code: "Home", Number: 36},
	{Name: "ArrowLeft", Code: "ArrowLeft", Number: 37},
	{Name: "ArrowUp", Code: "ArrowUp", Number: 38},
	{Name: "ArrowRight", Code: "ArrowRight", Number: 39},
	{Name: "ArrowDown", Code: "ArrowDown", Number: 40},
	{Name: "Insert", Code: "Insert", Number: 45},
	{Name: "Delete", Code: "Delete", Number: 46},
	{Name: "ContextMenu", Code: "ContextMenu", Number: 93},
}

// ControlOrMeta is Control on every machine, so that a verdict does not depend on the worker that gave it.
var aliases = map[string]string{
	"ctrl": "control", "controlormeta": "control", "cmd": "meta", "command": "meta", "option": "alt",
	"return": "enter", "numpadenter": "enter", "esc": "escape", "del": "delete",
	"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
}
