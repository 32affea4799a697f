package syntax

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"referee/models"
)

// Arguments hands out the arguments and options of a call, and keeps the first fault.
type Arguments struct {
	name    string
	rest    []Value
	options Value
	// known has the options that have been asked for.
	known []string
	err   error
}

// Arguments begins to read a call. A last argument that is an object has its options.
func (l Link) Arguments() *Arguments {
	a := &Arguments{name: l.Name, rest: l.Args}
	if last := len(l.Args) - 1; last >= 0 && l.Args[last].Kind == Object {
		a.rest, a.options = l.Args[:last], l.Args[last]
	}
	if !l.Called {
		a.Fail("%s needs its brackets, as in %s()", l.Name, l.Name)
	}
	return a
}

// Fail records a fault, unless there has been one.
func (a *Arguments) Fail(format string, args ...any) {
	a.err = cmp.Or(a.err, fmt.Errorf(format, args...))
}

// More reports whether an argument is left, the options aside.
func (a *Arguments) More() bool { return len(a.rest) > 0 }

// Next takes an argument, which must be of one of the kinds.
func (a *Arguments) Next(kinds ...Kind) Value {
	if !a.More() {
		a.Fail("%s needs %s", a.name, inWords(kinds))
		return Value{}
	}
	next := a.rest[0]
	a.rest = a.rest[1:]
	return a.Require(next, kinds...)
}

// Option takes an option, which must be of one of the kinds if it is given.
func (a *Arguments) Option(key string, kinds ...Kind) (option Value, given bool) {
	a.known = append(a.known, key)
	at := slices.Index(a.options.Keys, key)
	if at < 0 {
		return Value{}, false
	}
	return a.Require(a.options.Items[at], kinds...), true
}

// Flag takes an option that is true or false.
func (a *Arguments) Flag(key string, fallback bool) bool {
	option, given := a.Option(key, Bool)
	return option.Bool || !given && fallback
}

// Whole makes an int of a number.
func (a *Arguments) Whole(number Value) int {
	if number.Number != math.Trunc(number.Number) || math.Abs(number.Number) > math.MaxInt32 {
		a.Fail("%s takes a whole number, not %.20s", a.name, number)
		return 0
	}
	return int(number.Number)
}

// Require returns the value if it is of one of the kinds, and otherwise the zero Value.
func (a *Arguments) Require(value Value, kinds ...Kind) Value {
	switch {
	case slices.Contains(kinds, value.Kind):
		return value
	case value.Kind == Chain && len(value.Links) == 1 && !value.Links[0].Called:
		a.Fail("%s is an unknown variable; write its value in its place", value)
	default:
		a.Fail("%s takes %s, not %.80s", a.name, inWords(kinds), value.Described())
	}
	return Value{}
}

// Done returns the first fault. An argument or an option that nobody has taken is one.
func (a *Arguments) Done() error {
	if a.More() {
		a.Fail("%s does not take %.80s; remove it", a.name, a.rest[0].Described())
	}
	for _, key := range a.options.Keys {
		switch nearest := models.Nearest(key, a.known); {
		case slices.Contains(a.known, key):
		case nearest != "":
			a.Fail("%s has no option %.40s; did you mean %s?", a.name, key, nearest)
		default:
			a.Fail("Referee does not know the option %.40s of %s; remove it (known: %s)", key, a.name, cmp.Or(strings.Join(a.known, ", "), "none"))
		}
	}
	return a.err
}

// Described names a value in a message.
func (v Value) Described() string {
	switch v.Kind {
	case Other:
		return v.Text
	case Function:
		return "a function"
	default:
		return v.String()
	}
}

func inWords(kinds []Kind) string {
	words := map[Kind]string{
		Text: "a text", Number: "a number", Bool: "true or false", Regexp: "a regular expression", List: "a list",
		Object: "an object", Chain: "a locator", Function: "a function",
	}
	return strings.Join(each(kinds, func(kind Kind) string { return words[kind] }), " or ")
}
