package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"referee/referee/js"
)

// TextOf is a text as a value.
func TextOf(text string) Value { return Value{Kind: Text, Text: text} }

// Call is a link that is called. An object with no keys is left out.
func Call(name string, args ...Value) Link {
	return Link{Name: name, Called: true, Args: slices.DeleteFunc(args, func(v Value) bool { return v.Kind == Object && len(v.Keys) == 0 })}
}

// ChainOf is links as a value.
func ChainOf(links ...Link) Value { return Value{Kind: Chain, Links: links} }

// With returns an object with one more key.
func (v Value) With(key string, item Value) Value {
	return Value{Kind: Object, Keys: append(slices.Clip(v.Keys), key), Items: append(slices.Clip(v.Items), item)}
}

// Is reports whether the value is a chain of exactly these names.
func (v Value) Is(names ...string) bool {
	return v.Kind == Chain && slices.Equal(each(v.Links, func(link Link) string { return link.Name }), names)
}

// String writes the value in JavaScript, in the way that Playwright prints locators.
func (v Value) String() string { return v.Code(js.String) }

// Code is String with another way of writing a text.
func (v Value) Code(literal func(string) string) string {
	code := func(v Value) string { return v.Code(literal) }
	//exhaustive:enforce
	switch v.Kind {
	case Text:
		return literal(v.Text)
	case Number:
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	case Bool:
		return strconv.FormatBool(v.Bool)
	case Regexp:
		// Text from a bundle must not end the literal.
		if source := literal(v.Text); !isPlainRegexp(v) || source != js.String(v.Text) {
			return "new RegExp(" + source + ", " + js.String(v.Flags) + ")"
		}
		return "/" + v.Text + "/" + v.Flags
	case List:
		return "[" + strings.Join(each(v.Items, code), ", ") + "]"
	case Object:
		fields := each(v.Items, code)
		for i, key := range v.Keys {
			fields[i] = name(key) + ": " + fields[i]
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	case Chain:
		return strings.Join(each(v.Links, func(link Link) string {
			if !link.Called {
				return name(link.Name)
			}
			return name(link.Name) + "(" + strings.Join(each(link.Args, code), ", ") + ")"
		}), ".")
	case Join:
		return strings.Join(each(v.Items, code), " + ")
	case Function, Other:
	}
	return "…"
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	// plainRegexp has no line break, and no slash or bracket that could move its end.
	plainRegexp = regexp.MustCompile(`^(?:[^\\/[\p{C}\p{Zl}\p{Zp}]|\\[ -~]|\[(?:[^\\\]\p{C}\p{Zl}\p{Zp}]|\\[ -~])*\])+$`)
)

func isPlainRegexp(v Value) bool {
	return plainRegexp.MatchString(v.Text) && v.Text[0] != '*' && strings.Trim(v.Flags, "dgimsuvy") == ""
}

func name(text string) string {
	if plainName.MatchString(text) {
		return text
	}
	return js.String(text)
}
