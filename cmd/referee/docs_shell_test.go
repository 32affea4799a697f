package main

import (
	"fmt"
	"io"
	"path"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// shownCall is a call of a program in a shell block of the manual.
type shownCall struct {
	place string
	args  []string
	// input is its here-document, and output the file that it is redirected to.
	input, output string
}

// calls finds a program in the page's shell blocks, also within pipes and substitutions.
func (p manualPage) calls(t *testing.T, program string) (calls []shownCall) {
	t.Helper()
	for _, block := range p.blocksIn("sh", "bash") {
		script, err := syntax.NewParser().Parse(strings.NewReader(block.text), p.path)
		if err != nil {
			t.Fatalf("the block at line %d is no shell script: %v", block.line, err)
		}
		for node := range syntax.Preorder(script) {
			if statement, ok := node.(*syntax.Stmt); ok {
				call, err := readCall(statement)
				call.place = fmt.Sprintf("%s:%d", p.path, block.line+int(node.Pos().Line())-1)
				if err != nil {
					t.Fatalf("%s: %v", call.place, err)
				}
				if call.args, ok = argumentsOf(program, call.args); ok {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls
}

// readCall expands words as a shell would, but runs nothing: a variable or a substitution becomes a plain word.
func readCall(statement *syntax.Stmt) (call shownCall, err error) {
	simple, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return call, nil
	}
	shell := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "IFS" {
				return " "
			}
			return "variable"
		}),
		CmdSubst: func(w io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(w, "substitution")
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "substitution", nil },
	}
	call.args, err = expand.Fields(shell, simple.Args...)
	for _, redirect := range statement.Redirs {
		switch {
		case err != nil:
		case redirect.Hdoc != nil:
			call.input, err = expand.Document(shell, redirect.Hdoc)
		case redirect.Op == syntax.RdrOut:
			call.output = redirect.Word.Lit()
		}
	}
	return call, err
}

// argumentsOf reports whether the words call the program, be it by a path or through sudo.
func argumentsOf(program string, words []string) ([]string, bool) {
	if len(words) > 2 && words[0] == "sudo" && words[1] == "-u" {
		words = words[3:]
	} else if len(words) > 0 && words[0] == "sudo" {
		words = words[1:]
	}
	if len(words) < 2 || path.Base(words[0]) != program {
		return nil, false
	}
	return words[1:], true
}
