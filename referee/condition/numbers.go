package condition

import (
	"math"
	"slices"
	"strconv"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// The functions that lower adds. No author can spell their names.
const (
	fnPosition  = "@position"
	fnRound     = "@round"
	fnDivide    = "@divide"
	fnRemainder = "@remainder"
)

// lower rewrites a tree in place so that there is one type of number, as on a page. CEL alone keeps integers apart:
// it refuses price * 2, and makes 1 / 2 zero. New nodes get the ids after lastID.
func lower(root ast.Expr, lastID int64) {
	factory := ast.NewExprFactory()
	wrap := func(function string, expr ast.Expr) {
		lastID += 2
		inner := factory.NewUnspecifiedExpr(lastID - 1)
		inner.SetKindCase(expr)
		expr.SetKindCase(factory.NewCall(lastID, function, inner))
	}
	ast.PostOrderVisit(root, ast.NewExprVisitor(func(expr ast.Expr) {
		switch literal := expr.AsLiteral().(type) {
		case types.Int:
			expr.SetKindCase(factory.NewLiteral(expr.ID(), types.Double(literal)))
		case types.Uint:
			expr.SetKindCase(factory.NewLiteral(expr.ID(), types.Double(literal)))
		}
		call := expr.AsCall()
		name, args := call.FunctionName(), call.Args()
		switch name {
		case operators.Index:
			wrap(fnPosition, args[1])
		case "charAt", "substring", "indexOf", "lastIndexOf", "split", "replace":
			for _, arg := range args {
				wrap(fnPosition, arg)
			}
		case operators.Divide:
			expr.SetKindCase(factory.NewCall(expr.ID(), fnDivide, args...))
		case operators.Modulo:
			expr.SetKindCase(factory.NewCall(expr.ID(), fnRemainder, args...))
		}
		if isComparison(name) && slices.ContainsFunc(args, isArithmetic) {
			wrap(fnRound, args[0])
			wrap(fnRound, args[1])
		}
		if slices.Contains([]string{"size", "int", "uint", "indexOf", "lastIndexOf"}, name) {
			wrap("double", expr)
		}
	}))
}

func isComparison(function string) bool {
	return slices.Contains([]string{
		operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
	}, function)
}

func isArithmetic(expr ast.Expr) bool {
	return slices.Contains([]string{operators.Add, operators.Subtract, operators.Multiply, fnDivide, fnRemainder}, expr.AsCall().FunctionName())
}

func numberFunctions() []cel.EnvOption {
	same := cel.TypeParamType("T")
	division := func(name string, divide func(a, b float64) float64) cel.EnvOption {
		return cel.Function(name, cel.Overload(name, []*cel.Type{cel.DoubleType, cel.DoubleType}, cel.DoubleType,
			cel.BinaryBinding(func(a, b ref.Val) ref.Val {
				if number(b) == 0 {
					return types.NewErr("it divides by zero")
				}
				return types.Double(divide(number(a), number(b)))
			})))
	}
	return []cel.EnvOption{
		division(fnDivide, func(a, b float64) float64 { return a / b }),
		division(fnRemainder, math.Mod),
		cel.Function(fnPosition,
			cel.Overload("position_number", []*cel.Type{cel.DoubleType}, cel.IntType, cel.UnaryBinding(position)),
			cel.Overload("position_text", []*cel.Type{cel.StringType}, cel.StringType,
				cel.UnaryBinding(func(text ref.Val) ref.Val { return text }))),
		cel.Function(fnRound, cel.Overload(fnRound, []*cel.Type{same}, same, cel.UnaryBinding(func(value ref.Val) ref.Val {
			if exact, ok := value.(types.Double); ok {
				return types.Double(round(float64(exact)))
			}
			return value
		}))),
	}
}

func position(value ref.Val) ref.Val {
	if at := number(value); at != math.Trunc(at) {
		return types.NewErr("%v is no position, as it is not a whole number", at)
	}
	return value.ConvertToType(types.IntType)
}

// round drops the noise of binary fractions, which would make 19.99 * 3 == 59.97 false, and so a finding.
// It keeps nine decimal places, or as many as fit in fifteen digits.
func round(exact float64) float64 {
	whole := len(strconv.FormatFloat(math.Abs(exact), 'f', 0, 64))
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(exact, 'f', max(0, min(9, 15-whole)), 64), 64)
	if err != nil {
		return exact
	}
	return rounded
}
