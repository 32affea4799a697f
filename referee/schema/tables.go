package schema

import (
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"referee/models"
)

// addSteps gives the schema of a step its forms: the line, which it has already, and an object for each action.
func addSteps(step *jsonschema.Schema, keys map[string]*jsonschema.Schema) {
	var actions []string
	for _, spec := range models.Actions() {
		actions = append(actions, string(spec.Action))
		form := &jsonschema.Schema{
			Description: spec.Note, Type: "object", Required: append([]string{"action"}, spec.Required...),
			Properties: map[string]*jsonschema.Schema{},
		}
		for _, key := range spec.Keys() {
			form.Properties[key] = keys[key].CloneSchemas()
		}
		form.Properties["action"] = &jsonschema.Schema{Enum: []any{string(spec.Action)}}
		step.AnyOf = append(step.AnyOf, form)
	}
	step.AnyOf[0].Pattern = `^\s*(` + strings.Join(actions, "|") + `)(\s|$)|\(`
}

func addReadings(reading *jsonschema.Schema) {
	for _, spec := range models.Readings() {
		reading.Enum = append(reading.Enum, string(spec.Reading))
	}
}
