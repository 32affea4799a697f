package trace

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Document is a page's DOM, as its nodes in order.
type Document []Node

// Node is an element, or with no name a text.
type Node struct {
	Depth      int               `json:"depth"`
	Name       string            `json:"name"`
	Attributes map[string]string `json:"attributes"`
	Text       string            `json:"text"`
}

// Rewrite changes every text and attribute in place.
func (d Document) Rewrite(change func(string) string) {
	for i, node := range d {
		d[i].Text = change(node.Text)
		for name, value := range node.Attributes {
			node.Attributes[name] = change(value)
		}
	}
}

// html nests the nodes as the viewer wants them: a text, or a list of a name, the attributes and the children.
func (d Document) html() json.RawMessage {
	var out bytes.Buffer
	encoder, open := json.NewEncoder(&out), 0
	for i, node := range d {
		out.WriteString(strings.Repeat("]", open-node.Depth))
		if open = node.Depth; i > 0 {
			out.WriteByte(',')
		}
		// Texts and maps of texts always encode.
		if node.Name == "" {
			_ = encoder.Encode(node.Text)
			continue
		}
		out.WriteByte('[')
		_ = encoder.Encode(node.Name)
		out.WriteByte(',')
		_ = encoder.Encode(node.Attributes)
		open++
	}
	out.WriteString(strings.Repeat("]", open))
	return out.Bytes()
}
