package handlers

import (
	"errors"
	"maps"
	"math"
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
	form := views.Form{Values: values}
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok {
		return form
	}
	for _, fault := range refusal.Faults {
		form.Faults = append(form.Faults, placed(fault, values))
	}
	if len(form.Faults) == 0 {
		form.Faults = []models.Fault{{Message: refusal.Message}}
	}
	return form
}

// placed moves a fault to where the form can show it: its own field, else the first field within it, else the top.
func placed(fault models.Fault, fields url.Values) models.Fault {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name == fault.Field || strings.HasPrefix(name, fault.Field+".") {
			return models.Fault{Field: name, Message: fault.Message}
		}
	}
	return models.Fault{Message: fault.String()}
}

// numberIn reads a field as a number, or adds a fault to the form. Many keypads offer only a decimal comma.
func numberIn(form *views.Form, name string) float64 {
	text := strings.Replace(strings.TrimSpace(form.Values.Get(name)), ",", ".", 1)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		form.Faults = append(form.Faults, models.Fault{Field: name, Message: "enter a number, such as 0.75"})
	}
	return number
}
