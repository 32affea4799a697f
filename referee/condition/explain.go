package condition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/parser"

	"referee/models"
)

// Explain says in a few words why the condition is false on the page. Offending has, for each list that is to blame,
// the indexes (from 0) of the items at fault. Both are empty if the condition holds or has no answer.
func (c *Condition) Explain(page models.PageState) (seen string, offending map[string][]int) {
	if holds, err := c.Holds(page); holds || err != nil {
		return "", nil
	}
	e := &explainer{Condition: c, vars: c.variables(page)}
	return e.explain(c.tree.Expr(), true), e.offending
}

type explainer struct {
	*Condition
	vars      map[string]any
	offending map[string][]int
}

// explain describes an expression that did not give the wanted answer.
func (e *explainer) explain(expr ast.Expr, wanted bool) string {
	name, args := expr.AsCall().FunctionName(), expr.AsCall().Args()
	var seen string
	switch {
	case name == operators.LogicalNot:
		seen = e.explain(args[0], !wanted)
	case name == operators.LogicalAnd, name == operators.LogicalOr:
		seen = e.operands(args, wanted)
	case name == operators.Conditional && e.value(args[0]) == types.True:
		seen = e.explain(args[1], wanted)
	case name == operators.Conditional:
		seen = e.explain(args[2], wanted)
	case isComparison(name):
		seen = e.comparison(name, args[0], args[1], wanted)
	case name == fnNear:
		seen = e.contrast(args[0], args[1])
	case wanted && slices.Contains([]string{fnNonDecreasing, fnNonIncreasing, fnUnique, fnSubset}, name):
		seen = e.failedTest(name, args)
	case wanted && e.macro(expr) == operators.All, !wanted && e.macro(expr) == operators.Exists:
		loop := expr.AsComprehension()
		seen = e.itemsAt(loop.IterRange(), e.where(loop, loop.LoopStep().AsCall().Args()[1], !wanted))
	case expr.Kind() == ast.IdentKind:
		seen = expr.AsIdent() + " " + truthInWords(e.observe[expr.AsIdent()].As, !wanted)
	}
	if seen == "" {
		return e.valuesRead(expr)
	}
	return seen
}

func (e *explainer) operands(operands []ast.Expr, wanted bool) string {
	var reasons []string
	for _, operand := range operands {
		if e.value(operand) != types.Bool(!wanted) {
			continue
		}
		if reason := e.explain(operand, wanted); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return strings.Join(reasons, ", and ")
}

func (e *explainer) comparison(operator string, left, right ast.Expr, wanted bool) string {
	if isConstant(left) {
		return e.contrast(left, right)
	}
	// A list that should be empty is best explained by what is in it.
	list, bound := sizeOperand(left), e.value(right)
	switch {
	case list != nil && isConstant(right) && wantsZero(operator, number(bound), wanted):
		return e.contents(list)
	case right.Kind() == ast.ListKind && right.AsList().Size() == 0 && wanted == (operator == operators.Equals):
		return e.contents(left)
	default:
		return e.contrast(left, right)
	}
}

// wantsZero reports whether zero is the only size that gives the wanted answer when compared with the bound.
func wantsZero(operator string, bound float64, wanted bool) bool {
	switch operator {
	case operators.Equals, operators.LessEquals:
		return wanted && bound == 0
	case operators.NotEquals, operators.Greater:
		return !wanted && bound == 0
	default:
		return bound == 1 && wanted == (operator == operators.Less)
	}
}

func (e *explainer) contents(list ast.Expr) string {
	if call := list.AsCall(); call.FunctionName() == fnOutliers {
		values := numbers(e.value(call.Args()[0]))
		if found := outliers(values); len(found) > 0 {
			return fmt.Sprintf("%s, while the median is %s", e.itemsAt(call.Args()[0], found), brief(types.Double(median(values))))
		}
	}
	if loop := list.AsComprehension(); e.macro(list) == operators.Filter {
		return e.itemsAt(loop.IterRange(), e.where(loop, loop.LoopStep().AsCall().Args()[0], true))
	}
	var all []int
	for i := range items(e.value(list)) {
		all = append(all, i)
	}
	return e.itemsAt(list, all)
}

func (e *explainer) failedTest(test string, args []ast.Expr) string {
	lists := make([]ref.Val, len(args))
	for i, arg := range args {
		lists[i] = e.value(arg)
	}
	list, found := items(lists[0]), offenders(test, lists)
	if len(found) == 0 {
		return ""
	}
	first := found[0]
	switch test {
	case fnSubset:
		e.blame(args[0], found)
		return fmt.Sprintf("%s is not in %s%s", brief(list[first]), e.source(args[1]), andMore(len(found)-1))
	case fnUnique:
		times := map[string]int{}
		for _, item := range list {
			times[spell(item)]++
		}
		var repeated []int
		for i, item := range list {
			if times[spell(item)] > 1 {
				repeated = append(repeated, i)
			}
		}
		e.blame(args[0], repeated)
		others := len(repeated) - len(found) - 1
		return fmt.Sprintf("%s is listed %d times%s", brief(list[first]), times[spell(list[first])], andMore(others))
	default:
		e.blame(args[0], found)
		return fmt.Sprintf("item %d is %s after %s%s", first+1, brief(list[first]), brief(list[first-1]), andMore(len(found)-1))
	}
}

// where returns the indexes of the items for which a loop's predicate gives the answer.
func (e *explainer) where(loop ast.ComprehensionExpr, predicate ast.Expr, answer bool) []int {
	program, err := e.plan(predicate)
	if err != nil {
		return nil
	}
	vars := maps.Clone(e.vars)
	var found []int
	var spent uint64
	for i, item := range items(e.value(loop.IterRange())) {
		vars[loop.IterVar()] = item
		result, details, err := program.Eval(vars)
		if err == nil && result == types.Bool(answer) {
			found = append(found, i)
		}
		// The condition itself stopped at the first such item, so its cost says nothing of the rest.
		if cost := details.ActualCost(); cost != nil {
			spent += *cost
		}
		if spent > maxCost {
			return nil
		}
	}
	return found
}

// itemsAt blames some items of a list, and names the first.
func (e *explainer) itemsAt(list ast.Expr, indexes []int) string {
	if len(indexes) == 0 {
		return ""
	}
	e.blame(list, indexes)
	item := items(e.value(list))[indexes[0]]
	first, more := brief(item), andMore(len(indexes)-1)
	if made, ok := item.Value().(request); ok && made.Body != "" {
		first += " with the body " + brief(types.String(made.Body))
	}
	if text, isText := item.Value().(string); isText && e.builtIn(list.AsIdent()).inWords {
		return text + more
	}
	if lead := e.builtIn(list.AsIdent()).leadIn; lead != "" {
		return lead + " " + first + more
	}
	return fmt.Sprintf("item %d of %s is %s%s", indexes[0]+1, e.source(list), first, more)
}

func (e *explainer) blame(list ast.Expr, indexes []int) {
	name := list.AsIdent()
	if name == "" {
		return
	}
	if e.offending == nil {
		e.offending = map[string][]int{}
	}
	e.offending[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.offending[name], indexes))))
}

