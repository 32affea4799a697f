package bundle

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseYAML reads one YAML document that starts on the line given. It returns nil for one that holds nothing.
func parseYAML(text string, line int) (*node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		// Whatever follows a complete value would otherwise be lost without a word.
		err = decoder.Decode(new(yaml.Node))
	}
	if !errors.Is(err, io.EOF) {
		return nil, yamlError(err, text, line)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	c := converter{offset: line - 1, anchors: map[*yaml.Node]*node{}, last: map[int]plainScalar{}, merges: maxBytes}
	root, err := c.convert(document.Content[0])
	if err != nil || root.shape == shapeNull {
		return nil, err
	}
	if root.size > maxBytes+10*len(text) {
		return nil, aliasBomb(line)
	}
	c.markCuts(text)
	return root, nil
}

func aliasBomb(line int) error {
	return syntaxError{line, "the YAML aliases expand to more than the limit of 1 MiB; write out only the values that are needed"}
}

var (
	yamlPosition = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	needsQuotes  = regexp.MustCompile(`: +(?:#\w|\[[^\]\n]*=|\$\{)`)
	slashComment = regexp.MustCompile(`(?:^|\s)// `)
	hashWord     = regexp.MustCompile(`^[ \t]*#[^\s#]`)
)

const (
	plainSpaces     = "replace the no-break spaces, which come with text copied from a web page, with plain ones"
	noSlashComments = "remove the comments that start with //, which neither JSON nor YAML has"
)

func yamlError(err error, text string, line int) error {
	cause := "a second document starts without ---"
	if err != nil {
		cause = err.Error()
	}
	if at := yamlPosition.FindStringSubmatch(cause); at != nil {
		number, _ := strconv.Atoi(at[1])
		line, cause = line+max(number-1, 0), cause[len(at[0]):]
	}
	if isTooDeep(cause) {
		return tooDeep(line)
	}
	advice := `check the indentation near this line, and put quotes around any value that holds ": " or starts with a symbol`
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		// The name is left out, as it may be the rest of a password.
		cause, advice = "an alias has no anchor", "put quotes around any value that starts with *"
	case strings.Contains(text, "\n\t"):
		advice = "indent with spaces, not tabs"
	case strings.Contains(text, ":\u00a0"), strings.Contains(text, "\n\u00a0"):
		advice = plainSpaces
	case slashComment.MatchString(text):
		advice = noSlashComments
	case needsQuotes.MatchString(text):
		advice = "put quotes around any value that starts with #, [ or ${"
	}
	return syntaxError{line, "this is not valid YAML (" + cause + "); " + advice}
}

type converter struct {
	offset  int
	anchors map[*yaml.Node]*node
	// last has the last unquoted scalar of each line: the only one that a comment can follow.
	last map[int]plainScalar
	// merges is how many more keys << may copy.
	merges int
}

type plainScalar struct {
	node   *node
	column int
}

func (c *converter) convert(source *yaml.Node) (converted *node, err error) {
	line := source.Line + c.offset
	switch source.Kind {
	case yaml.AliasNode:
		if converted = c.anchors[source.Alias]; converted == nil {
			return nil, syntaxError{line, "a YAML alias refers to a value that contains it; write the value out"}
		}
	case yaml.SequenceNode:
		converted = newContainer(shapeList, line)
		for _, item := range source.Content {
			child, err := c.convert(item)
			if err != nil {
				return nil, err
			}
			converted.add(nil, child)
		}
	case yaml.MappingNode:
		converted, err = c.mapping(source)
	default:
		converted = newScalar(shapeOf(source), source.Value, line)
		if source.Style == 0 {
			c.last[source.Line] = plainScalar{converted, source.Column}
		}
	}
	if source.Anchor != "" {
		c.anchors[source] = converted
	}
	return converted, err
}

func shapeOf(scalar *yaml.Node) shape {
	switch scalar.ShortTag() {
	case "!!null":
		return shapeNull
	case "!!int", "!!float":
		return shapeNumber
	case "!!bool":
		if strings.EqualFold(scalar.Value, "true") || strings.EqualFold(scalar.Value, "false") {
			return shapeBool
		}
	}
	return shapeText
}

func (c *converter) mapping(source *yaml.Node) (*node, error) {
	mapping := newContainer(shapeMapping, source.Line+c.offset)
	var merged []*node
	for pair := range slices.Chunk(source.Content, 2) {
		if pair[0].Kind != yaml.ScalarNode {
			return nil, syntaxError{pair[0].Line + c.offset, "a key must be a plain word; put quotes around a value that starts with [ or {"}
		}
		value, err := c.convert(pair[1])
		switch {
		case err != nil:
			return nil, err
		case pair[0].ShortTag() != "!!merge":
			mapping.add(newScalar(shapeText, pair[0].Value, pair[0].Line+c.offset), value)
		case value.shape == shapeList:
			merged = append(merged, value.children...)
		default:
			merged = append(merged, value)
		}
	}
	return mapping, c.merge(mapping, merged)
}

// merge adds the keys of <<, where the mapping does not have them itself.
func (c *converter) merge(mapping *node, merged []*node) error {
	if len(merged) == 0 {
		return nil
	}
	has := map[string]bool{}
	for _, key := range mapping.keys {
		has[key.text] = true
	}
	for _, other := range merged {
		if other.shape != shapeMapping {
			return syntaxError{mapping.line, "<< can only merge mappings; give it the alias of one"}
		}
		if c.merges -= 1 + len(other.keys); c.merges < 0 {
			return aliasBomb(mapping.line)
		}
		for i, key := range other.keys {
			if !has[key.text] {
				has[key.text] = true
				mapping.add(key, other.children[i])
			}
		}
	}
	return nil
}

// markCuts finds the scalars after which YAML took a #word, most likely an id, for a comment.
func (c *converter) markCuts(text string) {
	for i, line := range strings.Split(text, "\n") {
		scalar, ok := c.last[i+1]
		if !ok || !strings.Contains(line, "#") {
			continue
		}
		runes := []rune(line)
		_, after, found := strings.Cut(string(runes[min(max(scalar.column-1, 0), len(runes)):]), scalar.node.text)
		scalar.node.cut = found && hashWord.MatchString(after)
	}
}
