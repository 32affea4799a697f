package syntax

import (
	"errors"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// moduleLine is an import as esbuild prints it. goja reads scripts, and no modules.
var moduleLine = regexp.MustCompile(`(?m)^(import [^;]*|export \{\});$`)

// parseTypeScript has esbuild take the types away, and finds the lines again by its source map.
func parseTypeScript(code string) ([]Statement, error) {
	plain := api.Transform(code, api.TransformOptions{Loader: api.LoaderTS, Sourcemap: api.SourceMapExternal, LogLevel: api.LogLevelSilent})
	if len(plain.Errors) > 0 {
		fault := &Error{Line: 1, Message: plain.Errors[0].Text}
		if at := plain.Errors[0].Location; at != nil {
			fault.Line = at.Line
		}
		return nil, fault
	}
	if len(plain.Code) == 0 {
		return nil, nil
	}
	places, err := sourcemap.Parse("", plain.Map)
	if err != nil {
		return nil, &Error{1, "it holds nothing that can be done"}
	}
	script := moduleLine.ReplaceAllStringFunc(string(plain.Code), func(line string) string { return strings.Repeat("\n", strings.Count(line, "\n")) })
	return readScript(script, func(line, column int) int {
		_, _, original, _, _ := places.Source(line, column)
		return max(original, 1)
	})
}

func parseJavaScript(code string) ([]Statement, error) {
	return readScript(code, func(line, _ int) int { return line })
}

type javaScript struct {
	program *ast.Program
	lineOf  func(line, column int) int
}

func readScript(code string, lineOf func(line, column int) int) ([]Statement, error) {
	// The function allows await. With source maps, a comment in the code could name a file to read.
	program, err := parser.ParseFile(nil, "", "async function script() {\n"+code+"\n}", 0, parser.WithDisableSourceMaps)
	if faults, known := errors.AsType[parser.ErrorList](err); known {
		place := faults[0].File.Position(faults[0].Offset)
		return nil, &Error{lineOf(place.Line-1, place.Column), faults[0].Message}
	}
	if err != nil || len(program.Body) != 1 {
		return nil, &Error{1, "a bracket closes that was never opened"}
	}
	return javaScript{program, lineOf}.block(program.Body[0].(*ast.FunctionDeclaration).Function.Body), nil
}

func (j javaScript) block(block *ast.BlockStatement) []Statement {
	var read []Statement
	for _, statement := range block.List {
		read = append(read, j.statement(statement)...)
	}
	return read
}

func (j javaScript) at(node ast.Node, name string, value Value) []Statement {
	place := j.program.File.Position(int(node.Idx0()) - j.program.File.Base())
	return []Statement{{Line: j.lineOf(place.Line-1, place.Column-1), Name: name, Value: value}}
}

func (j javaScript) statement(node ast.Statement) []Statement {
	switch node := node.(type) {
	case *ast.EmptyStatement:
		return nil
	case *ast.ExpressionStatement:
		return j.at(node, "", j.value(node.Expression))
	case *ast.LexicalDeclaration:
		return j.bindings(node.List)
	case *ast.VariableStatement:
		return j.bindings(node.List)
	case *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return j.at(node, "", other("a loop"))
	case *ast.IfStatement:
		return j.at(node.Test, "", other("an if"))
	case *ast.TryStatement:
		return j.at(node, "", other("a try"))
	case *ast.FunctionDeclaration, *ast.ClassDeclaration:
		return j.at(node, "", other("a function or a class"))
	default:
		return j.at(node, "", other("this statement"))
	}
}

func (j javaScript) bindings(list []*ast.Binding) (read []Statement) {
	for _, binding := range list {
		value := j.value(binding.Initializer)
		name, simple := binding.Target.(*ast.Identifier)
		switch {
		case value.Kind == Chain && value.Links[0].Name == "require":
		case simple:
			read = append(read, j.at(name, name.Name.String(), value)...)
		default:
			read = append(read, j.at(binding.Target, "", other("destructuring"))...)
		}
	}
	return read
}

func (j javaScript) value(node ast.Expression) Value {
	switch node := node.(type) {
	case *ast.AwaitExpression:
		return j.value(node.Argument)
	case *ast.StringLiteral:
		return Value{Kind: Text, Text: node.Value.String()}
	case *ast.TemplateLiteral:
		return j.template(node)
	case *ast.NumberLiteral:
		return numberOf(node)
	case *ast.BooleanLiteral:
		return Value{Kind: Bool, Bool: node.Value}
	case *ast.RegExpLiteral:
		return Value{Kind: Regexp, Text: node.Pattern, Flags: node.Flags}
	case *ast.ArrayLiteral:
		return Value{Kind: List, Items: each(node.Value, j.value)}
	case *ast.ObjectLiteral:
		return j.object(node)
	case *ast.Identifier:
		return Value{Kind: Chain, Links: []Link{{Name: node.Name.String()}}}
	case *ast.DotExpression:
		return follow(j.value(node.Left), node.Identifier.Name.String())
	case *ast.BracketExpression:
		if name := j.value(node.Member); name.Kind == Text {
			return follow(j.value(node.Left), name.Text)
		}
	case *ast.CallExpression:
		return call(j.value(node.Callee), each(node.ArgumentList, j.value))
	case *ast.NewExpression:
		if made := j.value(node.Callee); made.Is("RegExp") {
			return regexpOf(each(node.ArgumentList, j.value))
		}
		return other("an object of the test's own, such as a page object,")
	case *ast.UnaryExpression:
		if operand := j.value(node.Operand); node.Operator == token.MINUS && operand.Kind == Number {
			return Value{Kind: Number, Number: -operand.Number}
		}
	case *ast.BinaryExpression:
		if node.Operator == token.PLUS {
			return Value{Kind: Join, Items: []Value{j.value(node.Left), j.value(node.Right)}}
		}
	case *ast.FunctionLiteral:
		return Value{Kind: Function, Body: j.block(node.Body)}
	case *ast.ArrowFunctionLiteral:
		if short, is := node.Body.(*ast.ExpressionBody); is {
			return Value{Kind: Function, Body: j.at(short.Expression, "", j.value(short.Expression))}
		}
		return Value{Kind: Function, Body: j.block(node.Body.(*ast.BlockStatement))}
	}
	return other("a computed value")
}

func numberOf(node *ast.NumberLiteral) Value {
	switch number := node.Value.(type) {
	case int64:
		return Value{Kind: Number, Number: float64(number)}
	case float64:
		return Value{Kind: Number, Number: number}
	default:
		return other("a BigInt")
	}
}

func (j javaScript) template(node *ast.TemplateLiteral) Value {
	if node.Tag != nil {
		return other("a tagged template")
	}
	joined := Value{Kind: Join}
	for i, element := range node.Elements {
		joined.Items = append(joined.Items, Value{Kind: Text, Text: element.Parsed.String()})
		if i < len(node.Expressions) {
			joined.Items = append(joined.Items, j.value(node.Expressions[i]))
		}
	}
	if len(joined.Items) == 1 {
		return joined.Items[0]
	}
	return joined
}

func (j javaScript) object(node *ast.ObjectLiteral) Value {
	object := Value{Kind: Object}
	for _, property := range node.Value {
		switch property := property.(type) {
		case *ast.PropertyShort:
			object.Keys, object.Items = append(object.Keys, property.Name.Name.String()), append(object.Items, j.value(&property.Name))
		case *ast.PropertyKeyed:
			key := j.value(property.Key)
			if key.Kind != Text {
				return other("a computed key")
			}
			object.Keys, object.Items = append(object.Keys, key.Text), append(object.Items, j.value(property.Value))
		default:
			return other("a spread")
		}
	}
	return object
}

// regexpOf takes a source and, if there are any, flags.
func regexpOf(args []Value) Value {
	args = append(args, Value{Kind: Text}, Value{Kind: Text})
	if args[0].Kind != Text || args[1].Kind != Text {
		return other("a computed regular expression")
	}
	return Value{Kind: Regexp, Text: args[0].Text, Flags: args[1].Text}
}
