// Package condition compiles and evaluates what a bundle or a rule says should hold. It is the only user of CEL.
package condition

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"referee/models"
)

// Condition is a compiled condition. It is safe for concurrent use.
type Condition struct {
	env *cel.Env
	// tree is the condition as its author wrote it. The program runs checked, a copy in which every number is a double.
	tree    *ast.AST
	checked *ast.AST
	program cel.Program
	reads   []string
	observe models.Observations
}

// Compile checks a condition against the observations that it may read. Its errors are fit for the author.
func Compile(source string, observe models.Observations) (*Condition, error) {
	source = strings.TrimSpace(source)
	if source == "" {
		return nil, invalid("the condition is empty; say what should hold, such as total > 0")
	}
	if length := utf8.RuneCountInString(source); length > maxLength {
		return nil, invalid("the condition has %d characters, and the limit is %d; check one thing at a time", length, maxLength)
	}
	env, err := environment(observe)
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(expandPhrases(source))
	if issues.Err() != nil {
		return nil, syntaxError(source, issues)
	}
	if err := checkGrowth(parsed.NativeRep()); err != nil {
		return nil, err
	}
	tree := ast.Copy(parsed.NativeRep())
	lower(parsed.NativeRep().Expr(), ast.MaxID(tree))
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return nil, checkError(source, issues, slices.Sorted(maps.Keys(observe)))
	}
	if result := checked.OutputType(); !result.IsExactType(cel.BoolType) {
		return nil, invalid("the condition gives %s, not true or false; compare it with what it should be", typeInWords(result.String()))
	}
	if err := checkCost(env, checked); err != nil {
		return nil, err
	}
	program, err := env.Program(checked, cel.CostTracking(costs{}), cel.CostLimit(maxCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, invalid("the condition cannot be used: %s", plainFailure(err))
	}
	return &Condition{
		env: env, tree: tree, checked: checked.NativeRep(), program: program, reads: freeNames(tree.Expr()), observe: maps.Clone(observe),
	}, nil
}

// Holds evaluates the condition on every signal and request of the page. An error says why it has no answer.
func (c *Condition) Holds(page models.PageState) (bool, error) {
	result, _, err := c.program.Eval(c.variables(page))
	if err != nil {
		return false, invalid("the condition could not be evaluated: %s", plainFailure(err))
	}
	holds, ok := result.Value().(bool)
	if !ok {
		return false, errors.New("the condition gave neither true nor false")
	}
	return holds, nil
}

// Reads reports whether the condition uses an observation or a built-in name.
func (c *Condition) Reads(name string) bool { return slices.Contains(c.reads, name) }

// ReadsBodies reports whether the condition may look at the body of a request.
func (c *Condition) ReadsBodies() bool { return c.Reads("requests") && c.mayReadBody(c.checked.Expr()) }

func (c *Condition) mayReadBody(expr ast.Expr) bool {
	return len(ast.MatchDescendants(ast.NavigateExpr(c.checked, expr), func(node ast.NavigableExpr) bool {
		// A value of unknown type can be indexed with the name of a field.
		if call := node.AsCall(); call.FunctionName() == operators.Index {
			return c.checked.GetType(call.Args()[0].ID()).Kind() == types.DynKind
		}
		return node.AsSelect().FieldName() == "body"
	})) > 0
}

// plan makes a program of one part of the tree.
func (c *Condition) plan(part ast.Expr) (cel.Program, error) {
	part = ast.NewExprFactory().CopyExpr(part)
	lower(part, ast.MaxID(c.tree))
	return c.env.PlanProgram(ast.NewAST(part, c.tree.SourceInfo()), cel.CostTracking(costs{}), cel.CostLimit(maxCost))
}

// evaluate returns the value of one part of the tree, or nil if it has none.
func (c *Condition) evaluate(part ast.Expr, vars map[string]any) ref.Val {
	program, err := c.plan(part)
	if err != nil {
		return nil
	}
	value, _, err := program.Eval(vars)
	if err != nil {
		return nil
	}
	return value
}

const quotedPattern = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var phrase = regexp.MustCompile(quotedPattern + `|(?i:\b(\w+)\s+(?:are|is)\s+(non[-_ ]?decreasing|non[-_ ]?increasing|unique)\b)`)

// expandPhrases turns "prices are non-decreasing" into the call that it stands for, outside quotes.
func expandPhrases(source string) string {
	return phrase.ReplaceAllStringFunc(source, func(match string) string {
		parts := phrase.FindStringSubmatch(match)
		if parts[1] == "" {
			return match
		}
		function := strings.ToLower(parts[2])
		if rest, negated := strings.CutPrefix(function, "non"); negated {
			function = "non_" + strings.TrimLeft(rest, "-_ ")
		}
		return fmt.Sprintf("%s(%s)", function, parts[1])
	})
}

// freeNames lists the names that an expression reads, in order, without the variables of its own loops.
func freeNames(expr ast.Expr) []string {
	var names []string
	var visit func(node ast.NavigableExpr, bound []string)
	visit = func(node ast.NavigableExpr, bound []string) {
		if name := node.AsIdent(); name != "" && !slices.Contains(bound, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
		for _, child := range node.Children() {
			inner := bound
			if loop := node.AsComprehension(); node.Kind() == ast.ComprehensionKind && child.ID() != loop.IterRange().ID() {
				inner = slices.Concat(bound, []string{loop.IterVar(), loop.AccuVar()})
			}
			visit(child, inner)
		}
	}
	visit(ast.NavigateAST(ast.NewAST(expr, nil)), nil)
	return names
}

func invalid(format string, args ...any) error {
	return models.Errorf(models.ErrInvalid, format, args...)
}
