package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/report"
	"referee/models"
)

const standardInput = "-"

// ReadInput reads a file or standard input, and returns the name by which messages know it.
func ReadInput(stdin io.Reader, path string) (name string, data []byte, err error) {
	if path == standardInput {
		data, err = io.ReadAll(stdin)
		return "standard input", data, err
	}
	data, err = os.ReadFile(path)
	return path, data, err
}

// BundleFiles lists the files of bundles in a folder and below it, by name. Any other path stands for itself.
// It passes over hidden names, the evidence of earlier checks, and the paths in others.
func BundleFiles(path string, others ...string) ([]string, error) {
	if path == standardInput || !isFolder(path) {
		return []string{path}, nil
	}
	var files []string
	var unread []error
	// The separator makes WalkDir follow a path that is a link to a folder.
	root := path + string(filepath.Separator)
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		passed := file != root && (strings.HasPrefix(filepath.Base(file), ".") || isAnyOf(file, others))
		switch {
		case err != nil:
			unread = append(unread, err)
		case entry.IsDir() && (passed || exists(filepath.Join(file, report.VerdictFile))):
			return filepath.SkipDir
		case !entry.IsDir() && !passed && IsBundleFile(file):
			files = append(files, file)
		}
		return nil
	})
	if err = errors.Join(append(unread, err)...); err == nil && len(files) == 0 {
		err = errors.New("this folder has no .json, .jsonl, .ndjson, .yaml or .yml file of bundles")
	}
	return files, err
}

// IsBundleFile goes by the name alone.
func IsBundleFile(path string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isAnyOf(path string, others []string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		otherInfo, err := os.Stat(other)
		return err == nil && os.SameFile(info, otherInfo)
	})
}

// PrintFaults writes a line for each fault of an input, in the form that editors jump to: file:line: field: message.
func PrintFaults(w io.Writer, file string, line int, err error) {
	faults := []models.Fault{{Message: err.Error()}}
	if invalid, known := errors.AsType[*models.Error](err); known && len(invalid.Faults) > 0 {
		faults = invalid.Faults
	} else if failed, known := errors.AsType[*fs.PathError](err); known {
		file, faults[0].Message = failed.Path, "cannot be read: "+failed.Err.Error()
	}
	for _, fault := range faults {
		fmt.Fprintln(w, report.Plain(Place(cmp.Or(file, "referee"), cmp.Or(fault.Line, line))+": "+fault.String()))
	}
}

// Place names a line of a file, or with no line the file.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// NeedsFiles checks the arguments of a command that reads bundles.
func NeedsFiles(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a file or a folder of bundles, or - for standard input")
	}
	return nil
}
