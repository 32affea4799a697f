package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"referee/docs/examples"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// nonsense is near no key and no choice, so the reader answers it with all that it knows.
const nonsense = "qqqqqqqqqqqqqqqq"

// probe walks a schema, and asks the reader at each place which keys or choices it takes there.
type probe struct {
	t     *testing.T
	root  *jsonschema.Schema
	read  func(data []byte) error
	asked int
}

// offered returns what the reader offers in place of the nonsense in a document, or nil if it offers nothing.
func (p *probe) offered(document string) []string {
	p.asked++
	refusal, ok := errors.AsType[*models.Error](p.read([]byte(document)))
	if !ok {
		return nil
	}
	for _, fault := range refusal.Faults {
		if match := regexp.MustCompile(`^(?:unknown key|.* is not known); use one of (.*)`).FindStringSubmatch(fault.Message); match != nil {
			return slices.Sorted(slices.Values(strings.Split(match[1], ", ")))
		}
	}
	return nil
}

func (p *probe) expect(document string, want []string) {
	if got := p.offered(document); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		p.t.Errorf("at %s\nthe reader takes %v\nthe schema has   %v\nmend bundle.yaml or project.yaml", document, got, want)
	}
}

// walk visits a schema that stands at the %s of a document.
func (p *probe) walk(s *jsonschema.Schema, place string) {
	if name, found := strings.CutPrefix(s.Ref, "#/$defs/"); found {
		s = p.root.Defs[name]
	}
	var actions []string
	for _, form := range s.AnyOf {
		p.walk(form, place)
		actions = append(actions, choices(form.Properties["action"])...)
	}
	at := func(inner string) string { return strings.Replace(place, "%s", inner, 1) }
	switch {
	case actions != nil:
		p.expect(at(fmt.Sprintf(`{"action": %q}`, nonsense)), actions)
	case s.Enum != nil:
		p.expect(at(fmt.Sprintf("%q", nonsense)), choices(s))
	case s.Items != nil:
		p.walk(s.Items, at("[%s]"))
	case s.Properties != nil:
		p.object(s, at)
	case s.AdditionalProperties != nil:
		p.walk(s.AdditionalProperties, at(`{"name": %s}`))
	}
}

func (p *probe) object(s *jsonschema.Schema, at func(string) string) {
	openings := []string{"{"}
	if actions := choices(s.Properties["action"]); actions != nil {
		openings = nil
		for _, action := range actions {
			openings = append(openings, fmt.Sprintf(`{"action": %q, `, action))
		}
	}
	for _, opening := range openings {
		p.expect(at(fmt.Sprintf("%s%q: 1}", opening, nonsense)), slices.Collect(maps.Keys(s.Properties)))
		for key, property := range s.Properties {
			if key != "action" {
				p.walk(property, at(fmt.Sprintf("%s%q: %%s}", opening, key)))
			}
		}
	}
}

func choices(s *jsonschema.Schema) (all []string) {
	if s != nil {
		for _, choice := range s.Enum {
			all = append(all, fmt.Sprint(choice))
		}
	}
	return all
}

func readBundle(data []byte) error {
	entries, err := bundle.Read(data)
	if err != nil {
		return err
	}
	return entries[0].Err
}

func readProject(data []byte) error {
	_, err := bundle.ReadProject(data)
	return err
}

func TestSchemasHaveTheReadersKeysAndChoices(t *testing.T) {
	for format, read := range map[schema.Format]func([]byte) error{schema.Bundle: readBundle, schema.Project: readProject} {
		p := &probe{t: t, root: must(schema.Of(format)), read: read}
		if p.walk(p.root, "%s"); p.asked < 30 {
			t.Errorf("only %d places of the %s were tried", p.asked, format)
		}
	}
}

type validator struct{ *jsonschema.Resolved }

func validatorOf(format schema.Format) validator {
	return validator{must(must(schema.Of(format)).Resolve(nil))}
}

func (v validator) check(file []byte) error {
	var document any
	if err := yaml.Unmarshal(file, &document); err != nil {
		return err
	}
	return v.Validate(document)
}

func TestEveryExampleFitsItsSchema(t *testing.T) {
	bundles, projects := validatorOf(schema.Bundle), validatorOf(schema.Project)
	project := must(bundle.ReadProject([]byte(examples.ProjectFile())))
	for _, file := range [][]byte{[]byte(examples.ProjectFile()), must(json.Marshal(project))} {
		if err := projects.check(file); err != nil {
			t.Error(err)
		}
	}
	for _, file := range slices.Concat(must(examples.Findings()), must(examples.History())) {
		entry := must(bundle.Read(file.Content))[0]
		for _, form := range [][]byte{file.Content, must(json.Marshal(entry.Bundle))} {
			if err := bundles.check(form); (err == nil) != (entry.Err == nil) {
				t.Errorf("%s: the schema says %v, and the reader %v", file.Name, err, entry.Err)
			}
		}
	}
}

func TestTheManualsFilesFitTheirSchemas(t *testing.T) {
	bundles, projects := validatorOf(schema.Bundle), validatorOf(schema.Project)
	tried := 0
	for _, page := range must(filepath.Glob("../../docs/*.md")) {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(must(os.ReadFile(page)), -1) {
			file, format := block[1], projects
			if regexp.MustCompile(`(?m)^title:`).Match(file) {
				format = bundles
			} else if key, _, _ := strings.Cut(string(file), ":"); projects.Schema().Properties[key] == nil || key == "observe" {
				continue
			}
			if tried++; format.check(file) != nil {
				t.Errorf("%s: %v", page, format.check(file))
			}
		}
	}
	if tried < 3 {
		t.Errorf("found only %d files in the manual", tried)
	}
}

func TestSchemasRefuseMistakes(t *testing.T) {
	bundles := validatorOf(schema.Bundle)
	for _, file := range []string{
		"{title: t, steps: [goto /], rule: r, condition: c}",
		"{title: t, steps: [], rule: r}",
		"{title: t, steps: [tap .buy], rule: r}",
		"{title: t, steps: [{action: fill, selector: input}], rule: r}",
		"{title: t, steps: [goto /], rule: r, observe: {n: {selector: p, as: integer}}}",
		"{title: t, steps: [goto /], rule: r, notes: n}",
	} {
		if bundles.check([]byte(file)) == nil || readBundle([]byte(file)) == nil {
			t.Errorf("%s was taken", file)
		}
	}
}
