package bundle

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// reader is the state of reading one bundle or project file.
type reader struct {
	faults
	// variables fills in ${NAME}. It is nil for everything but a project file from disk.
	variables func(name string) (string, bool)
}

// value is a node at its place in the input. Its methods convert it, record a fault if they cannot, and return
// the zero value then. A value that is absent converts to the zero value with no fault.
type value struct {
	*node
	reader *reader
	field  string
	// secret keeps the text out of messages.
	secret bool
}

func (r *reader) root(root *node) value {
	r.lines = map[string]int{"": root.line}
	return value{node: root, reader: r}
}

func (v value) child(field string, child *node) value {
	v.node, v.field = child, field
	v.reader.lines[field] = child.line
	v.secret = v.secret || v.reader.variables != nil && variable.MatchString(child.text)
	return v
}

func (v value) secretly() value {
	v.secret = true
	return v
}

func (v value) fail(format string, args ...any) { v.reader.add(v.field, format, args...) }

// failWith reports what another package said of the value, unless that could give a secret away.
func (v value) failWith(err error, plainly string) {
	if v.secret {
		v.fail("%s", plainly)
	} else {
		v.fail("%s", err)
	}
}

func (v value) present() bool { return v.node != nil && (v.shape != shapeNull || v.cut) }

// shown names a text of the value in a message.
func (v value) shown(text string) string {
	if v.secret {
		return "this value"
	}
	return excerpt(text)
}

// is reports whether the value is there, and has the shape. Anything else that is there is a fault.
func (v value) is(wanted shape) bool {
	if v.node == nil || v.shape == shapeNull {
		return false
	}
	if v.shape != wanted {
		v.fail("must be %s, not %s", wanted, v.shape)
	}
	return v.shape == wanted
}

// str returns a scalar exactly as it was typed.
func (v value) str() string {
	switch {
	case !v.present():
		return ""
	case v.cut:
		v.fail(`YAML takes " #" for the start of a comment, and would drop the rest of the line; put the whole value in quotes, or a space after the # of a comment`)
	case v.shape == shapeList:
		v.fail("must be a text, not a list; put it in quotes if it starts with [")
	case v.shape == shapeMapping:
		v.fail(`must be a text, not a mapping; put it in quotes if it holds ": "`)
	}
	return v.fill(v.text)
}

// raw returns the value as JSON, whatever its shape.
func (v value) raw() json.RawMessage {
	if !v.present() {
		return nil
	}
	return v.appendJSON(nil, v.fill)
}

func (v value) trimmed() string { return strings.TrimSpace(v.str()) }

// word returns a scalar that cannot hold a #, so that what follows one is a comment.
func (v value) word() string {
	if v.present() && v.cut && v.shape != shapeNull {
		return strings.TrimSpace(v.fill(v.text))
	}
	return v.trimmed()
}

// required returns a text that must be there.
func (v value) required(example string) string {
	text := v.trimmed()
	if text == "" {
		v.fail("is missing; give %s", example)
	}
	return text
}

var variable = regexp.MustCompile(`\$?\$\{[A-Za-z_]\w*\}`)

func (v value) fill(text string) string {
	if v.reader.variables == nil {
		return text
	}
	return variable.ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		name := reference[len("${") : len(reference)-1]
		filled, set := v.reader.variables(name)
		if !set {
			v.fail("the environment variable %s is not set; export it, or write $%s for the text itself", name, reference)
		}
		return filled
	})
}

var decimal = regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?$`)

func parseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && decimal.MatchString(text)
}

// number returns a number from least to most, or the fallback if there is none.
func (v value) number(fallback, least, most float64) float64 {
	if !v.present() {
		return fallback
	}
	text := v.word()
	number, ok := parseNumber(text)
	if !ok || number < least || number > most {
		v.fail("must be a number from %s to %s, not %s", plain(least), plain(most), v.shown(text))
		return fallback
	}
	return number
}

func plain(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func (v value) whole(fallback, least, most int) int {
	number := v.number(float64(fallback), float64(least), float64(most))
	if number != math.Trunc(number) {
		v.fail("must be a whole number")
	}
	return int(number)
}

func parseBool(text string) (truth, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	default:
		return false, false
	}
}

func (v value) boolean(fallback bool) bool {
	if !v.present() {
		return fallback
	}
	text := v.word()
	truth, ok := parseBool(text)
	if !ok {
		v.fail("must be true or false, not %s", v.shown(text))
	}
	return truth
}

// oneOf returns the choice that the value spells in any letter case, or "".
func oneOf[T ~string](v value, choices ...T) T {
	if !v.present() {
		return ""
	}
	text := v.word()
	for _, choice := range choices {
		if strings.EqualFold(text, string(choice)) {
			return choice
		}
	}
	v.fail("%s is not known; %s", v.shown(text), suggest(text, words(choices)))
	return ""
}

// each converts the items of a list.
func each[T any](v value, convert func(value) T) []T {
	if !v.is(shapeList) {
		return nil
	}
	var converted []T
	for i, child := range v.children {
		converted = append(converted, convert(v.child(item(v.field, i), child)))
	}
	return converted
}

// oneOrEach is each, for a list that may be written as its only item.
func oneOrEach[T any](v value, convert func(value) T) []T {
	if v.present() && v.shape != shapeList {
		return []T{convert(v)}
	}
	return each(v, convert)
}

// named converts a mapping whose keys are names of the author's choice.
func named[T any](v value, convert func(name string, v value) T) map[string]T {
	if !v.is(shapeMapping) || len(v.keys) == 0 {
		return nil
	}
	converted := map[string]T{}
	for i, key := range v.keys {
		child := v.child(join(v.field, key.text), v.children[i])
		v.reader.lines[child.field] = key.line
		converted[key.text] = convert(key.text, child)
	}
	return converted
}
