package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"referee/models"
)

const (
	// snippetReach is how many lines a finder may be off.
	snippetReach = 5
	maxFileBytes = 32 << 20
)

// Repository is the code that findings are about. No path leads out of it, by .. or by a link.
type Repository struct {
	root *os.Root
	// folders are its absolute path, as given and with links followed.
	folders []string
	// changed is nil unless only changed lines count.
	changed changes

	cachedPath  string
	cachedLines []string
}

// OpenRepository opens a folder. Close must be called.
func OpenRepository(folder string) (*Repository, error) {
	root, err := os.OpenRoot(folder)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, models.Errorf(models.ErrInvalid, "cannot open the repository %s: %v", folder, failed.Err)
	} else if err != nil {
		return nil, err
	}
	absolute, _ := filepath.Abs(folder)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return &Repository{root: root, folders: []string{absolute, resolved}}, nil
}

// Close releases the folder.
func (r *Repository) Close() error { return r.root.Close() }

// CheckPaths refuses a tool's report of which not one file is in the repository. Its paths start elsewhere, and to reject
// all of its findings would pass for a clean run.
func (r *Repository) CheckPaths(entries []Entry) error {
	var missed string
	for _, entry := range entries {
		if !entry.byTool || entry.withdrawn != "" || entry.Finding.Path == "" {
			continue
		}
		if _, err := r.root.Stat(r.within(cleanPath(entry.Finding.Path))); err == nil {
			return nil
		}
		missed = entry.Finding.Path
	}
	if missed == "" {
		return nil
	}
	return models.Errorf(models.ErrInvalid, "none of its files is in %s, such as %.200s; give --repo the folder that the tool ran in, "+
		"or have the tool write paths from the repository's root", r.folders[0], missed)
}

// within makes an absolute path relative, if it lies in the repository.
func (r *Repository) within(path string) string {
	for _, folder := range r.folders {
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return path
}

// verify rejects a finding whose code is not there, or has not changed. One with no snippet is given its line as one.
func (r *Repository) verify(v *models.CodeVerdict) {
	v.Path = r.within(v.Path)
	from, to, err := r.locate(v.CodeFinding)
	if err != nil {
		reject(v, models.ReasonNotFound, "Not found: "+err.Error()+".")
		return
	}
	if v.Line < from || v.Line > to {
		v.FoundAt = from
	}
	if squeeze(v.Snippet) == "" && v.Line > 0 {
		v.Snippet = strings.ToValidUTF8(strings.ReplaceAll(r.cachedLines[v.Line-1], "\x00", ""), "")
		v.Snippet = strings.TrimSpace(fmt.Sprintf("%.500s", v.Snippet))
	}
	if r.changed != nil && !r.changed.touch(v.Path, from, to) {
		reject(v, models.ReasonNotInDiff, "The change does not touch "+v.Place()+".")
	}
}

// locate returns the first and last line of a finding's code, which are 0 for a whole file.
func (r *Repository) locate(finding models.CodeFinding) (from, to int, err error) {
	lines, err := r.lines(finding.Path)
	switch {
	case err != nil:
		return 0, 0, err
	case finding.Line > len(lines):
		return 0, 0, fmt.Errorf("%s has %d lines, so there is no line %d", finding.Path, len(lines), finding.Line)
	case squeeze(finding.Snippet) == "":
		return finding.Line, finding.Line, nil
	}
	from, to, distance := nearest(lines, squeeze(finding.Snippet), finding.Line)
	switch {
	case from == 0:
		return 0, 0, fmt.Errorf("the snippet is nowhere in %s", finding.Path)
	case finding.Line > 0 && distance > snippetReach:
		return 0, 0, fmt.Errorf("the snippet stands at line %d of %s, more than %d lines from line %d", from, finding.Path, snippetReach, finding.Line)
	default:
		return from, to, nil
	}
}

func (r *Repository) lines(path string) ([]string, error) {
	if path == "" {
		return nil, errors.New("the finding names no file")
	}
	if path == r.cachedPath {
		return r.cachedLines, nil
	}
	info, err := r.root.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the repository has no file %s", path)
	}
	if info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB, and was not read", path, maxFileBytes>>20)
	}
	content, err := r.root.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read", path)
	}
	r.cachedPath, r.cachedLines = path, nil
	for line := range strings.Lines(string(content)) {
		r.cachedLines = append(r.cachedLines, line)
	}
	return r.cachedLines, nil
}

// squeeze drops all white space, so that indentation, wrapping and line ends make no difference.
func squeeze(code string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsSpace(char) || char == '\uFEFF' {
			return -1
		}
		return char
	}, code)
}

// nearest finds the lines of the occurrence of a squeezed snippet that is closest to a line. They are 0 if there is none.
func nearest(lines []string, snippet string, line int) (from, to, distance int) {
	var whole strings.Builder
	ends := make([]int, len(lines))
	for i, text := range lines {
		whole.WriteString(squeeze(text))
		ends[i] = whole.Len()
	}
	lineAt := func(offset int) int {
		index, _ := slices.BinarySearch(ends, offset+1)
		return index + 1
	}
	for at, code := 0, whole.String(); ; at++ {
		next := strings.Index(code[at:], snippet)
		if next < 0 {
			return from, to, distance
		}
		at += next
		first, last := lineAt(at), lineAt(at+len(snippet)-1)
		if off := max(first-line, line-last, 0); from == 0 || off < distance {
			from, to, distance = first, last, off
		}
	}
}
