package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/syntax"
)

var locatorStart = regexp.MustCompile(`^\s*(await\s+)?(page\s*\.\s*\w+|getBy\w*|get_by_\w+|locator|frameLocator|frame_locator)\(`)

// IsLocator reports whether a selector is written as code, such as getByRole('button').
func IsLocator(text string) bool { return locatorStart.MatchString(text) }

// wordedBy has the attribute behind each getBy that reads one.
var wordedBy = map[string]string{"getByPlaceholder": "placeholder", "getByAltText": "alt", "getByTitle": "title"}

var locatorMethods = strings.Fields(`getByRole getByText getByLabel getByPlaceholder getByAltText getByTitle getByTestId locator
	filter and or within first last nth visible describe contentFrame frameLocator owner`)

func parseLocator(text, testID string) (Selector, error) {
	chain, err := syntax.ParseExpression(text)
	if err != nil {
		return nil, err
	}
	return locator{testID}.parts(chain)
}

type locator struct{ testID string }

func (l locator) parts(chain syntax.Value) (parts Selector, err error) {
	links := chain.Links
	if len(links) > 0 && links[0].Name == "page" && !links[0].Called {
		links = links[1:]
	}
	if len(links) == 0 {
		return nil, fmt.Errorf("%.80s is no locator", chain.Described())
	}
	if !links[0].Called {
		return nil, fmt.Errorf("%s is an unknown variable; write the locator in its place", links[0].Name)
	}
	for _, link := range links {
		if parts, err = l.follow(parts, link); err != nil {
			return nil, err
		}
	}
	for i := range parts {
		parts[i].Playwright = true
	}
	return parts, nil
}

// follow returns the parts with those of one more call.
func (l locator) follow(parts Selector, link syntax.Link) (Selector, error) {
	args := link.Arguments()
	searches := strings.HasPrefix(link.Name, "getBy") || link.Name == "locator" || link.Name == "frameLocator"
	if len(parts) == 0 && !searches && slices.Contains(locatorMethods, link.Name) {
		return nil, fmt.Errorf("%s() needs a locator before it", link.Name)
	}
	switch link.Name {
	case "getByRole":
		parts = append(parts, roleFrom(args))
	case "getByText":
		parts = append(parts, Part{Engine: EngineText, Text: wording(args.Next(syntax.Text, syntax.Regexp), args.Flag("exact", false))})
	case "getByLabel":
		parts = append(parts, Part{Engine: EngineLabel, Text: wording(args.Next(syntax.Text, syntax.Regexp), args.Flag("exact", false))})
	case "getByPlaceholder", "getByAltText", "getByTitle":
		parts = append(parts, byAttribute(wordedBy[link.Name], args.Next(syntax.Text, syntax.Regexp), args.Flag("exact", false)))
	case "getByTestId":
		parts = append(parts, byAttribute(l.testID, args.Next(syntax.Text, syntax.Regexp), true))
	case "getByRef":
		return nil, refError(args.Next(syntax.Text).Text)
	case "locator":
		parts = slices.Concat(parts, l.selectorOrLocator(args), l.filters(args))
	case "filter":
		parts = append(parts, l.filters(args)...)
	case "and", "or":
		parts = append(parts, Part{Engine: Engine(link.Name), Inner: l.inner(args, args.Next(syntax.Chain))})
	case "within":
		parts = append(l.inner(args, args.Next(syntax.Chain)), Part{Engine: engineChain, Inner: parts})
	case "first":
		parts = beforeFrame(parts, Part{Engine: EngineNth})
	case "last":
		parts = beforeFrame(parts, Part{Engine: EngineNth, Nth: -1})
	case "nth":
		parts = beforeFrame(parts, Part{Engine: EngineNth, Nth: args.Whole(args.Next(syntax.Number))})
	case "visible":
		parts = append(parts, Part{Engine: EngineVisible})
	case "describe":
		args.Next(syntax.Text)
	case "contentFrame":
		parts = append(parts, Part{Engine: engineFrame})
	case "frameLocator":
		if !args.More() {
			return append(parts, Part{Engine: engineAnyFrame}), args.Done()
		}
		parts = append(append(parts, l.selectorOrLocator(args)...), Part{Engine: engineFrame})
	case "owner":
		if len(parts) < 2 || parts[len(parts)-1].Engine != engineFrame {
			return nil, errors.New("owner() follows a frame locator")
		}
		parts = parts[:len(parts)-1]
	default:
		if nearest := models.Nearest(link.Name, locatorMethods); nearest != "" {
			return nil, fmt.Errorf("a locator has no %.40s; did you mean %s?", link.Name, nearest)
		}
		return nil, fmt.Errorf("%.40s is no part of a locator; use %s", link.Name, strings.Join(locatorMethods, ", "))
	}
	return parts, args.Done()
}

