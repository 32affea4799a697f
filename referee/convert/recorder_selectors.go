package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/referee/selector"
)

// stability ranks the kinds of selector by how well they outlast changes to a page, best first.
type stability int

const (
	byTestAttribute stability = iota
	byID
	byRoleAndName
	byPlainCSS
	byText
	byPosition
	byXPath
	// byBareName has an accessible name and no role, which no selector of a bundle says exactly.
	byBareName
	// byGeneratedID rests on an id that the next visit may give to another element, or to none.
	byGeneratedID
	untranslatable
)

// selector fixes the most stable of the step's alternatives. A replay never falls back on another.
func (c *carrier) selector() string {
	best, chosen := untranslatable, ""
	disputed := c.disputedIDs()
	for _, alternative := range c.step.Selectors {
		text, rank := c.translateChain(alternative)
		if len(disputed) > 1 && rank != untranslatable && idOf(alternative) != "" {
			rank = max(rank, byXPath)
		}
		if rank < best {
			best, chosen = rank, text
		}
	}
	switch {
	case len(c.step.Selectors) == 0:
		c.refuse("%s needs selectors", c.step.Type)
	case best == untranslatable:
		c.refuse("none of its selectors, %.200q, can be written in a bundle; add a CSS selector in the Recorder", fmt.Sprint(c.step.Selectors))
	case len(disputed) > 1:
		c.warn("has selectors for different elements, with the ids %.200q; it uses %.200q", disputed, chosen)
	case best == byBareName:
		c.warn("knows its element only by an accessible name; check that %.200q finds it", chosen)
	case best == byGeneratedID:
		c.warn("knows its element only by an id that looks generated; check that %.200q finds it on another visit", chosen)
	}
	var frames strings.Builder
	for _, index := range c.step.Frame {
		// Unlike nth=, XPath counts hidden frames, as the Recorder does.
		fmt.Fprintf(&frames, "xpath=(//iframe)[%d] >> ", index+1)
	}
	return frames.String() + chosen
}

// translateChain ranks a chain as its weakest link.
func (c *carrier) translateChain(links chain) (string, stability) {
	rank, parts := byTestAttribute, make([]string, len(links))
	for i, link := range links {
		var own stability
		parts[i], own = c.translate(link)
		if rank = max(rank, own); hasGeneratedID(link) {
			rank = max(rank, byGeneratedID)
		}
	}
	text := strings.Join(parts, " >> ")
	if parsed, err := selector.Parse(text); err != nil || len(parsed) != len(links) {
		return "", untranslatable
	}
	return text, rank
}

var (
	testAttribute = regexp.MustCompile(`^\[(data-(?:testid|test|qa|cy|test-id|qa-id|testing))=[^\]]+\]$`)
	plainID       = regexp.MustCompile(`^#(?:[^\s>+~.:\[\\,]|\\.)+$`)
	// generated matches what a framework or a build numbers anew each time, and positions among siblings.
	generated = regexp.MustCompile(`\d{3}|\\:|\\3\d |[-_]\d+\b|[a-z]\d+[a-z]+\d|:nth-|:first-|:last-`)
	ariaLink  = regexp.MustCompile(`(?s)^(.*?)(?:\[role="([^"]*)"\])?$`)
	// ariaRole leaves out the roles that only Chrome has, which start with a capital.
	ariaRole  = regexp.MustCompile(`^[a-z]+$`)
	quoter    = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	xpathByID = regexp.MustCompile(`^xpath///\*\[@id="([\w-]+)"\]$`)
)

var (
	idInCSS   = regexp.MustCompile(`#((?:\\[0-9a-f]{1,6} |\\.|[^\s>+~.:\[\\,)])+)`)
	idInXPath = regexp.MustCompile(`@id="([^"]*)"`)
	inQuotes  = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	// writtenID is an id as people write them: words, and at most one digit right after the last, as in address2.
	writtenID = regexp.MustCompile(`^_*\pL+(?:[-_]+\pL+)*\d?$`)
)

