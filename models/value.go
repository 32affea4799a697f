package models

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind string

// The kinds of value.
const (
	KindText    Kind = "text"
	KindNumber  Kind = "number"
	KindBool    Kind = "bool"
	KindTexts   Kind = "texts"
	KindNumbers Kind = "numbers"
	KindBox     Kind = "box"
)

// Value is what an observation gave. Kind says which field holds it; in JSON it is that field alone.
type Value struct {
	Kind    Kind
	Text    string
	Number  float64
	Bool    bool
	Texts   []string
	Numbers []float64
	Box     Box
}

// Box is where an element is, in CSS pixels from the page's top left corner.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Values are values by the name of their observation.
type Values map[string]Value

// Text makes a value of one string.
func Text(text string) Value { return Value{Kind: KindText, Text: text} }

// Number makes a value of one number.
func Number(number float64) Value { return Value{Kind: KindNumber, Number: number} }

// Bool makes a value that is true or false.
func Bool(truth bool) Value { return Value{Kind: KindBool, Bool: truth} }

// Texts makes a value of a list of strings.
func Texts(texts ...string) Value { return Value{Kind: KindTexts, Texts: texts} }

// Numbers makes a value of a list of numbers.
func Numbers(numbers ...float64) Value { return Value{Kind: KindNumbers, Numbers: numbers} }

// BoxValue makes a value of a box.
func BoxValue(box Box) Value { return Value{Kind: KindBox, Box: box} }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.Kind == KindTexts || v.Kind == KindNumbers }

// Items writes out each item of a list, or the single value, as a condition would spell it.
func (v Value) Items() []string {
	var items []string
	//exhaustive:enforce
	switch v.Kind {
	case KindText:
		items = append(items, strconv.Quote(v.Text))
	case KindNumber:
		items = append(items, strconv.FormatFloat(v.Number, 'f', -1, 64))
	case KindBool:
		items = append(items, strconv.FormatBool(v.Bool))
	case KindTexts:
		for _, text := range v.Texts {
			items = append(items, Text(text).String())
		}
	case KindNumbers:
		for _, number := range v.Numbers {
			items = append(items, Number(number).String())
		}
	case KindBox:
		items = append(items, fmt.Sprintf("{x: %g, y: %g, width: %g, height: %g}", v.Box.X, v.Box.Y, v.Box.Width, v.Box.Height))
	}
	return items
}

func (v Value) String() string {
	joined := strings.Join(v.Items(), ", ")
	if v.IsList() {
		return "[" + joined + "]"
	}
	return joined
}

// Plain writes the value as a page would show it: a text has no quotes.
func (v Value) Plain() string {
	if v.Kind == KindText {
		return v.Text
	}
	return v.String()
}

// Rewritten returns a copy of the values with each of their texts rewritten.
func (values Values) Rewritten(rewrite func(string) string) Values {
	values = maps.Clone(values)
	for name, value := range values {
		value.Text, value.Texts = rewrite(value.Text), slices.Clone(value.Texts)
		for i, text := range value.Texts {
			value.Texts[i] = rewrite(text)
		}
		values[name] = value
	}
	return values
}

// Equal compares by content. JSON cannot tell empty lists apart, so they are all equal.
func (v Value) Equal(other Value) bool { return v.String() == other.String() }

// MarshalJSON writes the plain value.
func (v Value) MarshalJSON() ([]byte, error) {
	//exhaustive:enforce
	switch v.Kind {
	case KindText:
		return json.Marshal(v.Text)
	case KindNumber:
		return json.Marshal(v.Number)
	case KindBool:
		return json.Marshal(v.Bool)
	case KindTexts:
		return json.Marshal(append([]string{}, v.Texts...))
	case KindNumbers:
		return json.Marshal(append([]float64{}, v.Numbers...))
	case KindBox:
		return json.Marshal(v.Box)
	default:
		return nil, fmt.Errorf("a value of unknown kind %q", v.Kind)
	}
}

// UnmarshalJSON reads a plain value, and takes its kind from its form.
func (v *Value) UnmarshalJSON(data []byte) error {
	var read Value
	switch {
	case json.Unmarshal(data, &read.Text) == nil:
		*v = Text(read.Text)
	case json.Unmarshal(data, &read.Number) == nil:
		*v = Number(read.Number)
	case json.Unmarshal(data, &read.Bool) == nil:
		*v = Bool(read.Bool)
	case json.Unmarshal(data, &read.Texts) == nil:
		*v = Texts(read.Texts...)
	case json.Unmarshal(data, &read.Numbers) == nil:
		*v = Numbers(read.Numbers...)
	case json.Unmarshal(data, &read.Box) == nil:
		*v = BoxValue(read.Box)
	default:
		return fmt.Errorf("%.40s is not a text, a number, true or false, a box, or a list of texts or of numbers", data)
	}
	return nil
}
