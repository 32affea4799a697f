package bundle

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"referee/models"
)

// expandShortStep returns the mapping that a one-line step stands for, or nil after recording a fault.
// Variables are filled in later, field by field, so that no password can change how the line is split.
func expandShortStep(v value, actions []models.Action) *node {
	if v.cut || v.shape == shapeList {
		v.str()
		return nil
	}
	verb, rest := strings.TrimSpace(v.text), ""
	if at := strings.IndexFunc(verb, unicode.IsSpace); at >= 0 {
		verb, rest = verb[:at], strings.TrimSpace(verb[at:])
	}
	action := models.Action(strings.ToLower(verb))
	switch {
	case verb == "":
		v.fail("the step is empty; write one such as click text=Buy, or remove it")
		return nil
	case !slices.Contains(actions, action):
		v.fail("%s is not an action; %s", v.shown(verb), suggest(verb, words(actions)))
		return nil
	}
	fields, problem := shortFields(action, rest)
	if problem != "" {
		v.fail("%s", problem)
		return nil
	}
	step := newContainer(shapeMapping, v.line)
	for pair := range slices.Chunk(append([]string{"action", string(action)}, fields...), 2) {
		step.add(newScalar(shapeText, pair[0], v.line), newScalar(shapeText, pair[1], v.line))
		if strings.Contains(pair[1], "\x00") {
			v.fail(nulMessage)
		}
	}
	return step
}

// shortFields splits what follows the action into keys and their values, in turn.
func shortFields(action models.Action, rest string) (fields []string, problem string) {
	before, last, quoted := cutQuoted(rest)
	whole := rest
	if quoted && before == "" {
		whole = last
	}
	spec := action.Spec()
	if spec.Line == nil {
		return nil, string(action) + " has no one-line form; write a mapping with action, " + keysInWords(spec)
	}
	switch strings.Join(spec.Line, " ") {
	case "selector":
		return []string{"selector", rest}, ""
	case "selector value":
		if !quoted && (rest != "" || !spec.Needs("selector")) {
			return nil, "the value must come last, in straight quotes, as in " + string(action) + ` [name=size] "Large"`
		}
		return []string{"selector", before, "value", last}, ""
	case "selector key":
		if quoted {
			return []string{"selector", before, "key", last}, ""
		}
		if len(strings.Fields(rest)) > 1 {
			return nil, `after a selector the key must be in quotes, as in press [name=q] "Enter"`
		}
		return []string{"key", rest}, ""
	case "selector state":
		return waitFields(rest)
	case "":
		if rest != "" {
			return nil, string(action) + " takes nothing after it; remove the rest of the line"
		}
		return nil, ""
	default:
		return []string{spec.Line[0], whole}, ""
	}
}

func keysInWords(spec models.ActionSpec) string {
	keys := slices.Clone(spec.Required)
	for _, key := range spec.Optional {
		keys = append(keys, key+" (optional)")
	}
	return strings.Join(keys, ", ")
}

func waitFields(rest string) (fields []string, problem string) {
	isState := func(word string) bool {
		return slices.Contains(elementStates(), models.ElementState(strings.ToLower(word)))
	}
	if before, last, quoted := cutQuoted(rest); quoted && before != "" && !strings.HasSuffix(before, ">>") && isState(last) {
		return []string{"selector", before, "state", last}, ""
	}
	// As CSS, ".spinner hidden" would wait for an element called hidden.
	parts := strings.Fields(rest)
	if len(parts) > 1 && isState(strings.Trim(parts[len(parts)-1], "()")) && !strings.Contains(rest, "text=") && !strings.Contains(rest, "label=") {
		return nil, `the state must be in quotes, as in wait_for .spinner "hidden"`
	}
	return []string{"selector", rest}, ""
}

// cutQuoted splits off the last word if it is in quotes. It reads from the end, since a selector such as
// text=Sam's may hold a quote that never closes.
func cutQuoted(text string) (before, word string, found bool) {
	end := len(text) - 1
	if end < 1 || text[end] != '"' && text[end] != '\'' || isEscaped(text, end) {
		return "", "", false
	}
	start := end
	for start == end || start >= 0 && isEscaped(text, start) {
		start = strings.LastIndexByte(text[:start], text[end])
	}
	if start < 0 {
		return "", "", false
	}
	if previous, _ := utf8.DecodeLastRuneInString(text[:start]); start > 0 && !unicode.IsSpace(previous) {
		return "", "", false
	}
	return strings.TrimSpace(text[:start]), unescape(text[start+1:end], text[end]), true
}

func isEscaped(text string, at int) bool {
	return (at-len(strings.TrimRight(text[:at], `\`)))%2 == 1
}

// unescape reads backslash escapes as Go and JSON do. A backslash that starts none stays, as in C:\Users.
func unescape(text string, quote byte) string {
	var read strings.Builder
	for text != "" {
		char, _, rest, err := strconv.UnquoteChar(text, quote)
		if err != nil {
			char, rest = rune(text[0]), text[1:]
		}
		read.WriteRune(char)
		text = rest
	}
	return read.String()
}
