package bundle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"referee/models"
)

var notInName = regexp.MustCompile(`[^A-Z0-9]+`)

// WriteProjectWithVariables writes a masked project as a file for LoadProject, with ${NAME} in place of each secret.
func WriteProjectWithVariables(project models.Project) string {
	tree, names := yamlTree(project), &variableNames{}
	names.replaceMasks(tree, "")
	if len(names.taken) == 0 {
		return yamlText(tree) + "\n"
	}
	return "# Set these environment variables first:\n" + names.legend + yamlText(tree) + "\n"
}

type variableNames struct {
	taken  []string
	legend string
}

func (v *variableNames) replaceMasks(node *yaml.Node, field string) {
	switch {
	case strings.HasSuffix(field, ".storage_state") && strings.Contains(yamlText(node), models.Masked):
		*node = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.add(field, "the path of a file with ")}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			v.replaceMasks(pair[1], join(field, pair[0].Value))
		}
	case node.Kind == yaml.SequenceNode:
		for i, child := range node.Content {
			v.replaceMasks(child, item(field, i))
		}
	default:
		// Text that only looks like a variable stays text.
		node.Value = variable.ReplaceAllString(node.Value, "$$$0")
		if before, after, masked := strings.Cut(node.Value, models.Masked); masked {
			node.Value = before + v.add(field, "") + after
		}
	}
}

func (v *variableNames) add(field, what string) (reference string) {
	name := "SECRET_" + strings.Trim(notInName.ReplaceAllString(strings.ToUpper(strings.TrimPrefix(field, "accounts.")), "_"), "_")
	for slices.Contains(v.taken, name) {
		name += "_"
	}
	v.taken = append(v.taken, name)
	v.legend += fmt.Sprintf("#   %s: %s%s\n", name, what, strings.Join(strings.Fields(field), " "))
	return "${" + name + "}"
}
