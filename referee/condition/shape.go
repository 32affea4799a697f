package condition

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// Shape is the same for conditions that ask the same of observations with other names, in the usual spellings.
// Names lists those observations in the order in which the shape has them.
func (c *Condition) Shape() (shape string, names []string) {
	s := &shaper{Condition: c}
	return s.of(c.tree.Expr()), s.names
}

type shaper struct {
	*Condition
	names []string
}

func (s *shaper) of(expr ast.Expr) string {
	switch expr.Kind() {
	case ast.IdentKind:
		return s.variable(expr.AsIdent())
	case ast.LiteralKind:
		return fmt.Sprint(expr.AsLiteral().Value())
	case ast.SelectKind:
		return s.of(expr.AsSelect().Operand()) + "." + expr.AsSelect().FieldName()
	case ast.ListKind:
		return s.call("list", expr.AsList().Elements()...)
	case ast.ComprehensionKind:
		return s.call("loop", expr.AsComprehension().IterRange(), expr.AsComprehension().LoopStep())
	case ast.CallKind:
		return s.ofCall(expr.AsCall())
	default:
		return "?"
	}
}

func (s *shaper) variable(name string) string {
	if _, observed := s.observe[name]; !observed {
		if s.Reads(name) {
			return name
		}
		return "item"
	}
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	return fmt.Sprint("$", slices.Index(s.names, name))
}

func (s *shaper) ofCall(call ast.CallExpr) string {
	name, args := call.FunctionName(), call.Args()
	if call.IsMemberFunction() {
		args = append([]ast.Expr{call.Target()}, args...)
	}
	switch {
	case name == operators.GreaterEquals:
		return s.call(operators.LessEquals, args[1], args[0])
	case name == operators.Greater:
		return s.call(operators.Less, args[1], args[0])
	case name == operators.Equals && args[1].Kind() == ast.ListKind && args[1].AsList().Size() == 0:
		return "same(" + s.call("size", args[0]) + ", 0)"
	case name != operators.Equals && name != fnNear:
		return s.call(name, args...)
	case args[0].Kind() != ast.CallKind && args[1].Kind() == ast.CallKind:
		return s.call("same", args[1], args[0])
	default:
		return s.call("same", args[0], args[1])
	}
}

func (s *shaper) call(name string, args ...ast.Expr) string {
	shapes := make([]string, len(args))
	for i, arg := range args {
		shapes[i] = s.of(arg)
	}
	return name + "(" + strings.Join(shapes, ", ") + ")"
}
