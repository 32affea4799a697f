package bundle

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"referee/models"
)

// CompareProjects lists the settings in which two projects differ.
func CompareProjects(before, after models.Project) []models.Difference {
	return compareYAML("", yamlTree(before), yamlTree(after))
}

func compareYAML(field string, before, after *yaml.Node) []models.Difference {
	was, is := yamlText(before), yamlText(after)
	if was == is {
		return nil
	}
	oldKeys, oldParts := partsOf(before)
	newKeys, newParts := partsOf(after)
	if oldParts == nil || newParts == nil {
		return []models.Difference{{Field: field, Before: was, After: is}}
	}
	var differences []models.Difference
	removed := slices.DeleteFunc(slices.Clone(oldKeys), func(key string) bool { return newParts[key] != nil })
	for _, key := range slices.Concat(newKeys, removed) {
		differences = append(differences, compareYAML(join(field, key), oldParts[key], newParts[key])...)
	}
	// The first surface that matches wins, so the order of a list is a setting too.
	kept := slices.DeleteFunc(slices.Clone(oldKeys), func(key string) bool { return newParts[key] == nil })
	if after.Kind == yaml.SequenceNode && !slices.Equal(kept, newKeys[:len(kept)]) {
		differences = append(differences, models.Difference{Field: field + " (order)", Before: strings.Join(oldKeys, ", "), After: strings.Join(newKeys, ", ")})
	}
	return differences
}

// partsOf returns the members of a mapping, or the items of a list by their ids or names. It returns nil for anything
// that can only be compared whole.
func partsOf(tree *yaml.Node) (keys []string, parts map[string]*yaml.Node) {
	if tree == nil || tree.Kind == yaml.ScalarNode {
		return nil, nil
	}
	parts = map[string]*yaml.Node{}
	if tree.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(tree.Content, 2) {
			keys, parts[pair[0].Value] = append(keys, pair[0].Value), pair[1]
		}
		return keys, parts
	}
	for _, entry := range tree.Content {
		name := cmp.Or(memberOf(entry, "id"), memberOf(entry, "name"))
		if name == nil || parts[name.Value] != nil {
			return nil, nil
		}
		keys, parts[name.Value] = append(keys, name.Value), entry
	}
	return keys, parts
}
