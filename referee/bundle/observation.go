package bundle

import (
	"strings"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/selector"
)

// farthestPixel is more than a browser lays out.
const farthestPixel = 1e8

// owner is who defines an observation.
type owner int

const (
	ofBundle owner = iota
	ofProject
	// ofRule may leave the selector to the bundle.
	ofRule
)

func readObservations(v value, by owner) models.Observations {
	if v.is(shapeMapping) && by != ofProject && len(v.keys) > maxObservations {
		v.fail("there are %d observations, and the limit is %d; keep those that the condition needs", len(v.keys), maxObservations)
		return nil
	}
	return named(v, func(name string, v value) models.Observation {
		if err := condition.CheckName(name); err != nil {
			v.fail("%s", err)
		}
		return readObservation(v, by)
	})
}

func readObservation(v value, by owner) models.Observation {
	if v.present() && v.shape != shapeMapping {
		v.fail(`must say what to read and how, as in {selector: ".price", as: numbers}`)
		return models.Observation{}
	}
	keys := []string{"selector", "as", "attribute", "matcher", "timeout_ms"}
	if by != ofBundle {
		keys = append(keys, "early")
	}
	o := v.object(keys...)
	observation := models.Observation{
		Selector:  readSelector(o.get("selector"), by != ofRule && !o.get("matcher").present()),
		As:        oneOf(o.get("as"), readings(func(models.ReadingSpec) bool { return true })...),
		Attribute: o.get("attribute").word(),
		Early:     o.get("early").boolean(false),
	}
	switch {
	case observation.As == models.AsExpect && observation.Attribute == "":
		observation.Matcher, observation.TimeoutMS = readMatcher(o.get("matcher"), observation.Selector, o.get("timeout_ms").whole(0, 1, maxTimeoutMS))
	case observation.As != "" && (o.get("matcher").present() || o.get("timeout_ms").present()):
		o.get("as").fail("only as: expect takes a matcher and a timeout_ms; remove them")
	case observation.As == "":
		o.get("as").fail("is missing; use one of %s", strings.Join(words(readings(func(models.ReadingSpec) bool { return true })), ", "))
	case observation.Attribute != "" && !observation.As.Spec().OfText:
		ofText := readings(func(spec models.ReadingSpec) bool { return spec.OfText })
		o.get("attribute").fail("as: %s reads no attribute; remove it, or read one of %s", observation.As, strings.Join(words(ofText), ", "))
	}
	return observation
}

func readings(wanted func(models.ReadingSpec) bool) []models.Reading {
	var found []models.Reading
	for _, spec := range models.Readings() {
		if wanted(spec) {
			found = append(found, spec.Reading)
		}
	}
	return found
}

func readSelector(v value, required bool) string {
	text := v.trimmed()
	if text == "" {
		if required {
			v.reader.addEmpty(v.field, "is missing; say which element, as in text=Buy or [data-testid=price]")
		}
		return ""
	}
	if _, err := selector.Parse(text); err != nil {
		v.failWith(err, "is not a valid selector; check its quotes and brackets")
	}
	return text
}

// readObserved takes a value's kind from its form. Binding converts it to the kind of its observation.
func readObserved(_ string, v value) models.Value {
	switch {
	case v.shape == shapeList:
		texts := models.Texts(each(v, value.str)...)
		for _, child := range v.children {
			if !child.isPlainNumber() {
				return texts
			}
		}
		if len(v.children) == 0 {
			return texts
		}
		numbers, _ := convert(texts, models.KindNumbers)
		return numbers
	case v.shape == shapeMapping:
		return models.BoxValue(readBox(v))
	case !v.present():
		v.fail(`has no value; give what was seen ("" for an empty text), or remove it`)
	case v.shape == shapeBool:
		return models.Bool(v.boolean(false))
	case v.isPlainNumber():
		number, _ := parseNumber(v.text)
		return models.Number(number)
	}
	return models.Text(v.str())
}

func readBox(v value) models.Box {
	o := v.object("x", "y", "width", "height")
	side := func(name string, least float64) float64 {
		if !o.get(name).present() {
			o.get(name).fail("is missing; a box has x, y, width and height")
		}
		return o.get(name).number(0, least, farthestPixel)
	}
	return models.Box{X: side("x", -farthestPixel), Y: side("y", -farthestPixel), Width: side("width", 0), Height: side("height", 0)}
}

// isPlainNumber reports whether the node is a number that loses nothing of its spelling, as 007 and 1.10 would.
func (n *node) isPlainNumber() bool {
	number, ok := parseNumber(n.text)
	return n.shape == shapeNumber && ok && plain(number) == n.text
}

// convert returns the value as another kind, if that takes no guess.
func convert(from models.Value, kind models.Kind) (models.Value, bool) {
	if from.Kind == models.KindBox || kind == models.KindBox {
		return from, from.Kind == kind
	}
	texts := from.Items()
	switch from.Kind {
	case models.KindText:
		texts = []string{from.Text}
	case models.KindTexts:
		texts = from.Texts
	}
	to := models.Value{Kind: kind}
	if from.IsList() && !to.IsList() || len(texts) == 0 {
		return to, from.IsList() && to.IsList()
	}
	ok := true
	switch kind {
	case models.KindText:
		to.Text = texts[0]
	case models.KindTexts:
		to.Texts = texts
	case models.KindBool:
		to.Bool, ok = parseBool(texts[0])
	case models.KindNumber:
		to.Number, ok = parseNumber(texts[0])
	case models.KindNumbers:
		to.Numbers = make([]float64, len(texts))
		for i := 0; ok && i < len(texts); i++ {
			to.Numbers[i], ok = parseNumber(texts[i])
		}
	}
	return to, ok
}

func kindInWords(kinds ...models.Kind) string {
	names := map[models.Kind]string{
		models.KindText: "a text", models.KindNumber: "a number", models.KindBool: "true or false",
		models.KindTexts: "a list of texts", models.KindNumbers: "a list of numbers", models.KindBox: "a box",
	}
	var all []string
	for _, kind := range kinds {
		all = append(all, names[kind])
	}
	return strings.Join(all, " or ")
}
