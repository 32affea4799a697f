package selector

import (
	"slices"
	"strconv"
	"strings"

	"referee/referee/internal/playwright/syntax"
)

// AsLocator writes a selector that Playwright has recorded as the locator that it stands for. If no locator would match
// the same in a project with that test ID, it keeps the part inside locator().
func AsLocator(recorded, testID string) string {
	return locatorOf(recorded, testID).String()
}

func locatorOf(recorded, testID string) syntax.Value {
	var links []syntax.Link
	for rest, more := recorded, true; more; {
		var source string
		source, rest, more = cutPart(rest)
		source = strings.TrimSpace(source)
		part, err := parsePart(source, testID)
		if part.Engine == engineDescribe {
			continue
		}
		link, known := linkOf(part, testID)
		if err != nil || !known {
			link = syntax.Call("locator", syntax.TextOf(source))
		}
		links = append(links, link)
	}
	return syntax.ChainOf(links...)
}

func linkOf(part Part, testID string) (link syntax.Link, known bool) {
	filter := func(key string, value syntax.Value) syntax.Link {
		return syntax.Call("filter", syntax.Value{}.With(key, value))
	}
	inner := func() syntax.Value {
		text, _ := unquoteJSON(part.Source)
		return syntax.ChainOf(append([]syntax.Link{{Name: "page"}}, locatorOf(text, testID).Links...)...)
	}
	switch {
	case part.Engine == EngineNth && part.Nth == 0:
		return syntax.Call("first"), true
	case part.Engine == EngineNth && part.Nth == -1:
		return syntax.Call("last"), true
	case part.Engine == EngineNth:
		return syntax.Call("nth", syntax.Value{Kind: syntax.Number, Number: float64(part.Nth)}), true
	case part.Engine == EngineVisible, part.Engine == engineHidden:
		return filter("visible", truth(part.Engine == EngineVisible)), true
	case !part.Playwright:
		return syntax.Link{}, false
	}
	switch part.Engine {
	case EngineRole:
		return roleLink(part)
	case EngineText:
		return worded("getByText", part.Text), true
	case EngineLabel:
		return worded("getByLabel", part.Text), true
	case engineAttribute:
		return attributeLink(part, testID)
	case engineHasText:
		return filter("hasText", valueOf(part.Text)), part.Text.Comparison != Equals
	case engineHasNotText:
		return filter("hasNotText", valueOf(part.Text)), part.Text.Comparison != Equals
	case engineHas:
		return filter("has", inner()), true
	case engineHasNot:
		return filter("hasNot", inner()), true
	case engineAnd, engineOr:
		return syntax.Call(string(part.Engine), inner()), true
	case engineChain:
		return syntax.Call("locator", inner()), true
	case engineFrame:
		return syntax.Call("contentFrame"), true
	default:
		return syntax.Call("frameLocator"), part.Engine == engineAnyFrame
	}
}

func truth(is bool) syntax.Value { return syntax.Value{Kind: syntax.Bool, Bool: is} }

func valueOf(pattern *Pattern) syntax.Value {
	if pattern.Comparison != Regexp {
		return syntax.TextOf(pattern.Text)
	}
	value := syntax.Value{Kind: syntax.Regexp, Text: pattern.Text, Flags: pattern.Flags}
	if pattern.IgnoreCase {
		value.Flags = "i" + value.Flags
	}
	return value
}

func worded(method string, pattern *Pattern) syntax.Link {
	if pattern.Comparison == Equals {
		return syntax.Call(method, valueOf(pattern), syntax.Value{}.With("exact", truth(true)))
	}
	return syntax.Call(method, valueOf(pattern))
}

func attributeLink(part Part, testID string) (syntax.Link, bool) {
	attribute := strings.Join(part.Attributes, ",")
	if attribute == testID && part.Text.Comparison != Contains {
		return syntax.Call("getByTestId", valueOf(part.Text)), true
	}
	for method, worder := range wordedBy {
		if worder == attribute {
			return worded(method, part.Text), true
		}
	}
	return syntax.Link{}, false
}

func roleLink(part Part) (syntax.Link, bool) {
	options := syntax.Value{Kind: syntax.Object}
	var comparisons []Comparison
	if part.Text != nil {
		options, comparisons = options.With("name", valueOf(part.Text)), append(comparisons, part.Text.Comparison)
	}
	if part.Description != nil {
		options, comparisons = options.With("description", valueOf(part.Description)), append(comparisons, part.Description.Comparison)
	}
	exact := slices.Contains(comparisons, Equals)
	if exact {
		options = options.With("exact", truth(true))
	}
	for _, state := range part.States {
		value := truth(state.Value == "true")
		if level, err := strconv.Atoi(state.Value); err == nil {
			value = syntax.Value{Kind: syntax.Number, Number: float64(level)}
		} else if state.Value == "mixed" {
			return syntax.Link{}, false
		}
		options = options.With(state.Name, value)
	}
	if part.IncludeHidden {
		options = options.With("includeHidden", truth(true))
	}
	return syntax.Call("getByRole", syntax.TextOf(part.Role), options), !exact || !slices.Contains(comparisons, Contains)
}
