// Package script turns Playwright code into steps. What has no meaning as steps is refused, with what to write instead.
package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/syntax"
)

// Step is a step with what its code says besides.
type Step struct {
	models.Step
	Line int
	// Asserts is set on an expect, and not on a wait that is made of one.
	Asserts bool
	// Secret is set if the value came from the environment, and so is not known.
	Secret bool
}

// Fault is a line that cannot be a step.
type Fault struct {
	syntax.Error
	// Harmless is set if the line would change nothing on the page.
	Harmless bool
}

// Reader keeps the constants of the code that it has read. Its zero value is ready.
type Reader struct {
	// Title is that of the test, if the code has a wrapper.
	Title     string
	constants map[string]syntax.Value
	tests     int
	closed    bool
}

var codeStart = regexp.MustCompile(`^\s*((await|const|let|import|from)\s|(page|expect|test)\s*[.(]|[\w.]+\(|\w+ = |//|#)`)

// IsCode reports whether a step that is written on one line is meant as Playwright code.
func IsCode(line string) bool { return codeStart.MatchString(line) }

// Read returns the steps of some code, and a fault for each line that gives none.
func (r *Reader) Read(code string) ([]Step, []Fault) {
	statements, err := syntax.Parse(code)
	if fault, known := errors.AsType[*syntax.Error](err); known {
		return nil, []Fault{{Error: *fault}}
	}
	return r.statements(statements)
}

func (r *Reader) statements(statements []syntax.Statement) (steps []Step, faults []Fault) {
	for _, statement := range statements {
		body, err := r.unwrap(statement)
		if body != nil {
			inner, innerFaults := r.statements(body)
			steps, faults = append(steps, inner...), append(faults, innerFaults...)
			continue
		}
		var step Step
		if err == nil {
			step, err = r.statement(statement)
		}
		switch step.Line = statement.Line; {
		case err != nil:
			faults = append(faults, Fault{syntax.Error{Line: statement.Line, Message: err.Error()}, errors.Is(err, errReads)})
		case step.Action != "":
			steps = append(steps, step)
		}
	}
	return steps, faults
}

// unwrap returns the body of test(…) and its like, or nil for any other statement.
func (r *Reader) unwrap(statement syntax.Statement) ([]syntax.Statement, error) {
	v := statement.Value
	if v.Kind != syntax.Chain || v.Links[0].Name != "test" {
		return nil, nil
	}
	args := v.Links[len(v.Links)-1].Args
	switch isTest := v.Is("test") || v.Is("test", "only"); {
	case v.Is("test", "use"):
		return nil, errors.New("test.use is not taken; put the viewport, the locale or the account under setup")
	case !isTest && !v.Is("test", "describe") && !v.Is("test", "step") && !v.Is("test", "beforeEach"):
		return nil, fmt.Errorf("%.60s has no meaning as steps; keep one test(…), and put what undoes its work under cleanup", namesOf(v.Links))
	case len(args) == 0 || args[len(args)-1].Kind != syntax.Function:
		return nil, fmt.Errorf("%s needs a function with the steps", namesOf(v.Links))
	case isTest && r.tests > 0:
		return nil, errors.New("this is a second test; a bundle is one test, so give each its own")
	case v.Is("test", "beforeEach") && r.tests > 0:
		return nil, errors.New("this hook comes after its test; move it above")
	case isTest:
		r.tests, r.Title = 1, args[0].Text
	}
	return append([]syntax.Statement{}, args[len(args)-1].Body...), nil
}

// maxConstant bounds what constants that name each other can grow to.
const maxConstant = 8 << 10

func (r *Reader) statement(statement syntax.Statement) (Step, error) {
	value := r.resolve(statement.Value)
	switch {
	case value.Kind == syntax.Other:
		return Step{}, fmt.Errorf("%s has no meaning as steps; write out each action on a line of its own, with the values in their places", value.Text)
	case statement.Name != "":
		return Step{}, r.define(statement.Name, value)
	case value.Kind != syntax.Chain:
		return Step{}, fmt.Errorf("%.80s does nothing; remove it", value.Described())
	case value.Is("browser", "close"), value.Is("context", "close"), value.Is("page", "close"):
		r.closed = true
		return Step{}, nil
	case r.closed:
		return Step{}, errors.New("this comes after the page was closed; a replay has one visit, so give each its own bundle")
	case value.Links[0].Name == "expect":
		return expectation(value.Links)
	default:
		return action(value.Links)
	}
}

func (r *Reader) define(name string, value syntax.Value) error {
	if len(value.String()) > maxConstant {
		return fmt.Errorf("%s is longer than %d KiB", name, maxConstant>>10)
	}
	if r.constants == nil {
		r.constants = map[string]syntax.Value{}
	}
	r.constants[name] = value
	if value.Kind != syntax.Chain || isSecret(value) {
		return nil
	}
	if err := refusalOf(value.Links); err != nil {
		return err
	}
	// A frame locator is no locator until something follows it.
	_, err := selectorOf(append(slices.Clip(value.Links), syntax.Call("locator", syntax.TextOf("*"))))
	return err
}

// resolve puts each constant in the place of its name, and joins texts.
func (r *Reader) resolve(v syntax.Value) syntax.Value {
	resolveAll := func(values []syntax.Value) []syntax.Value {
		values = slices.Clone(values)
		for i := range values {
			values[i] = r.resolve(values[i])
		}
		return values
	}
	v.Items, v.Links = resolveAll(v.Items), slices.Clone(v.Links)
	for i := range v.Links {
		v.Links[i].Args = resolveAll(v.Links[i].Args)
	}
	if v.Kind == syntax.Join {
		return joined(v.Items)
	}
	if v.Kind != syntax.Chain || v.Links[0].Called {
		return v
	}
	switch constant, defined := r.constants[v.Links[0].Name]; {
	case defined && len(v.Links) == 1:
		return constant
	case defined && constant.Kind == syntax.Chain:
		return syntax.ChainOf(slices.Concat(constant.Links, v.Links[1:])...)
	default:
		return v
	}
}

func joined(items []syntax.Value) syntax.Value {
	var text strings.Builder
	for i, item := range items {
		switch {
		case item.Kind == syntax.Text && text.Len() <= maxConstant:
			text.WriteString(item.Text)
		case item.Kind == syntax.Number && i > 0 && items[0].Kind == syntax.Text:
			text.WriteString(item.String())
		case item.Kind == syntax.Chain:
			return item // It is refused by its name.
		default:
			return syntax.Value{Text: "a computed value"}
		}
	}
	return syntax.TextOf(text.String())
}

func isSecret(v syntax.Value) bool {
	return v.Kind == syntax.Chain && len(v.Links) >= 2 && slices.Contains([]string{"process.env", "os.environ", "os.getenv"}, namesOf(v.Links[:2]))
}

func namesOf(links []syntax.Link) string {
	names := make([]string, len(links))
	for i, link := range links {
		names[i] = link.Name
	}
	return strings.Join(names, ".")
}
