package review

import (
	"bytes"
	"context"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// changes has, for each changed file, the runs of lines that were added or altered.
type changes map[string][]span

type span struct{ first, last int }

// touch reports whether any of the lines has changed. Line 0 stands for the whole file.
func (c changes) touch(path string, first, last int) bool {
	spans, changed := c[path]
	return changed && (first == 0 || slices.ContainsFunc(spans, func(s span) bool { return s.first <= last && first <= s.last }))
}

// KeepToChanges makes only those lines count that differ from where the work tree branched off a base, as in a pull request.
func (r *Repository) KeepToChanges(ctx context.Context, base string) error {
	fork, err := r.git(ctx, "merge-base", "--end-of-options", base, "HEAD")
	if err != nil {
		return models.Errorf(models.ErrInvalid, "cannot find where this branched off %s (%v); in a shallow clone, fetch the history first", base, err)
	}
	// The flags overrule whatever in the user's configuration would change the form of the diff.
	diff, err := r.git(ctx, "diff", "--relative", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--no-color",
		"--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", strings.TrimSpace(fork), "--")
	if err != nil {
		return err
	}
	untracked, err := r.git(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return err
	}
	r.changed = parseDiff(diff)
	for path := range strings.SplitSeq(untracked, "\x00") {
		r.changed[path] = []span{{1, math.MaxInt}}
	}
	return nil
}

func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	var complaint bytes.Buffer
	command.Dir, command.Stderr = r.folders[0], &complaint
	output, err := command.Output()
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		if said == "" {
			said = err.Error()
		}
		return "", models.Errorf(models.ErrInvalid, "git %s: %s", args[0], said)
	}
	return string(output), nil
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

func parseDiff(diff string) changes {
	changed := changes{}
	// An added line that starts with ++ looks like a file's name, so names are read only before a file's first hunk.
	path, inHeader := "", false
	for line := range strings.SplitSeq(diff, "\n") {
		if strings.HasPrefix(line, "diff --git ") {
			inHeader = true
		} else if name, isName := strings.CutPrefix(line, "+++ "); isName && inHeader {
			name = strings.TrimSuffix(name, "\t")
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			path, inHeader = strings.TrimPrefix(name, "b/"), false
			changed[path] = nil
		} else if hunk := hunkHeader.FindStringSubmatch(line); hunk != nil {
			first, _ := strconv.Atoi(hunk[1])
			count, err := strconv.Atoi(hunk[2])
			if err != nil {
				count = 1
			}
			if count > 0 {
				changed[path] = append(changed[path], span{first, first + count - 1})
			}
		}
	}
	return changed
}
