package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"referee/models"
)

// The limits on input.
const (
	maxFileBytes    = 64 << 20
	maxBytes        = 1 << 20
	maxDepth        = 32
	maxSteps        = 200
	maxObservations = 50
	maxDocuments    = 10_000
	maxTitle        = 500
)

var errTooManyDocuments = models.Errorf(models.ErrInvalid, "the input holds more than the limit of %d documents; split it into several files", maxDocuments)

// document is one top-level value of a file, or the reason why a part of the file could not be read.
type document struct {
	root *node
	err  error
	// suspect is a slip that leaves valid YAML with another meaning. If the document is refused, that is why.
	suspect error
}

// syntaxError is a fault that leaves nothing of a document to read.
type syntaxError struct {
	line    int
	message string
}

func (e syntaxError) Error() string { return e.message }

func (d document) fault() models.Fault { return faultOf(d.err) }

func faultOf(err error) models.Fault {
	syntax, _ := errors.AsType[syntaxError](err)
	return models.Fault{Line: syntax.line, Message: err.Error()}
}

// section is a run of lines that is parsed by itself, so that a fault in it spares the others.
type section struct {
	line  int
	lines []string
}

// documents splits a file into its values, however it was saved.
func documents(data []byte) ([]document, error) {
	if len(data) > maxFileBytes {
		return nil, models.Errorf(models.ErrInvalid, "the input is larger than the limit of 64 MiB; split it into several files")
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, models.Errorf(models.ErrInvalid, "this is a zip, and no bundle; `referee import playwright` makes one of a trace.zip")
	}
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	var parts []section
	for _, fenced := range unfence(strings.Split(text, "\n")) {
		parts = append(parts, slices.DeleteFunc(fenced.splitAtMarkers(), section.isBlank)...)
	}
	if len(parts) > maxDocuments {
		return nil, errTooManyDocuments
	}
	var found []document
	for _, part := range parts {
		if found = append(found, part.parse()...); len(found) > maxDocuments {
			return nil, errTooManyDocuments
		}
	}
	return found, nil
}

func (s section) isBlank() bool {
	return !slices.ContainsFunc(s.lines, func(line string) bool { return strings.TrimSpace(line) != "" })
}

// Text returns a file's text in UTF-8, with plain line ends and no byte order marks.
func Text(data []byte) (string, error) {
	if order, isUTF16 := byteOrder(data); isUTF16 {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return "", models.Errorf(models.ErrInvalid, "the input starts as UTF-16 but is not; save it as UTF-8")
		}
		data = decoded
	}
	// Files that were joined with cat have a mark at the start of each.
	lineEnds := strings.NewReplacer("\r\n\uFEFF", "\n", "\r\n", "\n", "\r", "\n", "\n\uFEFF", "\n")
	return lineEnds.Replace(strings.TrimPrefix(string(data), "\uFEFF")), nil
}

func byteOrder(data []byte) (order unicode.Endianness, isUTF16 bool) {
	switch {
	case len(data) < 2:
		return order, false
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	default:
		return unicode.BigEndian, bytes.HasPrefix(data, []byte{0xFE, 0xFF}) || data[0] == 0 && data[1] != 0
	}
}

// unfence returns the JSON and YAML code blocks of a Markdown text, or the whole of any other text.
// An indented fence is left alone: it belongs to a bundle's description.
func unfence(lines []string) []section {
	var blocks []section
	var fence string
	var wanted, isMarkdown bool
	for i, line := range lines {
		rest := strings.TrimLeft(line, "`")
		marks := line[:len(line)-len(rest)]
		language := strings.ToLower(strings.TrimSpace(rest))
		switch {
		case fence == "" && len(marks) >= 3:
			fence, isMarkdown = marks, true
			wanted = slices.Contains([]string{"", "json", "jsonl", "ndjson", "yaml", "yml"}, language)
			if wanted {
				blocks = append(blocks, section{line: i + 2})
			}
		case fence != "" && len(marks) >= len(fence) && language == "":
			fence = ""
		case fence != "" && wanted:
			block := &blocks[len(blocks)-1]
			block.lines = append(block.lines, line)
		}
	}
	if !isMarkdown {
		return []section{{line: 1, lines: lines}}
	}
	return blocks
}

var documentMarker = regexp.MustCompile(`^(?:(?:---|\.\.\.)(?:\s|$)|%YAML .*)`)

func (s section) splitAtMarkers() []section {
	parts := []section{{line: s.line}}
	for i, line := range s.lines {
		if marker := documentMarker.FindString(line); marker != "" {
			parts = append(parts, section{line: s.line + i})
			line = line[len(marker):]
		}
		part := &parts[len(parts)-1]
		part.lines = append(part.lines, line)
	}
	return parts
}

func (s section) parse() []document {
	text := strings.Join(s.lines, "\n")
	var jsonErr error
	if start := strings.TrimSpace(text); utf8.ValidString(text) && (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")) {
		var roots []*node
		if roots, jsonErr = parseJSON(text, s.line); jsonErr == nil {
			found := make([]document, len(roots))
			for i, root := range roots {
				found[i].root = root
			}
			return found
		}
	}
	if len(s.lines) > 1 && slices.ContainsFunc(s.lines, isJSONLine) {
		return s.parseLines()
	}
	for i, line := range s.lines {
		if !utf8.ValidString(line) {
			return []document{{err: syntaxError{s.line + i, "the text is not UTF-8; save the file as UTF-8"}}}
		}
		if strings.Contains(line, "\x00") {
			return []document{{err: syntaxError{s.line + i, nulMessage}}}
		}
	}
	root, err := parseYAML(text, s.line)
	switch suspect := s.commonSlip(); {
	case err != nil && suspect != nil:
		return []document{{err: suspect}}
	case err != nil && jsonErr != nil && looksLikeJSON.MatchString(text):
		return []document{{err: jsonErr}}
	case err == nil && root == nil:
		return nil
	default:
		return []document{{root, err, suspect}}
	}
}

var (
	slashLine   = regexp.MustCompile(`^\s*//`)
	blockText   = regexp.MustCompile(`: +[|>][+-]?\s*$`)
	noBreakLine = regexp.MustCompile(`^(?:\x{a0}|[ -]*\w+(?:\x{a0}+:|:\x{a0}))`)
)

// commonSlip stops at a block of text, such as a script, which may hold either.
func (s section) commonSlip() error {
	for i, line := range s.lines {
		switch {
		case slashLine.MatchString(line):
			return syntaxError{s.line + i, noSlashComments}
		case noBreakLine.MatchString(line):
			return syntaxError{s.line + i, plainSpaces}
		case blockText.MatchString(line):
			return nil
		}
	}
	return nil
}

var looksLikeJSON = regexp.MustCompile(`^[\s\[{]*(?:"|$)`)

func isJSONLine(line string) bool { return strings.HasPrefix(line, "{") && json.Valid([]byte(line)) }

// parseLines reads JSON Lines of which some are broken, or a broken list with one item on each line.
func (s section) parseLines() []document {
	var found []document
	for i, line := range s.lines {
		if line = strings.TrimSuffix(strings.TrimSpace(line), ","); line != "[" && line != "]" && len(found) <= maxDocuments {
			found = append(found, section{line: s.line + i, lines: []string{line}}.parse()...)
		}
	}
	return found
}
