package selector

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"referee/referee/internal/playwright/syntax"
)

var (
	internalRegexp    = regexp.MustCompile(`(?s)^/(.*)/([dgimsuvy]*)$`)
	internalText      = regexp.MustCompile(`(?s)^(".*")([is]?)$`)
	internalAttribute = regexp.MustCompile(`(?s)^\[("[^"]*"|[^=]+)=(.*)\]$`)
	// A name is a quotation or a regular expression, whose brackets and quotes need not pair.
	internalName = regexp.MustCompile(`(?s)\[(name|description)=("(?:[^"\\]|\\.)*"[is]?|/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])*/[a-z]*)\]`)
)

// parseInternal reads a part in the form in which Playwright's traces have it.
func parseInternal(name, body, testID string) (part Part, err error) {
	part = Part{Engine: Engine(name), Source: body, Playwright: true}
	switch part.Engine {
	case EngineText, EngineLabel, engineHasText, engineHasNotText:
		text, exact, err := internalValue(body, unquoteJSON)
		part.Text = wording(text, exact)
		return part, err
	case EngineRole:
		return part, parseInternalRole(body, &part)
	case "attr", "testid":
		match := internalAttribute.FindStringSubmatch(body)
		if match == nil {
			return Part{}, fmt.Errorf(`cannot read internal:%s=%s: write, say, [title="Save"i]`, name, body)
		}
		value, exact, err := internalValue(match[2], unquote)
		part = byAttribute(strings.Trim(match[1], `"`), value, exact)
		part.Source, part.Playwright = name, true
		return part, err
	case engineHas, engineHasNot, engineAnd, engineOr, engineChain:
		inner, quoted := unquoteJSON(body)
		if !quoted {
			return Part{}, fmt.Errorf("internal:%s= takes a selector in double quotes", name)
		}
		part.Inner, err = parseParts(inner, testID)
		return part, err
	case engineDescribe:
		return part, nil
	case "control":
		if part.Engine = map[string]Engine{"enter-frame": engineFrame, "any-frame": engineAnyFrame}[body]; part.Engine != "" {
			return part, nil
		}
	}
	return Part{}, fmt.Errorf("internal:%s=%.40s is not known; write the locator, such as getByRole('button')", name, body)
}

func unquoteJSON(quotation string) (text string, ok bool) {
	err := json.Unmarshal([]byte(quotation), &text)
	return text, err == nil
}

// internalValue reads "Buy"i, "Buy"s or /buy/i.
func internalValue(source string, unquote func(string) (string, bool)) (value syntax.Value, exact bool, err error) {
	if match := internalRegexp.FindStringSubmatch(source); match != nil {
		return syntax.Value{Kind: syntax.Regexp, Text: match[1], Flags: match[2]}, false, nil
	}
	if match := internalText.FindStringSubmatch(source); match != nil {
		if text, ok := unquote(match[1]); ok {
			return syntax.TextOf(text), match[2] != "i", nil
		}
	}
	return syntax.Value{}, false, fmt.Errorf(`cannot read %.80s: write "Buy"i, "Buy"s or /buy/`, source)
}

func parseInternalRole(body string, part *Part) error {
	for _, match := range internalName.FindAllStringSubmatch(body, -1) {
		value, exact, err := internalValue(match[2], unquote)
		if err != nil {
			return err
		}
		if match[1] == "name" {
			part.Text = tidied(wording(value, exact))
		} else {
			part.Description = tidied(wording(value, exact))
		}
	}
	return parseRole(internalName.ReplaceAllString(body, ""), part)
}

// withOlderText gives text= the meaning that it has in Playwright, which differs a little from ours.
func withOlderText(parts Selector) Selector {
	for i, part := range parts {
		if part.Engine != EngineText || part.Playwright {
			continue
		}
		if literal := regexpLiteral.FindStringSubmatch(part.Source); literal != nil {
			parts[i].Text = regexpPattern(literal[1], literal[2], true)
		}
		parts[i].Text.OwnText = part.Text.Comparison == Equals
	}
	return parts
}

// asPlaywright finishes a selector that is to match as Playwright's does.
func asPlaywright(parsed Selector) (Selector, error) {
	parsed = slices.DeleteFunc(withOlderText(parsed), func(part Part) bool { return part.Engine == engineDescribe })
	if len(parsed) == 0 || parsed[0].Engine == engineFrame || isFrame(parsed[len(parsed)-1]) {
		return nil, errors.New("it names no element: end it with one, as in frameLocator('iframe').getByRole('button')")
	}
	if slices.ContainsFunc(parsed[1:], func(part Part) bool { return part.Engine == engineAnyFrame }) {
		return nil, errors.New("frameLocator() with no selector must come first")
	}
	frames := 0
	for i := range parsed {
		part := &parsed[i]
		if part.Playwright = true; isFrame(*part) {
			frames = i + 1
		}
		if part.Inner == nil {
			continue
		}
		inner, err := asPlaywright(part.Inner)
		if err != nil {
			return nil, err
		}
		// The inner locator may repeat the way into the frame that the outer one is in.
		if len(inner) > frames && reflect.DeepEqual(inner[:frames], parsed[:frames]) {
			inner = inner[frames:]
		}
		if slices.ContainsFunc(inner, isFrame) {
			return nil, errors.New("a locator inside another must be in the same frame")
		}
		part.Inner = inner
	}
	return parsed, nil
}

func isFrame(part Part) bool { return part.Engine == engineFrame || part.Engine == engineAnyFrame }

// InAnyFrame returns the rest of a selector that begins with frameLocator(), and reports whether it does.
func (s Selector) InAnyFrame() (rest Selector, is bool) {
	if s[0].Engine != engineAnyFrame {
		return s, false
	}
	return s[1:], true
}

// IntoFrame is the way into one of a document's frames. Its first part finds them all.
func IntoFrame(index int) Selector {
	frames := Part{Engine: EngineCSS, CSS: []Complex{{{Native: ":is(iframe, frame)"}}}, Playwright: true}
	return Selector{frames, {Engine: EngineNth, Nth: index, Playwright: true}, {Engine: engineFrame, Playwright: true}}
}
