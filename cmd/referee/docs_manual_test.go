package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const repository = "../.."

// manual is the README and the pages of docs/.
type manual []manualPage

type manualPage struct {
	// path is relative to the repository.
	path           string
	links, anchors []string
	// spans are the pieces of code within sentences and tables.
	spans  []string
	blocks []codeBlock
}

type codeBlock struct {
	language, text string
	line           int
}

func readRepositoryFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repository, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func readManual(t *testing.T) manual {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if len(files) == 0 {
		t.Fatal("found no pages in docs/")
	}
	pages := manual{readPage(t, "README.md")}
	for _, file := range files {
		pages = append(pages, readPage(t, "docs/"+filepath.Base(file)))
	}
	return pages
}

func (m manual) page(t *testing.T, path string) manualPage {
	t.Helper()
	i := slices.IndexFunc(m, func(page manualPage) bool { return page.path == path })
	if i < 0 {
		t.Fatalf("%s is no page of the manual", path)
	}
	return m[i]
}

func readPage(t *testing.T, path string) manualPage {
	t.Helper()
	page, source := manualPage{path: path}, []byte(readRepositoryFile(t, path))
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			page.note(node, source)
		}
		return ast.WalkContinue, nil
	})
	return page
}

func (p *manualPage) note(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.HTMLBlock:
		for _, picture := range regexp.MustCompile(`src="(.*?)"`).FindAllSubmatch(node.Lines().Value(source), -1) {
			p.links = append(p.links, string(picture[1]))
		}
	case *ast.Heading:
		// As GitHub makes them.
		words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(textIn(node, source)), "")
		p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
	case *ast.CodeSpan:
		p.spans = append(p.spans, textIn(node, source))
	case *ast.FencedCodeBlock:
		line := strings.Count(string(source[:node.Lines().At(0).Start]), "\n") + 1
		p.blocks = append(p.blocks, codeBlock{string(node.Language(source)), string(node.Lines().Value(source)), line})
	case *ast.CodeBlock:
		p.spans = slices.AppendSeq(p.spans, strings.Lines(string(node.Lines().Value(source))))
	}
}

func textIn(node ast.Node, source []byte) (all string) {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += textIn(child, source)
	}
	return all
}

func (p manualPage) blocksIn(languages ...string) []codeBlock {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(block codeBlock) bool { return !slices.Contains(languages, block.language) })
}

// commandLines returns the arguments of each mention of a program, be it in a sentence or in a block.
func (p manualPage) commandLines(t *testing.T, program string) (lines [][]string) {
	t.Helper()
	for _, span := range p.spans {
		if args, ok := argumentsOf(program, strings.Fields(span)); ok {
			lines = append(lines, args)
		}
	}
	for _, call := range p.calls(t, program) {
		lines = append(lines, call.args)
	}
	return lines
}
