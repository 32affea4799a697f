package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// shape is what a node holds. Its value names it in messages.
type shape string

const (
	shapeNull    shape = "nothing"
	shapeText    shape = "a text"
	shapeNumber  shape = "a number"
	shapeBool    shape = "true or false"
	shapeList    shape = "a list"
	shapeMapping shape = "a mapping"
)

// node is a value of a JSON or YAML document. YAML aliases share the node of their anchor.
type node struct {
	shape shape
	line  int
	// text is a scalar as it was typed, so that 007 and 1.10 stay what they are where a text is wanted.
	text string
	// children are a list's items, or a mapping's values in the order of its keys.
	children []*node
	keys     []*node
	// cut marks a YAML scalar that a #word ended early.
	cut bool
	// size is about the length of the value as compact JSON, and depth how deep it nests, both with aliases expanded.
	size, depth int
}

func newScalar(shape shape, text string, line int) *node {
	return &node{shape: shape, text: text, line: line, size: len(text) + len(`"",`)}
}

// add appends an item to a list, or a key and its value to a mapping.
func (n *node) add(key, child *node) {
	if key != nil {
		n.keys = append(n.keys, key)
		n.size += key.size
	}
	n.children = append(n.children, child)
	n.size = min(n.size+child.size, 2*maxFileBytes)
	n.depth = max(n.depth, child.depth+1)
}

func newContainer(shape shape, line int) *node {
	return &node{shape: shape, line: line, size: len(`[]`), depth: 1}
}

// parseJSON reads one or more JSON values, the first of which starts on the line given.
func parseJSON(text string, line int) ([]*node, error) {
	data := []byte(text)
	values := json.NewDecoder(bytes.NewReader(data))
	p := jsonParser{tokens: json.NewDecoder(bytes.NewReader(data)), data: data, line: line}
	p.tokens.UseNumber()
	var nodes []*node
	for len(bytes.TrimLeft(data[values.InputOffset():], " \t\n")) > 0 {
		// Decoding the whole value first gives the better message, and bounds the depth of the recursion.
		if err := values.Decode(new(json.RawMessage)); err != nil {
			return nil, jsonError(err, data, line)
		}
		value, err := p.value()
		if err != nil {
			return nil, jsonError(err, data, line)
		}
		nodes = append(nodes, value)
	}
	return nodes, nil
}

// isTooDeep knows the words in which both parsers give up, which is far beyond our own limit.
func isTooDeep(cause string) bool { return strings.Contains(cause, "exceeded max depth") }

func tooDeep(line int) error {
	return syntaxError{line, fmt.Sprintf("this nests thousands deep, and the limit is %d; flatten it", maxDepth)}
}

func jsonError(err error, data []byte, line int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(data[:max(0, min(int(syntax.Offset), len(data))-1)], []byte("\n"))
		if isTooDeep(syntax.Error()) {
			return tooDeep(line)
		}
		return syntaxError{line, fmt.Sprintf("this is not valid JSON (%s); check the commas, quotes and brackets", syntax)}
	}
	line += bytes.Count(bytes.TrimRight(data, " \t\n"), []byte("\n"))
	return syntaxError{line, "the JSON ends too early; a closing quote or bracket is missing, or the text was cut short"}
}

type jsonParser struct {
	tokens *json.Decoder
	data   []byte
	// line is the line at the offset counted.
	line    int
	counted int64
}

func (p *jsonParser) value() (*node, error) {
	token, err := p.tokens.Token()
	if err != nil {
		return nil, err
	}
	p.line += bytes.Count(p.data[p.counted:p.tokens.InputOffset()], []byte("\n"))
	p.counted = p.tokens.InputOffset()
	switch token := token.(type) {
	case string:
		return newScalar(shapeText, token, p.line), nil
	case json.Number:
		return newScalar(shapeNumber, token.String(), p.line), nil
	case bool:
		return newScalar(shapeBool, strconv.FormatBool(token), p.line), nil
	case json.Delim:
		if token == '{' {
			return p.container(shapeMapping)
		}
		return p.container(shapeList)
	default:
		return newScalar(shapeNull, "", p.line), nil
	}
}

func (p *jsonParser) container(shape shape) (*node, error) {
	container := newContainer(shape, p.line)
	for p.tokens.More() {
		var key *node
		var err error
		if shape == shapeMapping {
			if key, err = p.value(); err != nil {
				return nil, err
			}
		}
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		container.add(key, child)
	}
	_, err := p.tokens.Token()
	return container, err
}

// appendJSON writes the node as compact JSON. A number that only YAML can spell, such as 007, becomes a text.
func (n *node) appendJSON(out []byte, fill func(string) string) []byte {
	switch {
	case n.shape == shapeNull:
		return append(out, "null"...)
	case n.shape == shapeList || n.shape == shapeMapping:
		brackets := "[]"
		if n.shape == shapeMapping {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, child := range n.children {
			if i > 0 {
				out = append(out, ',')
			}
			if n.shape == shapeMapping {
				out = append(appendJSONText(out, n.keys[i].text), ':')
			}
			out = child.appendJSON(out, fill)
		}
		return append(out, brackets[1])
	case n.shape == shapeBool:
		return append(out, strings.ToLower(n.text)...)
	case n.shape == shapeNumber && isJSONNumber(n.text):
		return append(out, n.text...)
	default:
		return appendJSONText(out, fill(n.text))
	}
}

func isJSONNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok && json.Valid([]byte(text))
}

func appendJSONText(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}