// contrast gives the values on both sides of a comparison, without those that the condition itself spells out.
func (e *explainer) contrast(sides ...ast.Expr) string {
	var parts []string
	for _, side := range sides {
		if !isConstant(side) {
			parts = append(parts, e.describe(side))
		}
	}
	return strings.Join(parts, ", but ")
}

func (e *explainer) describe(expr ast.Expr) string {
	if call := expr.AsCall(); call.FunctionName() == fnSum && call.Args()[0].Kind() == ast.IdentKind {
		return fmt.Sprintf("the %s add up to %s", call.Args()[0].AsIdent(), brief(e.value(expr)))
	}
	if list := sizeOperand(expr); list != nil && e.absence(list.AsIdent()) != "" {
		return e.absence(list.AsIdent())
	}
	return cmp.Or(e.absence(expr.AsIdent()), e.source(expr)+" is "+brief(e.value(expr)))
}

// absence says that a built-in list is empty, if it is and there are words for that.
func (e *explainer) absence(name string) string {
	none := e.builtIn(name).none
	if none == "" || len(items(e.env.CELTypeAdapter().NativeToValue(e.vars[name]))) > 0 {
		return ""
	}
	return none
}

func (e *explainer) valuesRead(expr ast.Expr) string {
	var parts []string
	for _, name := range freeNames(expr) {
		if value, ok := e.vars[name]; ok {
			parts = append(parts, cmp.Or(e.absence(name), name+" is "+brief(e.env.CELTypeAdapter().NativeToValue(value))))
		}
	}
	if len(parts) == 0 {
		return "the condition is false on every page"
	}
	return strings.Join(parts, ", and ")
}

func (e *explainer) value(expr ast.Expr) ref.Val { return e.evaluate(expr, e.vars) }

func (e *explainer) source(expr ast.Expr) string {
	text, err := parser.Unparse(expr, e.tree.SourceInfo(), parser.WrapOnColumn(maxLength))
	if err != nil {
		return "the value"
	}
	return text
}

// macro returns the name of the loop that an expression was written as, such as all, or "".
func (e *explainer) macro(expr ast.Expr) string {
	if call, ok := e.tree.SourceInfo().GetMacroCall(expr.ID()); ok {
		return call.AsCall().FunctionName()
	}
	return ""
}

func isConstant(expr ast.Expr) bool { return len(freeNames(expr)) == 0 }

// sizeOperand returns the x of size(x) or x.size(), or nil.
func sizeOperand(expr ast.Expr) ast.Expr {
	switch call := expr.AsCall(); {
	case call.FunctionName() != "size":
		return nil
	case call.IsMemberFunction():
		return call.Target()
	default:
		return call.Args()[0]
	}
}
