package recording

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"referee/referee/internal/playwright/syntax"
)

// refEngine begins the selectors of Playwright MCP, which name a line of the last ARIA snapshot.
const refEngine = "aria-ref="

// ariaNode is a line of an ARIA snapshot.
type ariaNode struct {
	role, name, ref string
	// text follows the colon.
	text     string
	parent   *ariaNode
	children []*ariaNode
}

var ariaKey = regexp.MustCompile(`^(\S+)(?: ("(?:[^"\\]|\\.)*"))?(?:.*\[ref=(\w+)\])?`)

func (n *ariaNode) adopt(list *yaml.Node) {
	for _, item := range list.Content {
		key, value := item, &yaml.Node{}
		if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
			key, value = item.Content[0], item.Content[1]
		}
		// A key such as /url is a property, and no node.
		parts := ariaKey.FindStringSubmatch(key.Value)
		if parts == nil || parts[1][0] == '/' {
			continue
		}
		child := &ariaNode{role: parts[1], ref: parts[3], text: value.Value, parent: n}
		_ = json.Unmarshal([]byte(parts[2]), &child.name) // It may have none.
		child.adopt(value)
		n.children = append(n.children, child)
	}
}

// below lists the nodes under one, and with intoFrames those in its frames too.
func (n *ariaNode) below(intoFrames bool) (nodes []*ariaNode) {
	for _, child := range n.children {
		if nodes = append(nodes, child); child.role != "iframe" || intoFrames {
			nodes = append(nodes, child.below(intoFrames)...)
		}
	}
	return nodes
}

// frame is the iframe that a node is in, or the root.
func (n *ariaNode) frame() *ariaNode {
	frame := n.parent
	for frame.parent != nil && frame.role != "iframe" {
		frame = frame.parent
	}
	return frame
}

// words are the texts in a node that the page shows too. A field's value and a name from a label are none.
func (n *ariaNode) words() (words []string) {
	for _, node := range append([]*ariaNode{n}, n.below(false)...) {
		if slices.Contains([]string{"heading", "cell", "rowheader"}, node.role) && node.name != "" {
			words = append(words, node.name)
		} else if slices.Contains([]string{"text", "generic", "paragraph", "listitem", "strong"}, node.role) && node.text != "" {
			words = append(words, node.text)
		}
	}
	return words
}

// like lists the nodes below a scope that this one's role and name would find.
func (n *ariaNode) like(scope *ariaNode) []*ariaNode {
	return slices.DeleteFunc(scope.below(false), func(other *ariaNode) bool {
		if n.role == "generic" {
			return other.text != n.text && other.name != n.text
		}
		return other.role != n.role || n.name != "" && other.name != n.name
	})
}

func (n *ariaNode) link() syntax.Link {
	exact := syntax.Value{Kind: syntax.Bool, Bool: true}
	switch {
	case n.role == "iframe":
		return syntax.Call("locator", syntax.TextOf("iframe"))
	case n.role == "generic":
		return syntax.Call("getByText", syntax.TextOf(n.text), syntax.Value{}.With("exact", exact))
	case n.name == "":
		return syntax.Call("getByRole", syntax.TextOf(n.role))
	default:
		return syntax.Call("getByRole", syntax.TextOf(n.role), syntax.Value{}.With("name", syntax.TextOf(n.name)).With("exact", exact))
	}
}

// locatorOfRef names the element of a ref by what the snapshot shows of it. ByPlace is set if only its place among
// others tells it from them.
func locatorOfRef(snapshot, ref, id string) (locator string, byPlace bool, err error) {
	var document yaml.Node
	root := &ariaNode{}
	if yaml.Unmarshal([]byte(snapshot), &document) == nil && len(document.Content) > 0 {
		root.adopt(document.Content[0])
	}
	all := root.below(true)
	at := slices.IndexFunc(all, func(node *ariaNode) bool { return node.ref == ref })
	if at < 0 {
		return "", false, fmt.Errorf("no snapshot before it has the ref %.20s", ref)
	}
	node := all[at]
	links, byPlace := node.inItsFrame()
	if nameless := node.role == "generic" && node.text == ""; (byPlace || nameless) && id != "" {
		links, byPlace = []syntax.Link{syntax.Call("locator", syntax.TextOf("id="+id))}, false
	} else if nameless {
		return "", false, fmt.Errorf("the element %.20s has no role, no text and no id; import the saved session, which has its locator", ref)
	}
	for frame := node.frame(); frame != root; frame = frame.frame() {
		way, _ := frame.inItsFrame()
		links = slices.Concat(way, []syntax.Link{syntax.Call("contentFrame")}, links)
	}
	return syntax.ChainOf(links...).String(), byPlace, nil
}

func (n *ariaNode) inItsFrame() (links []syntax.Link, byPlace bool) {
	frame := n.frame()
	alike := n.like(frame)
	if len(alike) == 1 {
		return []syntax.Link{n.link()}, false
	}
	for around := n.parent; around != frame; around = around.parent {
		if around.role == "generic" || len(n.like(around)) != 1 {
			continue
		}
		if scope := around.byWords(frame); scope != nil {
			return append(scope, n.link()), false
		}
	}
	return []syntax.Link{n.link(), syntax.Call("nth", syntax.Value{Kind: syntax.Number, Number: float64(slices.Index(alike, n))})}, true
}

// byWords names a node by its role, and if need be by a text that no other of that role has. It is nil if there is none.
func (n *ariaNode) byWords(frame *ariaNode) []syntax.Link {
	others := slices.DeleteFunc(n.like(frame), func(other *ariaNode) bool { return other == n })
	if len(others) == 0 {
		return []syntax.Link{n.link()}
	}
	var theirs strings.Builder
	for _, other := range others {
		for _, node := range append(other.below(false), other) {
			theirs.WriteString(strings.ToLower(node.name+node.text) + "\n")
		}
	}
	for _, words := range n.words() {
		if !strings.Contains(theirs.String(), strings.ToLower(words)) {
			return []syntax.Link{n.link(), syntax.Call("filter", syntax.Value{}.With("hasText", syntax.TextOf(words)))}
		}
	}
	return nil
}
