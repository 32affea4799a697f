package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

const (
	maxFaults  = 100
	nulMessage = "the text holds a NUL character; remove it"
)

// faults collects everything that is wrong with one bundle or project file.
type faults struct {
	list []models.Fault
	// lines has the line of each field that was read, for the faults that are found later.
	lines map[string]int
	// excused has the fields that are missing because of a fault elsewhere, such as a misspelt key.
	excused []string
	// empty is set when a part is missing without which there is nothing to replay.
	empty bool
}

// add records a fault, unless it only follows from one that the field has already.
func (f *faults) add(field, format string, args ...any) {
	if field == "" || !f.within(field) {
		f.addAt(field, f.lineOf(field), fmt.Sprintf(format, args...))
	}
}

func (f *faults) addAt(field string, line int, message string) {
	if len(f.list) < maxFaults {
		f.list = append(f.list, models.Fault{Field: field, Line: line, Message: message})
	}
}

// addEmpty records that one of the essential parts is missing.
func (f *faults) addEmpty(field, format string, args ...any) {
	f.empty = f.empty || !f.within(field)
	f.add(field, format, args...)
}

// within reports whether the field, or a part of it, has a fault.
func (f *faults) within(field string) bool {
	inside := func(other string) bool {
		rest, found := strings.CutPrefix(other, field)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return len(f.list) >= maxFaults || slices.ContainsFunc(f.excused, inside) ||
		slices.ContainsFunc(f.list, func(fault models.Fault) bool { return inside(fault.Field) })
}

// lineOf returns the line of a field, or of the nearest one around it.
func (f *faults) lineOf(field string) int {
	for field != "" && f.lines[field] == 0 {
		field = field[:max(0, strings.LastIndexAny(field, ".["))]
	}
	return f.lines[field]
}

// err returns the faults, in the order of the file, as one error; or nil if there are none.
func (f *faults) err(summary string) error {
	if len(f.list) == 0 {
		return nil
	}
	slices.SortStableFunc(f.list, func(a, b models.Fault) int { return cmp.Compare(a.Line, b.Line) })
	if len(f.list) == maxFaults {
		f.list = append(f.list, models.Fault{Message: "there may be more faults; mend these first"})
	}
	return &models.Error{Kind: models.ErrInvalid, Message: summary, Faults: f.list}
}

// join returns the path of a key below a field. Keys come from outside, so odd ones are quoted.
func join(field, key string) string {
	if shown := excerpt(key); shown != `"`+key+`"` || key == "" || strings.ContainsAny(key, " .[") {
		key = shown
	}
	if field == "" {
		return key
	}
	return field + "." + key
}

// item returns the path of a list's item. People count from 1.
func item(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index+1) }

// excerpt quotes the start of a text for a message.
func excerpt(text string) string {
	const longest = 80
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}

// suggest names the nearest known word, or else all of them.
func suggest(word string, known []string) string {
	if nearest := models.Nearest(word, known); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	if len(known) == 0 {
		return "none is defined"
	}
	return "use one of " + strings.Join(known, ", ")
}

func words[T ~string](values []T) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = string(value)
	}
	return all
}
