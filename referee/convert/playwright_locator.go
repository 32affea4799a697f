package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/syntax"
	"referee/referee/selector"
)

// finding is how a selector is used. An observation sets neither of the first two, and leaves out hidden matches itself.
type finding struct {
	visibleOnly bool
	// hiddenToo lets nth= count hidden elements.
	hiddenToo bool
	// mayBeAbsent keeps the way to the element from waiting.
	mayBeAbsent bool
}

const onlyVisible = ".filter({ visible: true })"

// locator writes a selector as a Playwright locator.
func (w *testWriter) locator(text string, how finding) string {
	parts, err := selector.ParseWith(text, w.Project.TestID)
	w.fail(err)
	if len(parts) > 0 && parts[0].Playwright {
		return w.asItCame(text, how)
	}
	code := "page"
	var outer selector.Part
	for _, part := range parts {
		if part.Engine != selector.EngineNth && part.Engine != selector.EngineVisible {
			code, outer = w.search(enter(code, outer, how), part), part
			continue
		}
		if !how.hiddenToo && !strings.HasSuffix(code, onlyVisible) {
			code += onlyVisible
		}
		if part.Engine == selector.EngineNth {
			code += fmt.Sprintf(".nth(%d)", part.Nth)
		}
	}
	if how.visibleOnly && err == nil && parts[len(parts)-1].Engine != selector.EngineNth && !strings.HasSuffix(code, onlyVisible) {
		code += onlyVisible
	}
	return code
}

// asItCame gives back a selector that Playwright reads as Referee does.
func (w *testWriter) asItCame(text string, how finding) string {
	code := "page.locator(" + w.literal(text) + ")"
	if selector.IsLocator(text) {
		chain, err := syntax.ParseExpression(text)
		w.fail(err)
		code = onPage(chain).Code(w.literal)
	}
	if how.visibleOnly {
		return code + onlyVisible
	}
	return code
}

// onPage puts "page." before a locator and those inside it, where it is left out.
func onPage(v syntax.Value) syntax.Value {
	if v.Kind == syntax.Chain && v.Links[0].Called {
		v.Links = slices.Insert(v.Links, 0, syntax.Link{Name: "page"})
	}
	for i := range v.Items {
		v.Items[i] = onPage(v.Items[i])
	}
	for _, link := range v.Links {
		for i := range link.Args {
			link.Args[i] = onPage(link.Args[i])
		}
	}
	return v
}

// expectation writes an expect, without its await.
func (w *testWriter) expectation(expected models.Observation) string {
	subject := "page"
	if expected.Selector != "" {
		subject = w.locator(expected.Selector, finding{mayBeAbsent: true})
	}
	matcher, err := syntax.ParseExpression(expected.Matcher)
	w.fail(err)
	expect := "expect"
	if expected.TimeoutMS > 0 {
		expect = fmt.Sprintf("expect.configure({ timeout: %d })", expected.TimeoutMS)
	}
	return expect + "(" + subject + ")." + matcher.Code(w.literal)
}

// enter leads into a frame. Where the selector does not say whether its element is one, the test looks.
func enter(code string, outer selector.Part, how finding) string {
	switch tag := tagOf(outer); {
	case tag == "iframe" || tag == "frame":
		return code + onlyVisible + ".contentFrame()"
	case tag != "" || outer.Engine == "" || outer.Engine == selector.EngineText || outer.Engine == selector.EngineRole:
		return code
	case how.mayBeAbsent:
		return "(await inside(" + code + ", { wait: false }))"
	default:
		return "(await inside(" + code + "))"
	}
}

var (
	cssTag   = regexp.MustCompile(`^[A-Za-z][\w-]*`)
	xpathTag = regexp.MustCompile(`^[^|]*/([A-Za-z][\w-]*)\)?(?:\[[^/\]]*\])*$`)
)

// tagOf returns the name of the elements that a part finds, if it says.
func tagOf(part selector.Part) string {
	if len(part.CSS) == 1 {
		return strings.ToLower(cssTag.FindString(part.CSS[0][len(part.CSS[0])-1].Native))
	}
	if match := xpathTag.FindStringSubmatch(part.Source); match != nil && part.Engine == selector.EngineXPath {
		return strings.ToLower(match[1])
	}
	return ""
}

func (w *testWriter) search(scope string, part selector.Part) string {
	isExact := part.Text != nil && part.Text.Comparison == selector.Equals && !part.Text.IgnoreCase
	switch isPlainRole := part.Engine == selector.EngineRole && len(part.States) == 0; {
	case part.Engine == selector.EngineCSS:
		return scope + ".locator(" + w.literal(part.Source) + ")"
	case part.Engine == selector.EngineText && isExact:
		return "(await exactText(" + arguments(scope, w.literal(part.Text.Text)) + "))"
	case part.Engine == selector.EngineText:
		return scope + ".getByText(" + w.wording(*part.Text) + ")"
	case part.Engine == selector.EngineLabel:
		return scope + ".getByLabel(" + w.wording(*part.Text) + ")"
	case isPlainRole && part.Text == nil:
		return scope + ".getByRole(" + w.literal(part.Role) + ")"
	case isPlainRole && isExact:
		return fmt.Sprintf("%s.getByRole(%s, { name: %s, exact: true })", scope, w.literal(part.Role), w.literal(part.Text.Text))
	default:
		return scope + ".locator(" + w.literal(string(part.Engine)+"="+part.Source) + ")"
	}
}

func (w *testWriter) wording(pattern selector.Pattern) string {
	switch text := w.literal(pattern.Text); {
	case pattern.Comparison == selector.Equals:
		return text + ", { exact: true }"
	case pattern.Comparison != selector.Regexp:
		return text
	case pattern.IgnoreCase:
		return "new RegExp(" + text + ", 'i')"
	default:
		return "new RegExp(" + text + ")"
	}
}
