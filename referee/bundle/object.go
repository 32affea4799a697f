package bundle

import (
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

// object is a mapping with known keys, which may be written in any letter case.
type object struct {
	value
	known map[string]*node
	// misspelt has the keys that an unknown key most likely stands for. They are not reported as missing too.
	misspelt []string
}

// object checks the keys of a mapping. Keys that start with x- are allowed everywhere.
func (v value) object(keys ...string) object {
	o := object{value: v, known: map[string]*node{}}
	if !v.is(shapeMapping) {
		if v.present() && v.shape != shapeNull {
			o.misspelt = keys
		}
		return o
	}
	spelling := map[string]string{}
	for i, key := range v.keys {
		at := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(key.text)) })
		switch {
		case models.IsExtension(key.text) || len(v.reader.list) >= maxFaults:
		case at < 0:
			o.unknown(key, keys)
		case o.known[keys[at]] == nil:
			o.known[keys[at]], spelling[keys[at]] = v.children[i], key.text
		case spelling[keys[at]] != key.text:
			v.reader.addAt(join(v.field, keys[at]), key.line, "is given twice, in different letter case; keep one")
		}
	}
	return o
}

func (o *object) unknown(key *node, keys []string) {
	nearest := models.Nearest(key.text, keys)
	o.misspelt = append(o.misspelt, nearest)
	field := join(o.field, key.text)
	if o.secret && nearest == "" {
		// An unquoted password with a comma in it ends as a key.
		field = o.field
	}
	o.reader.addAt(field, key.line, "unknown key; "+suggest(key.text, keys))
}

// get returns the value of a key, which is absent if the mapping does not have it.
func (o object) get(key string) value {
	field := join(o.field, key)
	if child := o.known[key]; child != nil {
		return o.child(field, child)
	}
	if slices.Contains(o.misspelt, key) {
		o.reader.excused = append(o.reader.excused, field)
	}
	return value{reader: o.reader, field: field, secret: o.secret}
}

// screen refuses what no field may be or hold. It reports whether the value is within the limits, and so safe to read.
func (v value) screen() bool {
	switch {
	case v.size > maxBytes:
		v.fail("it is larger than the limit of 1 MiB; shorten its texts or its files")
	case v.depth > maxDepth:
		v.fail("it nests %d deep, and the limit is %d; flatten it", v.depth, maxDepth)
	default:
		v.reader.screen(v.field, v.node)
		return true
	}
	return false
}

func (r *reader) screen(field string, n *node) {
	if strings.Contains(n.text, "\x00") {
		r.addAt(field, n.line, nulMessage)
	}
	first := map[string]int{}
	for i, child := range n.children {
		if n.shape == shapeList {
			r.screen(item(field, i), child)
			continue
		}
		key := n.keys[i]
		if line, twice := first[key.text]; twice {
			r.addAt(join(field, key.text), key.line, fmt.Sprintf("is given twice (first on line %d); keep one", line))
		}
		first[key.text] = key.line
		r.screen(join(field, key.text), key)
		r.screen(join(field, key.text), child)
	}
}