// beforeFrame adds a part that, after a frame locator, picks among the frames.
func beforeFrame(parts Selector, pick Part) Selector {
	if last := len(parts) - 1; parts[last].Engine == engineFrame {
		return slices.Insert(parts, last, pick)
	}
	return append(parts, pick)
}

func (l locator) inner(args *syntax.Arguments, chain syntax.Value) Selector {
	parts, err := l.parts(chain)
	if err != nil {
		args.Fail("%w", err)
	}
	return parts
}

func (l locator) selectorOrLocator(args *syntax.Arguments) Selector {
	given := args.Next(syntax.Text, syntax.Chain)
	if given.Kind == syntax.Chain {
		return Selector{{Engine: engineChain, Inner: l.inner(args, given)}}
	}
	parts, err := parseParts(given.Text, l.testID)
	if err != nil {
		args.Fail("%w", err)
	}
	return withOlderText(parts)
}

func (l locator) filters(args *syntax.Arguments) (parts Selector) {
	for _, filter := range []struct {
		key    string
		engine Engine
	}{{"hasText", engineHasText}, {"hasNotText", engineHasNotText}} {
		// Playwright takes an empty text for no filter.
		if text, given := args.Option(filter.key, syntax.Text, syntax.Regexp); given && text.Text != "" {
			parts = append(parts, Part{Engine: filter.engine, Text: wording(text, false)})
		}
	}
	if inner, given := args.Option("has", syntax.Chain); given {
		parts = append(parts, Part{Engine: engineHas, Inner: l.inner(args, inner)})
	}
	if inner, given := args.Option("hasNot", syntax.Chain); given {
		parts = append(parts, Part{Engine: engineHasNot, Inner: l.inner(args, inner)})
	}
	if visible, given := args.Option("visible", syntax.Bool); given {
		parts = append(parts, Part{Engine: map[bool]Engine{true: EngineVisible, false: engineHidden}[visible.Bool]})
	}
	return parts
}

func roleFrom(args *syntax.Arguments) Part {
	part := Part{Engine: EngineRole, Role: strings.ToLower(args.Next(syntax.Text).Text)}
	if name, given := args.Option("name", syntax.Text, syntax.Regexp); given {
		part.Text = tidied(wording(name, args.Flag("exact", false)))
	}
	if description, given := args.Option("description", syntax.Text, syntax.Regexp); given {
		part.Description = tidied(wording(description, args.Flag("exact", false)))
	}
	args.Flag("exact", false)
	part.IncludeHidden = args.Flag("includeHidden", false)
	for _, name := range roleStates {
		kind := syntax.Bool
		if name == "level" {
			kind = syntax.Number
		}
		if state, given := args.Option(name, kind); given {
			part.States = append(part.States, State{Name: name, Value: state.String()})
		}
	}
	return part
}

// wording matches a part in any case, unless it is exact. A regular expression sees the raw text.
func wording(value syntax.Value, exact bool) *Pattern {
	switch {
	case value.Kind == syntax.Regexp:
		return regexpPattern(value.Text, value.Flags, true)
	case exact:
		return &Pattern{Comparison: Equals, Text: value.Text}
	default:
		return &Pattern{Comparison: Contains, Text: value.Text, IgnoreCase: true}
	}
}

func regexpPattern(source, flags string, raw bool) *Pattern {
	return &Pattern{Comparison: Regexp, Text: source, IgnoreCase: strings.Contains(flags, "i"), Flags: strings.ReplaceAll(flags, "i", ""), Raw: raw}
}

func tidied(pattern *Pattern) *Pattern {
	pattern.Raw = false
	return pattern
}

// byAttribute takes several names with commas between them.
func byAttribute(names string, value syntax.Value, exact bool) Part {
	part := Part{Engine: engineAttribute, Attributes: strings.Split(names, ","), Text: wording(value, exact)}
	part.Text.Raw = true
	return part
}
