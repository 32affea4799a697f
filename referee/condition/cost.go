package condition

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/types/ref"
)

const (
	maxLength = 2000
	maxDepth  = 32
	// maxCost is in CEL's units, about one for each operation. It bounds both the estimate and the real evaluation.
	maxCost = 1_000_000
	// typicalSize is the length that the estimate assumes of every list and text. A loop in a loop fits; a third does not.
	typicalSize = 60
	// maxGrowth is how many copies of one value a condition may build.
	maxGrowth = 4096
)

// checkGrowth comes before the types are checked. A list or a map that holds a loop's variable twice doubles it, and a
// chain of those makes a type, or a value, that takes CEL minutes to go through and costs it nothing by its own count.
func checkGrowth(tree *ast.AST) error {
	root, variables := ast.NavigateAST(tree), map[string]bool{}
	for _, loop := range ast.MatchDescendants(root, ast.KindMatcher(ast.ComprehensionKind)) {
		variables[loop.AsComprehension().IterVar()] = true
	}
	isBuilt := func(node ast.NavigableExpr) bool { return node.Kind() == ast.ListKind || node.Kind() == ast.MapKind }
	growth := 1
	for _, built := range ast.MatchDescendants(root, isBuilt) {
		copies := ast.MatchDescendants(built, func(node ast.NavigableExpr) bool { return variables[node.AsIdent()] })
		if growth *= max(len(copies), 1); growth > maxGrowth {
			return invalid("the condition would cost too much: its lists and maps could copy one value more than %d times; check one thing at a time", maxGrowth)
		}
	}
	return nil
}

// checkCost refuses a condition that would pass the cost limit on an ordinary page.
func checkCost(env *cel.Env, checked *cel.Ast) error {
	estimate, err := env.EstimateCost(checked, costs{})
	if err != nil || estimate.Max > maxCost {
		return invalid("the condition would cost too much to evaluate; nest at most two loops, or use unique, subset or sum")
	}
	// CEL charges for a call only once it has returned, too late for one that multiplies a page's text by itself.
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		call := node.AsCall()
		name, args := call.FunctionName(), call.Args()
		if name == "replace" && !isShortLiteral(args[1]) || name == "join" && len(args) == 1 && !isShortLiteral(args[0]) {
			return invalid("%s would cost too much; what it inserts must be written in quotes, in at most %d bytes", name, typicalSize)
		}
	}
	return nil
}

func isShortLiteral(expr ast.Expr) bool {
	if call := expr.AsCall(); call.FunctionName() == fnPosition {
		expr = call.Args()[0]
	}
	text, ok := literalText(expr)
	return ok && len(text) <= typicalSize
}

func literalText(expr ast.Expr) (string, bool) {
	if expr.Kind() != ast.LiteralKind {
		return "", false
	}
	text, ok := expr.AsLiteral().Value().(string)
	return text, ok
}

// costs tells CEL what it cannot know: the sizes of a page, and the price of the functions added here.
type costs struct{}

func (costs) EstimateSize(cost.AstNode) *cost.SizeEstimate {
	return new(cost.RangedSizeEstimate(0, typicalSize))
}

func (costs) EstimateCallCost(function, _ string, _ *cost.AstNode, args []cost.AstNode) *cost.CallEstimate {
	switch function {
	case fnPosition, fnRound:
		return cost.NewCallEstimate(cost.FixedCostEstimate(1), args[0].ComputedSize())
	case fnNonDecreasing, fnNonIncreasing, fnUnique, fnSubset, fnSum, fnOutliers:
		return cost.NewCallEstimate(cost.FixedCostEstimate(typicalSize), nil)
	default:
		return nil
	}
}

// CallCost charges Referee's own functions for the items that they read. CEL would charge one for the whole call.
func (costs) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	switch function {
	case fnNonDecreasing, fnNonIncreasing, fnUnique, fnSubset, fnSum, fnOutliers:
		var read uint64
		for _, list := range args {
			read += cost.ActualSize(list)
		}
		return &read
	default:
		return nil
	}
}
