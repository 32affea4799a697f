// Package syntax reads Playwright code in JavaScript, TypeScript or Python into one small tree, spelt as in JavaScript.
// Nothing is ever run.
package syntax

import (
	"fmt"
	"regexp"
	"strings"
)

// Kind is what a value is.
type Kind int

// The kinds of value.
const (
	// Other is code that has no meaning as steps. Its Text says what it is.
	Other Kind = iota
	Text
	Number
	Bool
	Regexp
	List
	Object
	// Chain is a name with the properties and calls that follow it, as in page.getByText('Buy').click().
	Chain
	Function
	// Join is a text that is put together from its items.
	Join
)

// Value is an expression. Its kind says which fields it uses.
type Value struct {
	Kind Kind
	// Text is also the source of a regular expression.
	Text   string
	Flags  string
	Number float64
	Bool   bool
	// Items are those of a list, or the values of an object in the order of its Keys.
	Items []Value
	Keys  []string
	Links []Link
	Body  []Statement
}

// Link is one name of a chain. Python's keyword arguments are its last argument, as an object.
type Link struct {
	Name   string
	Called bool
	Args   []Value
}

// Statement is an expression, or with a name the definition of a constant.
type Statement struct {
	Line  int
	Name  string
	Value Value
}

// Error is a fault on a line of the code.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// The parsers recurse, so the length of the code and the depth of its brackets bound their stacks and their time.
const (
	maxCode    = 64 << 10
	maxNesting = 24
)

var (
	quoted          = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	onlyJavaScript  = regexp.MustCompile(`(?m)^[^#\n]*(\b(getBy|toBe|toHave|toContain)\w*\(|=>)|^\s*(const |let |import \{|//)`)
	onlyPython      = regexp.MustCompile(`(?m)\b[a-z]+_[a-z_]*\(|\.(first|last|content_frame)\b([^(]|$)|[(,]\s*\w+=[^=]|\bre\.compile|^\s*(#|def |async def |from \w)`)
	openingBrackets = "([{"
)

// Parse reads a script. Imports are left out. Its error is an *Error.
func Parse(code string) ([]Statement, error) { return parse(code, parseTypeScript) }

// ParseExpression reads one expression, such as a locator.
func ParseExpression(code string) (Value, error) {
	statements, err := parse(code, parseJavaScript)
	if fault, known := err.(*Error); known { //nolint:errorlint // It is never wrapped.
		return Value{}, fmt.Errorf("cannot read %.200s: %s", code, fault.Message)
	}
	if len(statements) != 1 || statements[0].Name != "" {
		return Value{}, fmt.Errorf("%.200s must be one expression", code)
	}
	return statements[0].Value, nil
}

func parse(code string, javaScript func(string) ([]Statement, error)) ([]Statement, error) {
	if len(code) > maxCode {
		return nil, &Error{1, fmt.Sprintf("the code is longer than %d KiB; keep what leads to the fault", maxCode>>10)}
	}
	// esbuild never returns from a text that ends in half a character.
	code = strings.ToValidUTF8(code, "\uFFFD")
	bare := quoted.ReplaceAllString(code, `""`)
	if line := tooDeepAt(bare); line > 0 {
		return nil, &Error{line, fmt.Sprintf("its brackets nest more than %d deep", maxNesting)}
	}
	if onlyPython.MatchString(bare) && !onlyJavaScript.MatchString(bare) {
		return parsePython(code)
	}
	return javaScript(code)
}

func tooDeepAt(code string) (line int) {
	depth := 0
	for at, char := range code {
		if strings.ContainsRune(")]}", char) {
			depth = max(depth-1, 0)
		} else if strings.ContainsRune(openingBrackets, char) {
			depth++
		}
		if depth > maxNesting {
			return strings.Count(code[:at], "\n") + 1
		}
	}
	return 0
}

func other(what string) Value { return Value{Kind: Other, Text: what} }

// follow adds a property to a chain.
func follow(chain Value, name string) Value {
	if chain.Kind == Other {
		return chain
	}
	if chain.Kind != Chain {
		return other("a computed value")
	}
	chain.Links = append(chain.Links, Link{Name: name})
	return chain
}

// call calls the last name of a chain.
func call(chain Value, args []Value) Value {
	if chain.Kind == Other {
		return chain
	}
	if chain.Kind != Chain || chain.Links[len(chain.Links)-1].Called {
		return other("a computed value")
	}
	last := &chain.Links[len(chain.Links)-1]
	last.Called, last.Args = true, args
	return chain
}

func each[Node, Read any](nodes []Node, read func(Node) Read) []Read {
	var all []Read
	for _, node := range nodes {
		all = append(all, read(node))
	}
	return all
}
