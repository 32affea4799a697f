// Package js writes pieces of JavaScript: texts as literals, and the parts of a script that some code needs.
package js

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// String writes a text as a literal. Whatever could end the literal, or hide from a reader, is escaped.
func String(text string) string {
	var literal strings.Builder
	for _, char := range text {
		switch {
		case char == '\'' || char == '\\':
			literal.WriteString(`\` + string(char))
		case char == '\n':
			literal.WriteString(`\n`)
		case !unicode.IsPrint(char):
			fmt.Fprintf(&literal, `\u{%x}`, char)
		default:
			literal.WriteRune(char)
		}
	}
	return "'" + literal.String() + "'"
}

// Strings writes a list of texts as a literal.
func Strings(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = String(text)
	}
	return "[" + strings.Join(literals, ", ") + "]"
}

// Declaration is a function, class or variable at the top of a script, with the comment above it.
type Declaration struct {
	Name   string
	Source string
}

var (
	declaration = regexp.MustCompile(`(?m)^(?://.*\n)*(?:async function|function|class|const|let|var) ([\w$]+).*\n(?:\n*[ })\]].*\n)*`)
	comment     = regexp.MustCompile(`(?m)^ *//.*`)
	// word also takes in what shows it to be a property or a part of a text.
	word = regexp.MustCompile(`(?:\.\.\.|[.'])?[\w$]+`)
)

// Declarations splits a script in which only the first and the last line of each declaration are not indented.
func Declarations(script string) []Declaration {
	var all []Declaration
	for _, match := range declaration.FindAllStringSubmatch(script, -1) {
		all = append(all, Declaration{Name: match[1], Source: match[0]})
	}
	return all
}

// Needed returns the declarations that the code names, or that those name in turn, in their order. It goes by words,
// so it may keep one too many.
func Needed(code string, declarations []Declaration) []Declaration {
	needed := map[string]bool{}
	var visit func(code string)
	visit = func(code string) {
		for _, name := range word.FindAllString(comment.ReplaceAllString(code, ""), -1) {
			name = strings.TrimPrefix(name, "...")
			if at := slices.IndexFunc(declarations, func(d Declaration) bool { return d.Name == name }); at >= 0 && !needed[name] {
				needed[name] = true
				visit(declarations[at].Source)
			}
		}
	}
	visit(code)
	return slices.DeleteFunc(slices.Clone(declarations), func(d Declaration) bool { return !needed[d.Name] })
}

// Indent moves each line that is not empty one level in.
func Indent(code string) string {
	var indented strings.Builder
	for line := range strings.Lines(code) {
		if line != "\n" {
			indented.WriteString("  ")
		}
		indented.WriteString(line)
	}
	return indented.String()
}
