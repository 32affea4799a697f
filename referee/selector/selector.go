// Package selector parses Playwright's selectors and locators. Intake uses it to refuse a bad one, and a replay hands the parsed
// form to the page, so the two cannot disagree.
package selector

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// Selector is a chain of parts. Each part searches within the matches of the one before.
type Selector []Part

// Engine is the way in which a part finds elements.
type Engine string

// The engines.
const (
	EngineCSS     Engine = "css"
	EngineText    Engine = "text"
	EngineLabel   Engine = "label"
	EngineRole    Engine = "role"
	EngineXPath   Engine = "xpath"
	EngineNth     Engine = "nth"
	EngineVisible Engine = "visible"

	// The rest come only from locators and their internal: forms.
	engineAttribute  Engine = "attribute"
	engineHasText    Engine = "has-text"
	engineHasNotText Engine = "has-not-text"
	engineHas        Engine = "has"
	engineHasNot     Engine = "has-not"
	engineAnd        Engine = "and"
	engineOr         Engine = "or"
	engineChain      Engine = "chain"
	engineHidden     Engine = "hidden"
	engineFrame      Engine = "frame"
	engineAnyFrame   Engine = "any-frame"
	engineDescribe   Engine = "describe"
)

// Part is one link of a selector. Its engine says which fields it uses.
type Part struct {
	Engine Engine `json:"engine"`
	// Source is the part as it was written, without the name of its engine.
	Source string `json:"source"`
	// CSS has one entry for each selector of a comma-separated list.
	CSS []Complex `json:"css,omitempty"`
	// Text is the text, the label, or the accessible name of a role.
	Text   *Pattern `json:"text,omitempty"`
	Role   string   `json:"role,omitempty"`
	States []State  `json:"states,omitempty"`
	// Nth counts from 0, or back from the end when negative.
	Nth int `json:"nth"`

	// Playwright is set on every part of a locator, or of a selector with an internal: part. Such a part matches what
	// Playwright's does: nth counts hidden elements, and no frame is entered unasked.
	Playwright bool `json:"playwright,omitempty"`
	// Attributes are those of which one must match Text.
	Attributes []string `json:"attributes,omitempty"`
	// Description and IncludeHidden narrow and widen a role.
	Description   *Pattern `json:"description,omitempty"`
	IncludeHidden bool     `json:"includeHidden,omitempty"`
	// Inner is the other side of has, and, or and the like.
	Inner Selector `json:"inner,omitempty"`
}

var (
	enginePrefix = regexp.MustCompile(`^([a-zA-Z][\w:-]*)\s*=\s*`)
	snapshotRef  = regexp.MustCompile(`^(f\d+)?e\d+$`)
)

func refError(ref string) error {
	return fmt.Errorf("%s is a ref of one snapshot, and means nothing in another browser: write the locator that Playwright gave for it, "+
		"such as getByRole('button', { name: 'Save' })", ref)
}

// Parse reads a selector. Its error says what is wrong and how to write it.
func Parse(text string) (Selector, error) { return ParseWith(text, "") }

// ParseWith is Parse for a project whose testid= stands for another attribute. An empty one is the default.
func ParseWith(text, testID string) (Selector, error) {
	testID = cmp.Or(testID, models.DefaultTestID)
	parse := parseParts
	if IsLocator(text) {
		parse = parseLocator
	}
	parsed, err := parse(text, testID)
	if err != nil {
		return nil, err
	}
	if first := parsed[0]; first.Engine == EngineNth || first.Engine == EngineVisible || first.Engine == engineHidden {
		return nil, fmt.Errorf("%s= picks among matches, so it cannot come first: write, say, li >> %s=%s", first.Engine, first.Engine, first.Source)
	}
	if !slices.ContainsFunc(parsed, func(part Part) bool { return part.Playwright }) {
		return parsed, refuseHidden(parsed)
	}
	return asPlaywright(parsed)
}

func parseParts(text, testID string) (Selector, error) {
	var parsed Selector
	for rest, more := text, true; more; {
		var source string
		source, rest, more = cutPart(rest)
		part, err := parsePart(strings.TrimSpace(source), testID)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, part)
	}
	return parsed, nil
}

func refuseHidden(parsed Selector) error {
	if slices.ContainsFunc(parsed, func(part Part) bool { return part.Engine == engineHidden }) {
		return errors.New("visible= takes only true: to see that something is hidden, observe it as visible, or use wait_for")
	}
	return nil
}

// In running text, such as text=Don't, an apostrophe opens no quotation.
var runningText = regexp.MustCompile(`^\s*(?i:text|label|placeholder|alt|title)\s*=\s*[^"'\s]`)

func cutPart(text string) (part, rest string, more bool) {
	if runningText.MatchString(text) {
		return strings.Cut(text, ">>")
	}
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case isQuote(text[i]):
			if length := quotedLength(text[i:]); length > 0 {
				i += length - 1
			}
		case strings.HasPrefix(text[i:], ">>"):
			return text[:i], text[i+2:], true
		}
	}
	return text, "", false
}

func parsePart(source, testID string) (Part, error) {
	engine, body := splitEngine(source)
	if body == "" {
		if source == "" {
			return Part{}, errors.New("the selector, or a side of its >>, is empty")
		}
		return Part{}, fmt.Errorf("nothing follows %s=", engine)
	}
	if engine == "aria-ref" || engine == "ref" || snapshotRef.MatchString(source) {
		return Part{}, refError(body)
	}
	if name, internal := strings.CutPrefix(engine, "internal:"); internal {
		return parseInternal(name, body, testID)
	}
	part := Part{Engine: Engine(engine), Source: body}
	var err error
	switch engine {
	case "css":
		part.CSS, err = parseCSS(body)
	case "text", "label":
		part.Text, err = parsePattern(body)
	case "role":
		err = parseRole(body, &part)
	case "xpath":
	case "nth":
		if part.Nth, err = strconv.Atoi(body); err != nil {
			err = fmt.Errorf("nth= takes a whole number, 0 for the first match, not %q", body)
		}
	case "visible":
		if body != "true" {
			part.Engine = engineHidden
		}
	case "testid":
		return attributePart(testID, body)
	case "id", "data-testid", "data-test-id", "data-test", "placeholder", "alt", "title":
		return attributePart(engine, body)
	default:
		err = fmt.Errorf("%s= is no kind of selector: use CSS, such as [%s=%s], or text=, role=, label=, testid=, xpath= or nth=",
			engine, engine, body)
	}
	return part, err
}

func splitEngine(source string) (engine, body string) {
	if prefix := enginePrefix.FindStringSubmatch(source); prefix != nil {
		return strings.ToLower(prefix[1]), source[len(prefix[0]):]
	}
	switch {
	case source != "" && isQuote(source[0]):
		return "text", source
	case strings.HasPrefix(strings.TrimLeft(source, "("), "//"), strings.HasPrefix(source, ".."):
		return "xpath", source
	default:
		return "css", source
	}
}

var cssStringEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `, "\r", `\d `, "\f", `\c `)

// attributePart spells a search by attribute as CSS. Identifiers match whole, and wording matches as text= does.
func attributePart(attribute, body string) (Part, error) {
	value, quoted := unquote(body)
	css := `[` + attribute + `="` + cssStringEscaper.Replace(value) + `"]`
	if wording := attribute == "placeholder" || attribute == "alt" || attribute == "title"; wording && !quoted {
		css = `[` + attribute + `*="` + cssStringEscaper.Replace(value) + `" i]`
	}
	return Part{Engine: EngineCSS, Source: css, CSS: []Complex{{{Native: css}}}}, nil
}
