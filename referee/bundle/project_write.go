package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"referee/models"
)

// WriteProject returns a project as YAML that ReadProject reads back. The project must be one that has been read.
func WriteProject(project models.Project) string { return yamlText(yamlTree(project)) + "\n" }

// WriteAccounts returns what stands under accounts in the project's file, or nothing.
func WriteAccounts(project models.Project) string {
	return yamlText(memberOf(yamlTree(project), "accounts"))
}

// WithAccounts returns the project with its accounts replaced by YAML such as WriteAccounts gives.
func WithAccounts(project models.Project, accounts string) (models.Project, error) {
	project.Accounts = nil
	return ReadProject([]byte(WriteProject(project) + "accounts:\n  " + strings.ReplaceAll(accounts, "\n", "\n  ") + "\n"))
}

// yamlTree goes through JSON, whose field names and order are those of the file. Neither step can fail for a project
// that has been read, since that holds only ordinary numbers.
func yamlTree(project models.Project) *yaml.Node {
	data, _ := json.Marshal(project)
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	return nextYAML(tokens)
}

func nextYAML(tokens *json.Decoder) *yaml.Node {
	token, _ := tokens.Token()
	switch token := token.(type) {
	case json.Delim:
		container := &yaml.Node{Kind: yaml.MappingNode}
		if token == '[' {
			container.Kind = yaml.SequenceNode
		}
		for tokens.More() {
			container.Content = append(container.Content, nextYAML(tokens))
		}
		_, _ = tokens.Token()
		if fitsOneLine(container) {
			container.Style = yaml.FlowStyle
		}
		return container
	case string:
		text := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token}
		if token == "<<" || strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsPrint(r) }) {
			text.Style = yaml.DoubleQuotedStyle
		}
		return text
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	}
}

func fitsOneLine(container *yaml.Node) bool {
	const longest = 80
	width := 0
	for _, child := range container.Content {
		width += len(child.Value) + len(", ")
	}
	return width <= longest && !slices.ContainsFunc(container.Content, func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode })
}

func memberOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func yamlText(tree *yaml.Node) string {
	if tree == nil {
		return ""
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	// The tree is well formed, and writing to memory does not fail.
	_ = encoder.Encode(tree)
	_ = encoder.Close()
	return strings.TrimSuffix(text.String(), "\n")
}
