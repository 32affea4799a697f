package api

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"referee/models"
	"referee/referee/schema"
)

const componentPrefix = "#/components/schemas/"

// typeSchemas derives schemas from Go types. It keeps what went wrong, to be looked at once.
type typeSchemas struct {
	components map[string]*jsonschema.Schema
	// known stand in for the types that are components, or whose JSON is not that of their fields.
	known map[reflect.Type]*jsonschema.Schema
	err   error
}

func typeOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

func newTypeSchemas() *typeSchemas {
	t := &typeSchemas{components: map[string]*jsonschema.Schema{}, known: map[reflect.Type]*jsonschema.Schema{
		typeOf[json.RawMessage](): {},
		typeOf[models.State]():    choiceOf(models.States()...),
		typeOf[models.Choice]():   choiceOf(models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceWontFix),
	}}
	for _, format := range []schema.Format{schema.Bundle, schema.Project} {
		definitions, err := schema.Definitions(format, componentPrefix)
		t.err = errors.Join(t.err, err)
		maps.Copy(t.components, definitions)
	}
	for _, written := range []reflect.Type{
		typeOf[models.Bundle](), typeOf[models.Project](), typeOf[models.Step](), typeOf[models.Setup](), typeOf[models.Value](),
	} {
		t.refer(written)
	}
	// Each comes before those that hold it.
	for _, shared := range []reflect.Type{
		typeOf[models.Problem](), typeOf[models.Attempt](), typeOf[models.Finding](), typeOf[models.RuleStanding](),
		typeOf[models.Scan](), typeOf[models.Alert](),
	} {
		t.components[shared.Name()] = t.of(shared)
		t.refer(shared)
	}
	return t
}

func (t *typeSchemas) refer(component reflect.Type) {
	t.known[component] = &jsonschema.Schema{Ref: componentPrefix + component.Name()}
}

func (t *typeSchemas) of(goType reflect.Type) *jsonschema.Schema {
	derived, err := jsonschema.ForType(goType, &jsonschema.ForOptions{TypeSchemas: t.known})
	t.err = errors.Join(t.err, err)
	loosen(derived)
	return derived
}

// loosen lets objects gain fields, and makes a pointer to a component that component or null.
func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Ref != "" && s.Types != nil {
		*s = jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Ref: s.Ref}, {Type: "null"}}}
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	for _, property := range s.Properties {
		loosen(property)
	}
	loosen(s.Items)
	loosen(s.AdditionalProperties)
}

func choiceOf[T ~string](choices ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		s.Enum = append(s.Enum, string(choice))
	}
	return s
}