// hasGeneratedID reports whether a selector names an id with a counter, a hash or a framework's marks in it.
func hasGeneratedID(link string) bool {
	var ids [][]string
	switch kind, _, _ := strings.Cut(link, "/"); kind {
	case "aria", "text":
	case "xpath":
		ids = idInXPath.FindAllStringSubmatch(link, -1)
	default:
		ids = idInCSS.FindAllStringSubmatch(inQuotes.ReplaceAllString(link, ""), -1)
	}
	return slices.ContainsFunc(ids, func(id []string) bool { return !writtenID.MatchString(id[1]) })
}

func (c *carrier) translate(link string) (string, stability) {
	kind, rest, _ := strings.Cut(link, "/")
	switch kind {
	case "aria":
		return c.translateName(rest)
	case "xpath":
		return "xpath=" + rest, byXPath
	case "text":
		// The text of a field is the value that the step replaces.
		if rest = strings.Join(strings.Fields(rest), " "); rest == "" || c.isField() {
			return "", untranslatable
		}
		// Only a pattern matches a part in its own letter case.
		return "text=/" + strings.ReplaceAll(regexp.QuoteMeta(rest), ">", `\x3e`) + "/", byText
	case "pierce":
		link = rest
	}
	own := c.flow.SelectorAttribute
	switch {
	case testAttribute.MatchString(link), own != "" && strings.HasPrefix(link, "["+own+"=") && strings.Index(link, "]") == len(link)-1:
		return link, byTestAttribute
	case generated.MatchString(link), strings.Count(link, ">") > 1:
		return link, byPosition
	case plainID.MatchString(link):
		return link, byID
	default:
		return link, byPlainCSS
	}
}

func (c *carrier) translateName(link string) (string, stability) {
	match := ariaLink.FindStringSubmatch(link)
	name, role := `"`+quoter.Replace(strings.TrimSpace(match[1]))+`"`, match[2]
	if role == "image" {
		role = "img"
	}
	switch hasName := name != `""`; {
	case role == "" && hasName && c.isNamedByLabel():
		return "label=" + name, byBareName
	case role == "" && hasName:
		return "text=" + name, byBareName
	case !ariaRole.MatchString(role) || role == "generic" || role == "none":
		return "", untranslatable
	case hasName:
		return "role=" + role + "[name=" + name + "]", byRoleAndName
	default:
		return "role=" + role, byPosition
	}
}

// isNamedByLabel reports whether the element's name is not its text. The Recorder gives a text selector where there is text.
func (c *carrier) isNamedByLabel() bool {
	hasText := slices.ContainsFunc(c.step.Selectors, func(alternative chain) bool { return alternative.hasPrefix("text/") })
	return c.isField() || len(c.step.Selectors) > 1 && !hasText
}

// disputedIDs lists the ids that the alternatives give their element. In a flow edited by hand there may be several.
func (c *carrier) disputedIDs() []string {
	var ids []string
	for _, alternative := range c.step.Selectors {
		if id := idOf(alternative); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func idOf(links chain) string {
	if len(links) != 1 {
		return ""
	}
	if match := xpathByID.FindStringSubmatch(links[0]); match != nil {
		return match[1]
	}
	if plainID.MatchString(links[0]) && !strings.Contains(links[0], `\`) {
		return links[0][1:]
	}
	return ""
}

var inputType = regexp.MustCompile(`\[type=["']?(\w+)["']?\]$`)

// isKind reports whether some alternative gives the element one of these tags, roles or input types.
func (c *carrier) isKind(kinds ...string) bool {
	return slices.ContainsFunc(c.step.Selectors, func(alternative chain) bool {
		text, _ := c.translateChain(alternative)
		parts, err := selector.Parse(text)
		if err != nil {
			return false
		}
		last := parts[len(parts)-1]
		if match := inputType.FindStringSubmatch(text); match != nil && slices.Contains(kinds, match[1]) {
			return true
		}
		return slices.Contains(kinds, tagOf(last)) || slices.Contains(kinds, last.Role)
	})
}
