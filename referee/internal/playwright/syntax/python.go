package syntax

import (
	"errors"
	"regexp"
	"strings"

	star "go.starlark.net/syntax"
)

// Starlark's grammar is Python's without these.
var (
	pythonImport = regexp.MustCompile(`(?m)^[ \t]*(from [\w.]+ )?import .*$`)
	pythonDef    = regexp.MustCompile(`(?m)^([ \t]*)(?:async )?def (\w+)\(.*:[ \t\r]*$`)
	pythonAwait  = regexp.MustCompile(`(?m)^([ \t]*(?:\w+ = )?)await `)
	snakeJoint   = regexp.MustCompile(`_[a-z]?`)
)

func parsePython(code string) ([]Statement, error) {
	code = pythonImport.ReplaceAllString(code, "")
	code = pythonDef.ReplaceAllString(code, "${1}def $2():")
	code = pythonAwait.ReplaceAllString(code, "$1")
	// Lines that were copied out of a function are all indented.
	first := strings.TrimLeft(code, "\r\n")
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	code = strings.ReplaceAll("\n"+code, "\n"+indent, "\n")[1:]

	file, err := new(star.FileOptions).Parse("", code, 0)
	if fault, known := errors.AsType[star.Error](err); known {
		return nil, &Error{int(fault.Pos.Line), "as Python, " + fault.Msg}
	}
	if err != nil {
		return nil, &Error{1, err.Error()}
	}
	return each(file.Stmts, pythonStatement), nil
}

func pythonStatement(node star.Stmt) Statement {
	start, _ := node.Span()
	read := Statement{Line: int(start.Line), Value: other("this statement")}
	switch node := node.(type) {
	case *star.ExprStmt:
		read.Value = pythonValue(node.X)
	case *star.AssignStmt:
		if name, simple := node.LHS.(*star.Ident); simple && node.Op == star.EQ {
			read.Name, read.Value = name.Name, pythonValue(node.RHS)
		}
	case *star.DefStmt:
		title := Value{Kind: Text, Text: strings.ReplaceAll(strings.TrimPrefix(node.Name.Name, "test_"), "_", " ")}
		body := Value{Kind: Function, Body: each(node.Body, pythonStatement)}
		read.Value = Value{Kind: Chain, Links: []Link{{Name: "test", Called: true, Args: []Value{title, body}}}}
	case *star.ForStmt, *star.WhileStmt:
		read.Value = other("a loop")
	case *star.IfStmt:
		read.Value = other("an if")
	}
	return read
}

func pythonValue(node star.Expr) Value {
	switch node := node.(type) {
	case *star.ParenExpr:
		return pythonValue(node.X)
	case *star.Literal:
		return pythonLiteral(node)
	case *star.Ident:
		if node.Name == "True" || node.Name == "False" {
			return Value{Kind: Bool, Bool: node.Name == "True"}
		}
		return Value{Kind: Chain, Links: []Link{{Name: node.Name}}}
	case *star.ListExpr:
		return Value{Kind: List, Items: each(node.List, pythonValue)}
	case *star.DictExpr:
		return pythonDict(node)
	case *star.DotExpr:
		return pythonProperty(pythonValue(node.X), node.Name.Name)
	case *star.IndexExpr:
		if name := pythonValue(node.Y); name.Kind == Text {
			return follow(pythonValue(node.X), name.Text)
		}
	case *star.CallExpr:
		return pythonCall(node)
	case *star.UnaryExpr:
		if operand := pythonValue(node.X); node.Op == star.MINUS && operand.Kind == Number {
			return Value{Kind: Number, Number: -operand.Number}
		}
	case *star.BinaryExpr:
		if node.Op == star.PLUS {
			return Value{Kind: Join, Items: []Value{pythonValue(node.X), pythonValue(node.Y)}}
		}
	case *star.LambdaExpr:
		return Value{Kind: Function, Body: []Statement{{Line: int(node.Lambda.Line), Value: pythonValue(node.Body)}}}
	}
	return other("a computed value")
}

func pythonLiteral(node *star.Literal) Value {
	switch value := node.Value.(type) {
	case string:
		return Value{Kind: Text, Text: value}
	case int64:
		return Value{Kind: Number, Number: float64(value)}
	case float64:
		return Value{Kind: Number, Number: value}
	default:
		return other("a number of this size")
	}
}

func pythonDict(node *star.DictExpr) Value {
	object := Value{Kind: Object}
	for _, item := range node.List {
		entry := item.(*star.DictEntry)
		key := pythonValue(entry.Key)
		if key.Kind != Text {
			return other("a computed key")
		}
		object.Keys, object.Items = append(object.Keys, key.Text), append(object.Items, pythonValue(entry.Value))
	}
	return object
}

func pythonProperty(chain Value, name string) Value {
	if matcher, negated := strings.CutPrefix(name, "not_"); negated {
		return follow(follow(chain, "not"), camelCase(matcher))
	}
	if name == "first" || name == "last" || name == "content_frame" {
		return call(follow(chain, camelCase(name)), nil)
	}
	return follow(chain, camelCase(name))
}

func camelCase(name string) string {
	name = snakeJoint.ReplaceAllStringFunc(name, func(joint string) string { return strings.ToUpper(joint[1:]) })
	if stem, isAddress := strings.CutSuffix(name, "Url"); isAddress {
		return stem + "URL"
	}
	return name
}

func pythonCall(node *star.CallExpr) Value {
	callee := pythonValue(node.Fn)
	if callee.Is("re", "compile") {
		return pythonRegexp(node.Args)
	}
	if callee.Kind == Chain && len(callee.Links) == 1 {
		callee.Links[0].Name = camelCase(callee.Links[0].Name)
	}
	var args []Value
	keywords := Value{Kind: Object}
	for _, arg := range node.Args {
		if named, is := arg.(*star.BinaryExpr); is && named.Op == star.EQ {
			keywords.Keys = append(keywords.Keys, camelCase(named.X.(*star.Ident).Name))
			keywords.Items = append(keywords.Items, pythonValue(named.Y))
		} else {
			args = append(args, pythonValue(arg))
		}
	}
	if len(keywords.Keys) > 0 {
		args = append(args, keywords)
	}
	return call(callee, args)
}

func pythonRegexp(args []star.Expr) Value {
	if len(args) == 0 {
		return other("an empty re.compile")
	}
	flags := Value{Kind: Text}
	letters := map[string]string{"I": "i", "IGNORECASE": "i", "M": "m", "MULTILINE": "m", "S": "s", "DOTALL": "s"}
	for _, arg := range args[1:] {
		star.Walk(arg, func(node star.Node) bool {
			if flag, is := node.(*star.DotExpr); is {
				flags.Text += letters[flag.Name.Name]
				if letters[flag.Name.Name] == "" {
					flags.Kind = Other
				}
			}
			return true
		})
	}
	return regexpOf([]Value{pythonValue(args[0]), flags})
}
