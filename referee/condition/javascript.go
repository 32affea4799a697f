package condition

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"referee/referee/js"
)

//go:embed javascript.js
var javaScriptHelpers string

// JavaScriptHelpers declares the functions that a translated condition may call.
func JavaScriptHelpers() []js.Declaration { return js.Declarations(javaScriptHelpers) }

// JavaScript translates the condition into an expression that reads its names from an object called seen. It has the
// answer that Holds has, and throws where Holds fails. An error names what has no translation.
func (c *Condition) JavaScript() (string, error) {
	t := &translator{tree: c.checked}
	translated := t.expr(c.checked.Expr())
	if t.refused != "" {
		return "", invalid("%s has no translation into JavaScript; write the condition without it", t.refused)
	}
	return translated.text, nil
}

// How tightly JavaScript binds each kind of expression.
const (
	bindsConditional = iota
	bindsOr
	bindsAnd
	bindsComparison
	bindsSum
	bindsProduct
	bindsUnary
	bindsOperand
)

// code is a translated expression.
type code struct {
	text  string
	binds int
	// mayThrow matters to && and ||, which in CEL overlook a failure on either side if the other one decides.
	mayThrow bool
}

func (c code) within(binds int) string {
	if c.binds < binds {
		return "(" + c.text + ")"
	}
	return c.text
}

// translator works on the tree that the program runs, so the rounding and the one type of number come with it.
type translator struct {
	tree *ast.AST
	// loops has the variables of the loops around the part at hand.
	loops   []string
	refused string
}

func (t *translator) refuse(what string) code {
	if t.refused == "" {
		t.refused = what
	}
	return code{}
}

func (t *translator) kind(expr ast.Expr) types.Kind { return t.tree.GetType(expr.ID()).Kind() }

func (t *translator) expr(expr ast.Expr) code {
	switch expr.Kind() {
	case ast.LiteralKind:
		return t.literal(expr)
	case ast.IdentKind:
		name := expr.AsIdent()
		if slices.Contains(t.loops, name) {
			return code{text: loopVariable(name), binds: bindsOperand}
		}
		if t.kind(expr) == types.TypeKind {
			return t.refuse("the type " + name)
		}
		return code{text: "seen." + name, binds: bindsOperand}
	case ast.SelectKind:
		field := expr.AsSelect()
		if field.IsTestOnly() {
			return t.refuse("has()")
		}
		if t.kind(field.Operand()) != types.StructKind {
			return t.refuse("the field " + field.FieldName() + " of a value whose type is not known beforehand")
		}
		return t.fill("%o."+field.FieldName(), bindsOperand, field.Operand())
	case ast.ListKind:
		items := expr.AsList().Elements()
		return t.fill("["+placeholders(len(items))+"]", bindsOperand, items...)
	case ast.CallKind:
		return t.call(expr.AsCall())
	case ast.ComprehensionKind:
		return t.loop(expr.AsComprehension())
	default:
		return t.refuse("a value in braces")
	}
}

func (t *translator) literal(expr ast.Expr) code {
	switch value := expr.AsLiteral().(type) {
	case types.Bool:
		return code{text: strconv.FormatBool(bool(value)), binds: bindsOperand}
	case types.Double:
		return code{text: strconv.FormatFloat(float64(value), 'f', -1, 64), binds: bindsUnary}
	case types.String:
		return code{text: js.String(string(value)), binds: bindsOperand}
	default:
		return t.refuse("a value of the type " + value.Type().TypeName())
	}
}

func placeholders(count int) string { return strings.Join(slices.Repeat([]string{"%a"}, count), ", ") }

// fill puts the parts in a pattern: %a takes any expression, %o an operand, and %l and %r the sides of an operator.
func (t *translator) fill(pattern string, binds int, parts ...ast.Expr) code {
	pieces := strings.Split(pattern, "%")
	filled := code{text: pieces[0], binds: binds}
	for i, piece := range pieces[1:] {
		part := t.expr(parts[i])
		needs := map[byte]int{'a': bindsConditional, 'o': bindsOperand, 'l': binds, 'r': binds + 1}[piece[0]]
		filled.text += part.within(needs) + piece[1:]
		filled.mayThrow = filled.mayThrow || part.mayThrow
	}
	return filled
}

// loop knows CEL's macros by what they expand to.
func (t *translator) loop(loop ast.ComprehensionExpr) code {
	if t.kind(loop.IterRange()) != types.ListKind {
		return t.refuse("a loop over what is not a list")
	}
	list, step := t.expr(loop.IterRange()), loop.LoopStep().AsCall()
	t.loops = append(t.loops, loop.IterVar())
	defer func() { t.loops = t.loops[:len(t.loops)-1] }()
	each := func(list code, method string, body code) code {
		text := fmt.Sprintf("%s.%s(%s => %s)", list.within(bindsOperand), method, loopVariable(loop.IterVar()), body.text)
		return code{text, bindsOperand, list.mayThrow || body.mayThrow}
	}
	if name := step.FunctionName(); name == operators.LogicalAnd || name == operators.LogicalOr {
		test, form := t.expr(step.Args()[1]), logicalForms[name]
		if test.mayThrow {
			return code{fmt.Sprintf("%s(%s, %s => %s)", form.tolerant, list.text, loopVariable(loop.IterVar()), test.text), bindsOperand, true}
		}
		return each(list, form.method, test)
	}
	if step.FunctionName() == operators.Conditional {
		list, step = each(list, "filter", t.expr(step.Args()[0])), step.Args()[1].AsCall()
	}
	added := step.Args()[1]
	if added.Kind() != ast.ListKind {
		return code{list.text + ".length === 1", bindsComparison, list.mayThrow}
	}
	if item := added.AsList().Elements()[0]; item.AsIdent() != loop.IterVar() {
		return each(list, "map", t.expr(item))
	}
	return list
}

const takenInJavaScript = `seen Math Buffer await case catch class debugger default delete do enum export extends finally implements
	instanceof interface new private protected public static super switch this throw try typeof with yield arguments eval`

// loopVariable keeps a name from hiding one that the translation needs. No name in CEL has a dollar sign.
func loopVariable(name string) string {
	isHelper := slices.ContainsFunc(JavaScriptHelpers(), func(helper js.Declaration) bool { return helper.Name == name })
	if isHelper || slices.Contains(strings.Fields(takenInJavaScript+" "+reservedWords), name) {
		return name + "$"
	}
	return name
}
