package handlers

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"referee/models"
	"referee/views"
)

// filledRows drops the rows of a list that are blank or marked for removal, and numbers the rest from 1, so that they
// match the paths of their faults. It returns the prefix of each row's fields, such as "surfaces[1].".
func filledRows(form *views.Form, list string, columns ...string) (prefixes []string) {
	posted := maps.Clone(form.Values)
	maps.DeleteFunc(form.Values, func(name string, _ []string) bool { return strings.HasPrefix(name, list+"[") })
	for number := 1; posted.Has(rowPrefix(list, number) + columns[0]); number++ {
		row := rowPrefix(list, number)
		if posted.Has(row+"remove") || !slices.ContainsFunc(columns, func(column string) bool { return strings.TrimSpace(posted.Get(row+column)) != "" }) {
			continue
		}
		prefix := rowPrefix(list, len(prefixes)+1)
		for _, column := range columns {
			form.Values.Set(prefix+column, posted.Get(row+column))
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

func rowPrefix(list string, number int) string { return fmt.Sprintf("%s[%d].", list, number) }

// optionalNumberIn is numberIn for a field that may be left empty.
func optionalNumberIn(form *views.Form, name string) *float64 {
	if strings.TrimSpace(form.Values.Get(name)) == "" {
		return nil
	}
	return new(numberIn(form, name))
}

// optionalWholeIn is wholeIn for a field that may be left empty.
func optionalWholeIn(form *views.Form, name string) *int {
	if strings.TrimSpace(form.Values.Get(name)) == "" {
		return nil
	}
	return new(wholeIn(form, name))
}

func optionalText[Number int | float64](number *Number) string {
	if number == nil {
		return ""
	}
	return numberText(float64(*number))
}

// tickText is what a ticked box posts, or nothing.
func tickText(ticked bool) string {
	if ticked {
		return "true"
	}
	return ""
}

func fillObservations(values url.Values, list string, observations models.Observations) {
	for i, name := range slices.Sorted(maps.Keys(observations)) {
		row, observation := rowPrefix(list, i+1), observations[name]
		values.Set(row+"name", name)
		values.Set(row+"selector", observation.Selector)
		values.Set(row+"as", string(observation.As))
		values.Set(row+"attribute", observation.Attribute)
		values.Set(row+"early", tickText(observation.Early))
	}
}

func observationsIn(form *views.Form, list string) models.Observations {
	observations := models.Observations{}
	for _, row := range filledRows(form, list, "name", "selector", "as", "attribute", "early") {
		get := func(column string) string { return strings.TrimSpace(form.Values.Get(row + column)) }
		if _, taken := observations[get("name")]; taken || get("name") == "" {
			form.Faults = append(form.Faults, models.Fault{Field: row + "name", Message: "give it a name of its own, such as total"})
		}
		if get("as") == "" {
			form.Faults = append(form.Faults, models.Fault{Field: row + "as", Message: "choose how to read it"})
		}
		observations[get("name")] = models.Observation{
			Selector: get("selector"), As: models.Reading(get("as")), Attribute: get("attribute"), Early: get("early") != "",
		}
	}
	return observations
}

// namedRowField turns the path of a fault, such as observe.total.selector, into the field of its row.
func namedRowField(values url.Values, list, path string) string {
	for number := 1; values.Has(rowPrefix(list, number) + "name"); number++ {
		row := rowPrefix(list, number)
		name := strings.TrimSpace(values.Get(row + "name"))
		if path == list+"."+name || path == fmt.Sprintf("%s.%q", list, name) {
			return row + "name"
		}
		if column, found := strings.CutPrefix(path, list+"."+name+"."); found {
			return row + column
		}
	}
	return path
}
