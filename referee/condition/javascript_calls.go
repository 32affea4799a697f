package condition

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// form is how a call is written, as a pattern for fill.
type form struct {
	pattern  string
	binds    int
	mayThrow bool
}

// callForms has the calls whose form does not depend on types, by name and number of arguments, the target included.
var callForms = map[string]form{
	operators.LogicalNot + "/1":  {"!%o", bindsUnary, false},
	operators.Negate + "/1":      {"-%o", bindsUnary, false},
	operators.Subtract + "/2":    {"%l - %r", bindsSum, false},
	operators.Multiply + "/2":    {"%l * %r", bindsProduct, false},
	operators.Conditional + "/3": {"%r ? %r : %a", bindsConditional, false},
	operators.Index + "/2":       {"itemAt(%a, %a)", bindsOperand, true},
	fnDivide + "/2":              {"divide(%a, %a)", bindsOperand, true},
	fnRemainder + "/2":           {"remainder(%a, %a)", bindsOperand, true},
	fnNonDecreasing + "/1":       {"nonDecreasing(%a)", bindsOperand, false},
	fnNonIncreasing + "/1":       {"nonIncreasing(%a)", bindsOperand, false},
	fnUnique + "/1":              {"unique(%a)", bindsOperand, false},
	fnSum + "/1":                 {"sum(%a)", bindsOperand, false},
	fnNear + "/3":                {"near(%a, %a, %a)", bindsOperand, false},
	fnSubset + "/2":              {"subset(%a, %a)", bindsOperand, false},
	fnOutliers + "/1":            {"outliers(%a)", bindsOperand, false},
	"contains/2":                 {"%o.includes(%a)", bindsOperand, false},
	"startsWith/2":               {"%o.startsWith(%a)", bindsOperand, false},
	"endsWith/2":                 {"%o.endsWith(%a)", bindsOperand, false},
	"lowerAscii/1":               {"lowerAscii(%a)", bindsOperand, false},
	"upperAscii/1":               {"upperAscii(%a)", bindsOperand, false},
	"trim/1":                     {"trim(%a)", bindsOperand, false},
	"split/2":                    {"split(%a, %a)", bindsOperand, false},
	"replace/3":                  {"replace(%a, %a, %a)", bindsOperand, false},
	"join/1":                     {"%o.join('')", bindsOperand, false},
	"join/2":                     {"%o.join(%a)", bindsOperand, false},
	"indexOf/2":                  {"indexOf(%a, %a)", bindsOperand, false},
	"charAt/2":                   {"charAt(%a, %a)", bindsOperand, true},
	"substring/2":                {"substring(%a, %a)", bindsOperand, true},
	"substring/3":                {"substring(%a, %a, %a)", bindsOperand, true},
}

var logicalForms = map[string]struct {
	operator, method, tolerant string
	binds                      int
}{
	operators.LogicalAnd: {"&&", "every", "allOf", bindsAnd},
	operators.LogicalOr:  {"||", "some", "anyOf", bindsOr},
}

func (t *translator) call(call ast.CallExpr) code {
	name, args := call.FunctionName(), slices.Clone(call.Args())
	if call.IsMemberFunction() {
		args = slices.Insert(args, 0, call.Target())
	}
	// CEL fails on a mix of types where JavaScript would convert.
	if slices.ContainsFunc(args, func(arg ast.Expr) bool { return t.kind(arg) == types.DynKind }) {
		return t.refuse("a value whose type is not known beforehand")
	}
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		left, right, form := t.expr(args[0]), t.expr(args[1]), logicalForms[name]
		if left.mayThrow {
			return code{fmt.Sprintf("%s([() => %s, () => %s])", form.tolerant, left.text, right.text), bindsOperand, true}
		}
		return code{left.within(form.binds) + " " + form.operator + " " + right.within(form.binds), form.binds, right.mayThrow}
	case "matches":
		return t.matches(args[0], args[1])
	}
	form, known := callForms[fmt.Sprintf("%s/%d", name, len(args))]
	if !known && len(args) > 0 {
		form, known = t.formByType(name, args)
	}
	switch {
	case !known:
		return t.refuse("this use of " + strings.Trim(name, "_@") + "()")
	case form.pattern == "":
		return t.expr(args[0])
	}
	filled := t.fill(form.pattern, form.binds, args...)
	filled.mayThrow = filled.mayThrow || form.mayThrow
	return filled
}

// formByType has the calls that are written differently for texts, numbers and lists. An empty pattern changes nothing.
func (t *translator) formByType(name string, args []ast.Expr) (_ form, known bool) {
	kind := t.kind(args[0])
	isText, isNumber := kind == types.StringKind, kind == types.DoubleKind
	isPlain := isText || isNumber || kind == types.BoolKind
	operand := func(pattern string) (form, bool) { return form{pattern: pattern, binds: bindsOperand}, true }
	switch {
	case isComparison(name):
		return comparisonForm(strings.Trim(name, "_"), isText, isPlain), true
	case name == operators.Add && kind == types.ListKind:
		return operand("%o.concat(%a)")
	case name == operators.Add:
		return form{pattern: "%l + %r", binds: bindsSum}, true
	case name == operators.In && isPlain:
		// The list comes first in JavaScript.
		args[0], args[1] = args[1], args[0]
		return operand("%o.includes(%a)")
	case name == operators.In && kind == types.StructKind:
		return operand("isAmong(%a, %a)")
	case name == "size" && isText:
		return operand("[...%o].length")
	case name == "size":
		return operand("%o.length")
	case name == fnRound && isNumber && !isRound(args[0]):
		return operand("round(%a)")
	case name == "double" && isText:
		return form{"textToNumber(%a)", bindsOperand, true}, true
	case name == "int" && isText:
		return form{"textToWhole(%a)", bindsOperand, true}, true
	case name == "int" && isNumber:
		return operand("Math.trunc(%a)")
	case name == "string" && isNumber:
		return operand("numberToText(%a)")
	default:
		return form{}, name == fnRound || name == fnPosition || name == "double" || name == "string" && isText
	}
}

func comparisonForm(operator string, isText, isPlain bool) form {
	isOrder := operator != "==" && operator != "!="
	switch {
	case isOrder && isText:
		return form{pattern: "compareTexts(%a, %a) " + operator + " 0", binds: bindsComparison}
	case isOrder:
		return form{pattern: "%r " + operator + " %r", binds: bindsComparison}
	case isPlain:
		return form{pattern: "%r " + operator + "= %r", binds: bindsComparison}
	case operator == "==":
		return form{pattern: "equal(%a, %a)", binds: bindsOperand}
	default:
		return form{pattern: "!equal(%a, %a)", binds: bindsUnary}
	}
}

// isRound reports whether the expression is a number as written that rounding would not change.
func isRound(expr ast.Expr) bool {
	literal, ok := expr.AsLiteral().(types.Double)
	return ok && round(float64(literal)) == float64(literal)
}
