// Package matcher reads what follows an expect, such as not.toHaveText('0'), into what replay/js/matchers.js compares.
package matcher

import (
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/syntax"
)

// Matcher is one comparison.
type Matcher struct {
	Name string `json:"name"`
	// Not turns it round.
	Not bool `json:"not,omitempty"`
	// Expected has one entry, or with List one for each match.
	Expected     []Expected `json:"expected,omitempty"`
	List         bool       `json:"list,omitempty"`
	Count        int        `json:"count"`
	Attribute    string     `json:"attribute,omitempty"`
	IgnoreCase   *bool      `json:"ignoreCase,omitempty"`
	UseInnerText bool       `json:"useInnerText,omitempty"`
	// State is the one that a matcher without an argument asks for.
	State string `json:"state,omitempty"`
	// MayShowBriefly is set if it asks for a message. Playwright does not wait for the page to settle, so one that shows
	// for a moment is enough.
	MayShowBriefly bool `json:"mayShowBriefly,omitempty"`
	// TimeoutMS is its timeout option, or 0.
	TimeoutMS int `json:"-"`
}

// Expected is a text, or the source of a regular expression.
type Expected struct {
	Text   string `json:"text"`
	Regexp bool   `json:"regexp,omitempty"`
	Flags  string `json:"flags,omitempty"`
}

// spec says how a matcher is written. With a state it takes no argument, and the option of that name may turn it into
// its opposite.
type spec struct {
	name            string
	state, opposite string
	// list allows a list, and cased the option ignoreCase.
	list, cased bool
	ofPage      bool
}

var specs = []spec{
	{name: "toBeVisible", state: "visible", opposite: "hidden"},
	{name: "toBeHidden", state: "hidden"},
	{name: "toBeAttached", state: "attached", opposite: "detached"},
	{name: "toBeEnabled", state: "enabled", opposite: "disabled"},
	{name: "toBeDisabled", state: "disabled"},
	{name: "toBeChecked", state: "checked", opposite: "unchecked"},
	{name: "toBeEditable", state: "editable", opposite: "readonly"},
	{name: "toBeFocused", state: "focused"},
	{name: "toBeEmpty", state: "empty"},
	{name: "toHaveText", list: true, cased: true},
	{name: "toContainText", list: true, cased: true},
	{name: "toHaveValue"},
	{name: "toHaveCount"},
	{name: "toHaveAttribute", cased: true},
	{name: "toHaveClass", list: true},
	{name: "toContainClass", list: true},
	{name: "toHaveId"},
	{name: "toHaveAccessibleName", cased: true},
	{name: "toHaveURL", cased: true, ofPage: true},
	{name: "toHaveTitle", ofPage: true},
}

// Parse reads a matcher as a bundle has it. OfPage says whether it follows expect(page).
func Parse(code string, ofPage bool) (Matcher, error) {
	chain, err := syntax.ParseExpression(code)
	if err != nil {
		return Matcher{}, err
	}
	return Read(chain.Links, ofPage)
}

// Read is Parse for code that has been parsed.
func Read(links []syntax.Link, ofPage bool) (Matcher, error) {
	var m Matcher
	if len(links) > 0 && links[0].Name == "not" && !links[0].Called {
		m.Not, links = true, links[1:]
	}
	if len(links) != 1 {
		return Matcher{}, fmt.Errorf("an expect needs one matcher, such as toHaveText('1') or not.toBeVisible()")
	}
	spec, err := specOf(links[0].Name, ofPage)
	if err != nil {
		return Matcher{}, err
	}
	args := links[0].Arguments()
	m.Name, m.State = spec.name, spec.state
	switch {
	case spec.opposite != "" && !args.Flag(spec.state, true):
		m.State = spec.opposite
	case spec.state != "":
	case m.Name == "toHaveCount":
		m.Count = args.Whole(args.Next(syntax.Number))
	case m.Name == "toHaveAttribute":
		if m.Attribute = args.Next(syntax.Text).Text; args.More() {
			m.expect(args, spec)
		}
	default:
		m.expect(args, spec)
	}
	if timeout, given := args.Option("timeout", syntax.Number); given {
		m.TimeoutMS = args.Whole(timeout)
	}
	m.MayShowBriefly = !m.Not && !m.List && (m.State == "visible" || m.State == "attached" || strings.HasSuffix(m.Name, "Text"))
	return m, args.Done()
}

func specOf(name string, ofPage bool) (spec, error) {
	var fitting []string
	for _, spec := range specs {
		if spec.ofPage == ofPage {
			fitting = append(fitting, spec.name)
		}
	}
	switch at := slices.IndexFunc(specs, func(s spec) bool { return s.name == name }); {
	case at >= 0 && specs[at].ofPage == ofPage:
		return specs[at], nil
	case at >= 0 && ofPage:
		return spec{}, fmt.Errorf("%s needs a locator, as in expect(page.getByText('Saved'))", name)
	case at >= 0:
		return spec{}, fmt.Errorf("%s is about the page: write expect(page)", name)
	case models.Nearest(name, fitting) != "":
		return spec{}, fmt.Errorf("%.40s is not a matcher that Referee has; did you mean %s?", name, models.Nearest(name, fitting))
	default:
		return spec{}, fmt.Errorf("%.40s is not a matcher that Referee has; use one of %s", name, strings.Join(fitting, ", "))
	}
}

func (m *Matcher) expect(args *syntax.Arguments, spec spec) {
	kinds := []syntax.Kind{syntax.Text, syntax.Regexp}
	if m.Name == "toContainClass" {
		kinds = kinds[:1]
	}
	accepted := kinds
	if spec.list {
		accepted = append(slices.Clip(kinds), syntax.List)
	}
	given := args.Next(accepted...)
	items := []syntax.Value{given}
	if m.List = given.Kind == syntax.List; m.List {
		items = given.Items
	}
	for _, item := range items {
		item = args.Require(item, kinds...)
		m.Expected = append(m.Expected, Expected{Text: item.Text, Regexp: item.Kind == syntax.Regexp, Flags: item.Flags})
	}
	if spec.cased {
		if option, given := args.Option("ignoreCase", syntax.Bool); given {
			m.IgnoreCase = &option.Bool
		}
	}
	if strings.HasSuffix(m.Name, "Text") {
		m.UseInnerText = args.Flag("useInnerText", false)
	}
}
