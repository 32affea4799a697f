package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"referee/models"
)

// Route is a row of the route table, with a path in the router's form.
type Route struct {
	Method, Path string
	// Permission is empty where no token is needed.
	Permission models.Permission
}

type openAPIDocument struct {
	OpenAPI string `json:"openapi"`
	Info    struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	} `json:"info"`
	Servers    []openAPIServer                        `json:"servers"`
	Paths      map[string]map[string]openAPIOperation `json:"paths"`
	Components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes json.RawMessage               `json:"securitySchemes"`
	} `json:"components"`
}

type openAPIServer struct {
	URL string `json:"url"`
}

type openAPIOperation struct {
	ID          string                 `json:"operationId,omitempty"`
	Summary     string                 `json:"summary,omitempty"`
	Description string                 `json:"description,omitempty"`
	Security    []map[string][]string  `json:"security"`
	Parameters  []parameter            `json:"parameters,omitempty"`
	Body        *openAPIBody           `json:"requestBody,omitempty"`
	Responses   map[string]openAPIBody `json:"responses"`
}

type openAPIBody struct {
	Description string                  `json:"description,omitempty"`
	Required    bool                    `json:"required,omitempty"`
	Headers     map[string]openAPIMedia `json:"headers,omitempty"`
	Content     map[string]openAPIMedia `json:"content"`
}

type openAPIMedia struct {
	Schema  *jsonschema.Schema `json:"schema,omitempty"`
	Example json.RawMessage    `json:"example,omitempty"`
}

type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description"`
	Required    bool               `json:"required,omitempty"`
	Schema      *jsonschema.Schema `json:"schema"`
}

var pathParameter = regexp.MustCompile(`:(\w+)`)

// OpenAPI describes the routes in OpenAPI 3.1. The paths and roles come from the routes, and the replies from Go types.
func (a *API) OpenAPI(routes []Route) ([]byte, error) {
	document := openAPIDocument{OpenAPI: "3.1.0", Servers: []openAPIServer{{a.publicURL}}, Paths: map[string]map[string]openAPIOperation{}}
	document.Info.Title, document.Info.Version = "Referee", "v1"
	document.Info.Description = "Replays the findings of testing agents, scores them and routes them. Replies may gain fields."
	document.Components.SecuritySchemes = json.RawMessage(`{"token": {"type": "http", "scheme": "bearer"}}`)
	types, described := newTypeSchemas(), operations()
	for _, route := range routes {
		path := pathParameter.ReplaceAllString(route.Path, "{$1}")
		if document.Paths[path] == nil {
			document.Paths[path] = map[string]openAPIOperation{}
		}
		document.Paths[path][strings.ToLower(route.Method)] = described[route.Method+" "+strings.TrimPrefix(route.Path, "/api/v1")].at(route, types)
	}
	if types.err != nil {
		return nil, fmt.Errorf("describing the API: %w", types.err)
	}
	document.Components.Schemas = types.components
	return json.Marshal(document)
}

func (o operation) at(route Route, types *typeSchemas) openAPIOperation {
	problem := map[string]openAPIMedia{"application/problem+json": {Schema: types.of(typeOf[models.Problem]())}}
	written := openAPIOperation{ID: o.id, Summary: o.summary, Security: []map[string][]string{}, Responses: map[string]openAPIBody{
		"default": {Description: "An error", Content: problem},
	}}
	if route.Permission != "" {
		written.Responses[strconv.Itoa(http.StatusTooManyRequests)] = openAPIBody{
			Description: "The token is past its rate; Retry-After has the seconds to wait",
			Headers:     map[string]openAPIMedia{"Retry-After": {Schema: &jsonschema.Schema{Type: "integer"}}},
			Content:     problem,
		}
		written.Security = []map[string][]string{{"token": {}}}
		written.Description = fmt.Sprintf("For the roles %s.", strings.Trim(strings.ReplaceAll(fmt.Sprint(route.Permission.Roles()), " ", ", "), "[]"))
	}
	for _, match := range pathParameter.FindAllStringSubmatch(route.Path, -1) {
		written.Parameters = append(written.Parameters, inPath(match[1]))
	}
	written.Parameters = append(written.Parameters, o.parameters...)
	if o.body != nil {
		written.Body = &openAPIBody{Required: !o.bodyOptional, Content: map[string]openAPIMedia{
			"application/json": {Schema: types.of(o.body), Example: json.RawMessage(o.example)},
		}}
	}
	if o.file {
		written.Body = &openAPIBody{Required: true, Content: map[string]openAPIMedia{
			"application/zip": {}, "text/plain": {Schema: &jsonschema.Schema{Type: "string"}, Example: json.RawMessage(o.example)},
		}}
	}
	content := map[string]openAPIMedia{}
	if o.reply != nil {
		content["application/json"] = openAPIMedia{Schema: types.of(o.reply)}
	}
	for _, mediaType := range o.media {
		content[mediaType] = openAPIMedia{}
	}
	for _, status := range o.statuses {
		written.Responses[strconv.Itoa(status)] = openAPIBody{Description: http.StatusText(status), Content: content}
	}
	return written
}

func inPath(name string) parameter {
	p := parameter{Name: name, In: "path", Required: true, Description: "The number of the " + name, Schema: &jsonschema.Schema{Type: "integer"}}
	switch name {
	case "slug":
		p.Description, p.Schema.Type = "The project", "string"
	case "id":
		p.Description = "The number of the finding"
	}
	return p
}

func inQuery(name, description string, schema *jsonschema.Schema) parameter {
	return parameter{Name: name, In: "query", Description: description, Schema: schema}
}
