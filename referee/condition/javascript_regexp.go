package condition

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
)

// matches writes a pattern anew from its syntax tree, since RE2 and JavaScript read the same text differently.
func (t *translator) matches(text, pattern ast.Expr) code {
	source, isLiteral := pattern.AsLiteral().(types.String)
	parsed, err := syntax.Parse(string(source), syntax.Perl)
	if !isLiteral || err != nil {
		return t.refuse("matches() with a pattern that is not written out")
	}
	subject := t.expr(text)
	return code{"/" + regexpSource(parsed) + "/u.test(" + subject.text + ")", bindsOperand, subject.mayThrow}
}

var fixedRegexps = map[syntax.Op]string{
	syntax.OpNoMatch: `[]`, syntax.OpEmptyMatch: `(?:)`, syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `[^]`,
	syntax.OpBeginLine: `(?<![^\n])`, syntax.OpEndLine: `(?![^\n])`, syntax.OpBeginText: `^`, syntax.OpEndText: `$`,
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
}

// regexpSource leaves out what only bears on where a match lies: captures and laziness.
func regexpSource(re *syntax.Regexp) string {
	var parts []string
	for _, sub := range re.Sub {
		parts = append(parts, regexpSource(sub))
	}
	repeated := func(times string) string {
		if slices.Contains([]syntax.Op{syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpAlternate}, re.Sub[0].Op) {
			return parts[0] + times
		}
		return "(?:" + parts[0] + ")" + times
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, char := range re.Rune {
			parts = append(parts, regexpLetter(char, re.Flags&syntax.FoldCase != 0))
		}
	case syntax.OpCharClass:
		for span := range slices.Chunk(re.Rune, 2) {
			parts = append(parts, strings.Join(slices.Compact([]string{regexpChar(span[0]), regexpChar(span[1])}), "-"))
		}
		return "[" + strings.Join(parts, "") + "]"
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpStar:
		return repeated("*")
	case syntax.OpPlus:
		return repeated("+")
	case syntax.OpQuest:
		return repeated("?")
	case syntax.OpRepeat:
		return repeated(strings.Replace(fmt.Sprintf("{%d,%d}", re.Min, re.Max), "-1", "", 1))
	}
	return fixedRegexps[re.Op] + strings.Join(parts, "")
}

func regexpLetter(char rune, anyCase bool) string {
	if !anyCase || unicode.SimpleFold(char) == char {
		return regexpChar(char)
	}
	cases := regexpChar(char)
	for other := unicode.SimpleFold(char); other != char; other = unicode.SimpleFold(other) {
		cases += regexpChar(other)
	}
	return "[" + cases + "]"
}

func regexpChar(char rune) string {
	switch {
	case strings.ContainsRune(`\^$.*+?()[]{}|/`, char):
		return `\` + string(char)
	case char == '-' || !unicode.IsPrint(char):
		return fmt.Sprintf(`\u{%x}`, char)
	default:
		return string(char)
	}
}
