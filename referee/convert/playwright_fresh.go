package convert

import (
	"crypto/rand"
	"maps"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/js"
)

// freshNames has the name of each fresh value under its stand-in: a word that passes through the parsers of selectors
// and addresses as the real value would.
type freshNames map[string]string

var standIn = regexp.MustCompile(`fresh[a-z2-7]{26}`)

func withStandIns(check models.Check) (freshNames, models.Check) {
	names, values := freshNames{}, models.Values{}
	for name := range check.Bundle.Fresh {
		word := "fresh" + strings.ToLower(rand.Text())[:26]
		names[word], values[name] = name, models.Text(word)
	}
	return names, check.WithFresh(values)
}

// literal writes a text of a step or an observation, with the test's fresh values in it.
func (w *testWriter) literal(text string) string {
	for _, at := range standIn.FindAllStringIndex(text, -1) {
		name, isOurs := w.fresh[text[at[0]:at[1]]]
		if !isOurs {
			continue
		}
		code := "fresh." + name
		if before := text[:at[0]]; before != "" {
			code = js.String(before) + " + " + code
		}
		if after := text[at[1]:]; after != "" {
			code += " + " + w.literal(after)
		}
		return code
	}
	return js.String(text)
}

// freshValues declares the fresh values as texts, and seen with what a condition knows of them.
func (w *testWriter) freshValues() string {
	kinds := w.check.Bundle.Fresh
	if len(kinds) == 0 {
		return "const seen = {};\n"
	}
	var made, seen []string
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		maker, value := "", "fresh."+name
		//exhaustive:enforce
		switch kinds[name] {
		case models.FreshWord:
			maker = "freshWord()"
		case models.FreshEmail:
			maker = "freshEmail()"
		case models.FreshNumber:
			maker, value = "freshNumber()", "Number("+value+")"
		}
		made, seen = append(made, name+": "+maker), append(seen, name+": "+value)
	}
	return "const fresh = " + object(made) + ";\nconst seen = " + object(seen) + ";\n"
}
