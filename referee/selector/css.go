package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Complex is one CSS selector, cut at its combinators, because a browser's own matching stops at shadow roots.
type Complex []Compound

// Compound describes one element of a CSS selector.
type Compound struct {
	// Combinator joins it to the compound before: ">", "+", "~", or empty for a descendant.
	Combinator string `json:"combinator,omitempty"`
	// Native is the part that the browser can match by itself.
	Native  string   `json:"native,omitempty"`
	Pseudos []Pseudo `json:"pseudos,omitempty"`
}

// Pseudo is a pseudo-class that Playwright adds to CSS, or a standard one that holds such a one.
type Pseudo struct {
	Name string    `json:"name"`
	Text *Pattern  `json:"text,omitempty"`
	CSS  []Complex `json:"css,omitempty"`
}

const (
	escapeSource = `\\(?:[0-9a-fA-F]{1,6}\s?|.)`
	identSource  = `(?:-?(?:[a-zA-Z_-]|[^\x00-\x7f]|` + escapeSource + `)(?:[\w-]|[^\x00-\x7f]|` + escapeSource + `)*)`
	// maxNesting keeps a hostile selector from costing time that grows with the square of its length.
	maxNesting = 8
)

var (
	typeSelector = regexp.MustCompile(`^(?:\*|` + identSource + `)`)
	idOrClass    = regexp.MustCompile(`^[#.]` + identSource)
	pseudoClass  = regexp.MustCompile(`^:` + identSource)
	attribute    = regexp.MustCompile(`(?s)^\[\s*` + identSource + `\s*(?:[~|^$*]?=\s*(?:(?:".*"|'.*'|` + identSource + `)\s*[iIsS]?\s*))?\]$`)
	ownPseudo    = regexp.MustCompile(`:(?:visible|has-text|text|text-is)\b`)
)

func parseCSS(source string) ([]Complex, error) {
	list, err := parseList(source, 0)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid CSS: %w", source, err)
	}
	return list, nil
}

func parseList(source string, depth int) ([]Complex, error) {
	if depth > maxNesting {
		return nil, errors.New("it is nested too deeply")
	}
	var list []Complex
	var current Complex
	for rest := strings.TrimSpace(source); ; {
		var compound Compound
		if rest != "" && strings.Contains(">+~", rest[:1]) {
			compound.Combinator, rest = rest[:1], strings.TrimSpace(rest[1:])
		}
		length, err := parseCompound(rest, &compound, depth)
		if err != nil {
			return nil, err
		}
		current, rest = append(current, compound), strings.TrimSpace(rest[length:])
		if rest == "" {
			return append(list, current), nil
		}
		if rest[0] == ',' {
			list, current, rest = append(list, current), nil, strings.TrimSpace(rest[1:])
		}
	}
}

// parseCompound reads the compound that opens the source, and returns its length.
func parseCompound(source string, compound *Compound, depth int) (int, error) {
	if source == "" {
		return 0, errors.New("it ends too early")
	}
	compound.Native = typeSelector.FindString(source)
	at := len(compound.Native)
	for at < len(source) && !strings.Contains(" \t\r\n>+~,", source[at:at+1]) {
		token, err := nextToken(source[at:])
		if err != nil {
			return 0, err
		}
		at += len(token)
		pseudo, err := parsePseudo(token, depth)
		switch {
		case err != nil:
			return 0, err
		case pseudo.Name == "":
			compound.Native += token
		default:
			compound.Pseudos = append(compound.Pseudos, pseudo)
		}
	}
	if at == 0 {
		return 0, fmt.Errorf("an element is missing before %s", source)
	}
	return at, nil
}

func nextToken(source string) (string, error) {
	if token := idOrClass.FindString(source); token != "" {
		return token, nil
	}
	name := pseudoClass.FindString(source)
	switch {
	case name != "" && !strings.HasPrefix(source[len(name):], "("):
		return name, nil
	case name == "" && source[0] != '[':
		return "", fmt.Errorf("cannot read %s; for words on the page, write text=…", source)
	}
	length := bracketedLength(source[len(name):])
	if length == 0 {
		return "", fmt.Errorf("a bracket or a quotation in %s is never closed", source)
	}
	token := source[:len(name)+length]
	if name == "" && !attribute.MatchString(token) {
		return "", fmt.Errorf(`cannot read %s; put the value in quotes, as in [name="value"]`, token)
	}
	return token, nil
}

// parsePseudo returns the zero Pseudo for a token that the browser can match by itself.
func parsePseudo(token string, depth int) (Pseudo, error) {
	name, argument, _ := strings.Cut(token, "(")
	argument = strings.TrimSpace(strings.TrimSuffix(argument, ")"))
	text, _ := unquote(argument)
	pseudo := Pseudo{Name: name[1:]}
	var err error
	switch name {
	case ":visible", ":scope":
	case ":has-text", ":text":
		pseudo.Text = &Pattern{Comparison: Contains, Text: collapse(text), IgnoreCase: true}
	case ":text-matches":
		end := quotedLength(argument)
		source, _ := unquote(argument[:end])
		flags, _ := unquote(strings.TrimLeft(argument[end:], ", "))
		pseudo.Text = regexpPattern(source, flags, true)
	case ":text-is":
		pseudo.Text = &Pattern{Comparison: Equals, Text: collapse(text)}
	case ":has", ":is", ":where", ":not":
		if !ownPseudo.MatchString(argument) {
			return Pseudo{}, nil
		}
		pseudo.CSS, err = parseList(argument, depth+1)
	case ":contains":
		err = fmt.Errorf(":contains is jQuery's; write :has-text(%s)", argument)
	case ":eq", ":first", ":last":
		err = fmt.Errorf("%s is jQuery's; add >> nth=0 for the first match, or >> nth=-1 for the last", name)
	default:
		return Pseudo{}, nil
	}
	return pseudo, err
}
