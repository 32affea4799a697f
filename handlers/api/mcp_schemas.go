package api

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// withPlainSchemas lists the tools with one type in each schema, since some models refuse a list of types. Calls are
// still checked against the schemas as they were made, and so may have null for what is optional.
func withPlainSchemas(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		listed, isList := result.(*mcp.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		for i, tool := range listed.Tools {
			var schemas [2]*jsonschema.Schema
			written, err := json.Marshal([]any{tool.InputSchema, tool.OutputSchema})
			if err != nil {
				return nil, err
			}
			if err := json.Unmarshal(written, &schemas); err != nil {
				return nil, err
			}
			if bundle := schemas[0].Properties["bundle"]; bundle != nil {
				// These are told of, and left to the reader to check.
				bundle.Properties = usualKeys()
			}
			splitTypes(schemas[0], false)
			splitTypes(schemas[1], true)
			plain := *tool
			plain.InputSchema, plain.OutputSchema, listed.Tools[i] = schemas[0], schemas[1], &plain
		}
		return listed, nil
	}
}

func splitTypes(schema *jsonschema.Schema, keepNull bool) {
	if schema == nil {
		return
	}
	for _, part := range append(slices.Collect(maps.Values(schema.Properties)), schema.Items, schema.AdditionalProperties) {
		splitTypes(part, keepNull)
	}
	types := slices.DeleteFunc(schema.Types, func(kind string) bool { return kind == "null" && !keepNull })
	if schema.Types = nil; len(types) == 1 {
		schema.Type = types[0]
	}
	if len(types) < 2 {
		return
	}
	either := jsonschema.Schema{Description: schema.Description}
	for _, kind := range types {
		form := &jsonschema.Schema{Type: kind}
		if kind == "object" || kind == "array" {
			*form = *schema
			form.Type, form.Description = kind, ""
		}
		either.AnyOf = append(either.AnyOf, form)
	}
	*schema = either
}

// usualKeys are the keys that most bundles need. Some models cannot fill in an object that names none.
func usualKeys() map[string]*jsonschema.Schema {
	return map[string]*jsonschema.Schema{
		"title":  {Type: "string", Description: "what is wrong, in one line"},
		"script": {Type: "string", Description: "lines of Playwright code, from page.goto on"},
		"rule":   {Type: "string", Description: "the id of a rule, unless the script ends with an expect"},
	}
}
