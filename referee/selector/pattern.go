package selector

import (
	"fmt"
	"regexp"
	"strings"
)

// Comparison is how a pattern is held against a text.
type Comparison string

// The comparisons, spelt as in CSS.
const (
	Equals     Comparison = "="
	Contains   Comparison = "*="
	StartsWith Comparison = "^="
	EndsWith   Comparison = "$="
	Regexp     Comparison = "regexp"
)

// Pattern matches a text whose white space has been collapsed.
type Pattern struct {
	Comparison Comparison `json:"comparison"`
	Text       string     `json:"text"`
	IgnoreCase bool       `json:"ignoreCase,omitempty"`
	// Flags are those of a regular expression in a locator, besides i.
	Flags string `json:"flags,omitempty"`
	// Raw matches the text with its white space as it is.
	Raw bool `json:"raw,omitempty"`
	// OwnText matches each of an element's own text nodes, and not its whole text.
	OwnText bool `json:"ownText,omitempty"`
}

var regexpLiteral = regexp.MustCompile(`^/(.+)/([gimsuy]*)$`)

// parsePattern reads Buy (a part, in any case), "Buy" (exact) or /buy/i.
func parsePattern(source string) (*Pattern, error) {
	if text, quoted := unquote(source); quoted {
		return &Pattern{Comparison: Equals, Text: collapse(text)}, nil
	}
	if literal := regexpLiteral.FindStringSubmatch(source); literal != nil {
		return &Pattern{Comparison: Regexp, Text: literal[1], IgnoreCase: strings.Contains(literal[2], "i")}, nil
	}
	if source[0] == '"' && quotedLength(source) == 0 {
		return nil, fmt.Errorf("the quotation in %s is never closed", source)
	}
	return &Pattern{Comparison: Contains, Text: collapse(source), IgnoreCase: true}, nil
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

func isQuote(char byte) bool { return char == '"' || char == '\'' }

// quotedLength is the length of the quotation that opens the text, with both marks, or 0 if it is never closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

var escaped = regexp.MustCompile(`(?s)\\(.)`)

// unquote takes the marks and escapes off a text that is one whole quotation. Any other text comes back as it is.
func unquote(text string) (string, bool) {
	if text == "" || !isQuote(text[0]) || quotedLength(text) != len(text) {
		return text, false
	}
	return escaped.ReplaceAllString(text[1:len(text)-1], "$1"), true
}

// bracketedLength is the length of the (…) or […] that opens the text, or 0 if it is never closed.
func bracketedLength(text string) int {
	var closers []byte
	for i := 0; i < len(text); i++ {
		switch char := text[i]; char {
		case '\\':
			i++
		case '"', '\'':
			length := quotedLength(text[i:])
			if length == 0 {
				return 0
			}
			i += length - 1
		case '(':
			closers = append(closers, ')')
		case '[':
			closers = append(closers, ']')
		case ')', ']':
			if len(closers) == 0 || closers[len(closers)-1] != char {
				return 0
			}
			if closers = closers[:len(closers)-1]; len(closers) == 0 {
				return i + 1
			}
		}
	}
	return 0
}
