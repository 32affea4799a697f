package handlers

import (
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// postedForm returns what was posted, to show it again with the faults of err.
func postedForm(c echo.Context, err error) views.Form {
	// A form that cannot be read comes back empty.
	values, _ := c.FormParams()
	return withFaults(views.Form{Values: values}, err)
}

// isRefusal reports whether err is about what was posted, so that the form should be shown again.
func isRefusal(err error) bool {
	return models.KindOf(err) == models.ErrInvalid || models.KindOf(err) == models.ErrConflict
}

func refusalStatus(err error) int {
	if models.KindOf(err) == models.ErrConflict {
		return http.StatusConflict
	}
	return http.StatusUnprocessableEntity
}

// withFaults adds the faults of err to a form, if err is fit for users.
func withFaults(form views.Form, err error) views.Form {
	for _, fault := range faultsOf(err) {
		form.Faults = append(form.Faults, placed(fault, form.Values))
	}
	return form
}

// faultsOf returns at least one fault for an error that is fit for users, and none for any other.
func faultsOf(err error) []models.Fault {
	refusal, ok := errors.AsType[*models.Error](err)
	switch {
	case !ok:
		return nil
	case len(refusal.Faults) == 0:
		return []models.Fault{{Message: refusal.Message}}
	}
	return slices.Clone(refusal.Faults)
}

// placed moves a fault to where the form can show it: its own field, else the first field within it, else the field
// that holds it, else the top.
func placed(fault models.Fault, fields url.Values) models.Fault {
	names := slices.Sorted(maps.Keys(fields))
	for _, name := range names {
		if name == fault.Field || isWithin(name, fault.Field) {
			return models.Fault{Field: name, Message: fault.Message}
		}
	}
	for _, name := range names {
		if isWithin(fault.Field, name) {
			part := strings.TrimPrefix(fault.Field[len(name):], ".")
			if number, found := strings.CutPrefix(part, "["); found {
				part = "entry " + strings.Replace(number, "]", "", 1)
			}
			return models.Fault{Field: name, Message: "in " + part + ": " + fault.Message}
		}
	}
	return models.Fault{Message: fault.String()}
}

func isWithin(field, outer string) bool {
	return strings.HasPrefix(field, outer+".") || strings.HasPrefix(field, outer+"[")
}

// isFilledBeyond reports whether a person has typed into any field of a group what the form did not come with.
func isFilledBeyond(posted, shown url.Values, prefix string) bool {
	for name := range posted {
		if typed := strings.TrimSpace(posted.Get(name)); strings.HasPrefix(name, prefix) && typed != "" && typed != strings.TrimSpace(shown.Get(name)) {
			return true
		}
	}
	return false
}

// linesIn reads a field that holds one entry a line.
func linesIn(form *views.Form, name string) []string {
	var lines []string
	for line := range strings.Lines(form.Values.Get(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// wholeIn reads a field as a whole number, or adds a fault to the form.
func wholeIn(form *views.Form, name string) int {
	number, err := strconv.Atoi(strings.TrimSpace(form.Values.Get(name)))
	if err != nil {
		form.Faults = append(form.Faults, models.Fault{Field: name, Message: "enter a whole number, such as 10"})
	}
	return number
}

func numberText(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// numberIn reads a field as a number, or adds a fault to the form. Many keypads offer only a decimal comma.
func numberIn(form *views.Form, name string) float64 {
	text := strings.Replace(strings.TrimSpace(form.Values.Get(name)), ",", ".", 1)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		form.Faults = append(form.Faults, models.Fault{Field: name, Message: "enter a number, such as 0.75"})
	}
	return number
}
