package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// screen is what the project's create screen offers. A field that is not on it fails the whole create.
type screen struct {
	issueType choice
	fields    []field
}

type field struct {
	FieldID         string
	Name            string
	Required        bool
	HasDefaultValue bool
	Schema          struct{ Type, Items, Custom string }
	AllowedValues   []choice
}

// choice is an issue type, a priority, an option or the like. Options have a value where the others have a name.
type choice struct {
	ID, Name, Value string
	// bare is what a field takes for it, if that is no reference to its ID.
	bare json.RawMessage
}

// UnmarshalJSON takes anything, since Jira leaves the values of a field untyped: a plain text, or Tempo's numeric IDs.
// One that cannot be read is a choice that nothing matches, and must not keep a ticket back.
func (c *choice) UnmarshalJSON(data []byte) error {
	var parts struct{ ID, Name, Value json.RawMessage }
	if json.Unmarshal(data, &parts) != nil {
		*c = choice{Value: textOf(data), bare: slices.Clone(data)}
		return nil //nolint:nilerr // It is no object, and so stands for itself.
	}
	*c = choice{ID: textOf(parts.ID), Name: textOf(parts.Name), Value: textOf(parts.Value)}
	if c.ID == string(parts.ID) {
		c.bare = parts.ID
	}
	return nil
}

func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// MarshalJSON writes the choice as a request gives it.
func (c choice) MarshalJSON() ([]byte, error) {
	if len(c.bare) > 0 {
		return c.bare, nil
	}
	return json.Marshal(reference{ID: c.ID})
}

func (c choice) label() string { return cmp.Or(c.Name, c.Value) }

// reference points to something in a request.
type reference struct {
	ID        string `json:"id,omitempty"`
	Key       string `json:"key,omitempty"`
	Name      string `json:"name,omitempty"`
	AccountID string `json:"accountId,omitempty"`
}

func refusal(format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...)}
}

func (c *Client) typesPath() string {
	return "issue/createmeta/" + url.PathEscape(c.settings.Project) + "/issuetypes"
}

func (c *Client) issueTypes(ctx context.Context) ([]choice, error) {
	types, err := listAll[choice](ctx, c, c.typesPath())
	if Refused(err) || err == nil && len(types) == 0 {
		return nil, refusal("Jira has no project %q in which %s may create issues: check the key and the account's permissions", c.settings.Project, c.Account)
	}
	return types, err
}

func (c *Client) createScreen(ctx context.Context) (*screen, error) {
	if c.screen != nil {
		return c.screen, nil
	}
	types, err := c.issueTypes(ctx)
	if err != nil {
		return nil, err
	}
	wanted := cmp.Or(c.settings.IssueType, "Bug")
	issueType, found := pick(types, wanted)
	if !found {
		return nil, refusal("the Jira project %s has no issue type %q: choose one of %s", c.settings.Project, wanted, labels(types))
	}
	fields, err := listAll[field](ctx, c, c.typesPath()+"/"+url.PathEscape(issueType.ID))
	if err != nil {
		return nil, err
	}
	c.screen = &screen{issueType, fields}
	return c.screen, nil
}

// listAll reads every page of a list, which Cloud and Data Center keep under different keys.
func listAll[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var all []T
	for {
		var page struct {
			Total                      int
			IssueTypes, Fields, Values []T
		}
		if err := c.call(ctx, http.MethodGet, fmt.Sprintf("%s?startAt=%d", path, len(all)), nil, &page); err != nil {
			return nil, err
		}
		items := slices.Concat(page.IssueTypes, page.Fields, page.Values)
		if all = append(all, items...); len(items) == 0 || len(all) >= page.Total {
			return all, nil
		}
	}
}

// field finds a field by its ID, or else by its name.
func (s *screen) field(name string) (field, bool) {
	at := slices.IndexFunc(s.fields, func(f field) bool { return f.FieldID == name })
	if at < 0 {
		at = slices.IndexFunc(s.fields, func(f field) bool { return strings.EqualFold(f.Name, name) })
	}
	if at < 0 {
		return field{}, false
	}
	return s.fields[at], true
}

func (f field) needsValue() bool { return f.Required && !f.HasDefaultValue }

func (f field) String() string { return fmt.Sprintf("%s (%s)", f.Name, f.FieldID) }

func (f field) choose(text string) (choice, bool) { return pick(f.AllowedValues, text) }

func pick(choices []choice, text string) (choice, bool) {
	if text == "" {
		return choice{}, false
	}
	at := slices.IndexFunc(choices, func(c choice) bool { return strings.EqualFold(c.label(), text) })
	if at < 0 {
		at = slices.IndexFunc(choices, func(c choice) bool { return c.ID == text })
	}
	if at < 0 {
		return choice{}, false
	}
	return choices[at], true
}

func labels(choices []choice) string {
	const most = 20
	var names []string
	for _, c := range choices[:min(len(choices), most)] {
		names = append(names, c.label())
	}
	if len(choices) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// value gives a fixed value from the settings the shape that its field takes. JSON is sent as it is.
func (f field) value(text string, cloud bool) (any, error) {
	if f.Schema.Type != "string" && strings.IndexAny(text, "[{") == 0 && json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	// The screen calls a sprint a list, and the create takes one number.
	if strings.HasSuffix(f.Schema.Custom, ":gh-sprint") {
		return f.item("number", text, cloud)
	}
	if f.Schema.Type != "array" {
		return f.item(f.Schema.Type, text, cloud)
	}
	parts := strings.Split(text, ",")
	if _, whole := f.choose(text); whole {
		parts = []string{text}
	}
	items := make([]any, len(parts))
	for i, part := range parts {
		var err error
		if items[i], err = f.item(f.Schema.Items, strings.TrimSpace(part), cloud); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (f field) item(kind, text string, cloud bool) (any, error) {
	switch {
	case len(f.AllowedValues) > 0:
		if chosen, found := f.choose(text); found {
			return chosen, nil
		}
		return nil, refusal("Jira's field %s does not take %q: choose from %s", f, text, labels(f.AllowedValues))
	case kind == "number":
		if _, err := strconv.ParseFloat(text, 64); err != nil || !json.Valid([]byte(text)) {
			return nil, refusal("Jira's field %s takes a number such as 2.5, not %q", f, text)
		}
		return json.Number(text), nil
	case kind == "user" && cloud:
		return reference{AccountID: text}, nil
	case kind == "user" || kind == "group":
		return reference{Name: text}, nil
	default:
		return text, nil
	}
}
