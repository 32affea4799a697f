// Package schema describes bundles and project files in JSON Schema, for editors and agents. A schema gives the usual
// spelling and the shape; package bundle forgives more and checks more, and has the last word.
package schema

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

var (
	//go:embed bundle.yaml
	bundleSource string
	//go:embed project.yaml
	projectSource string
)

// Format names a kind of file, and its definition.
type Format string

// The formats.
const (
	Bundle  Format = "Bundle"
	Project Format = "Project"
)

// Of returns the schema of a format, complete in itself.
func Of(format Format) (*jsonschema.Schema, error) {
	definitions, err := Definitions(format, "#/$defs/")
	if err != nil {
		return nil, err
	}
	root := definitions[string(format)]
	delete(definitions, string(format))
	root.Schema, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "Referee "+string(format), definitions
	return root, nil
}

// Definitions returns the definition of a format and all that it refers to, by name. References start with prefix.
func Definitions(format Format, prefix string) (map[string]*jsonschema.Schema, error) {
	var all map[string]*jsonschema.Schema
	data, err := asJSON([]byte(bundleSource + projectSource))
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the schemas: %w", err)
	}
	addSteps(all["Step"], all["StepKeys"].Properties)
	addReadings(all["Reading"])
	used := map[string]*jsonschema.Schema{string(format): all[string(format)]}
	var complete func(*jsonschema.Schema)
	complete = func(s *jsonschema.Schema) {
		if s == nil {
			return
		}
		parts := slices.Concat(slices.Collect(maps.Values(s.Properties)), s.AnyOf, []*jsonschema.Schema{s.Items, s.AdditionalProperties})
		if name := s.Ref; name != "" {
			if s.Ref = prefix + name; used[name] == nil {
				used[name], parts = all[name], append(parts, all[name])
			}
		}
		for _, part := range parts {
			complete(part)
		}
		if s.Properties != nil {
			s.PatternProperties = map[string]*jsonschema.Schema{"^[xX]-": {}}
			s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
	}
	complete(all[string(format)])
	return used, nil
}

// asJSON is needed because a schema can only be read from JSON.
func asJSON(source []byte) ([]byte, error) {
	var document any
	if err := yaml.Unmarshal(source, &document); err != nil {
		return nil, err
	}
	return json.Marshal(document)
}
