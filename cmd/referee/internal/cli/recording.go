package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"referee/referee/convert"
)

// DeclareImport declares the flags that say what a person adds to a recording.
func DeclareImport(flags *pflag.FlagSet, wanted *convert.Import, usualRule string) {
	flags.StringVar(&wanted.Rule, "rule", "", "the `ID` of the rule that should hold (default "+usualRule+")")
	flags.StringVar(&wanted.Condition, "condition", "", "a `CONDITION` that should hold, in place of a rule")
	flags.StringArrayVar(&wanted.Observe, "observe", nil, "read `NAME=AS:SELECTOR` for the rule or the condition; may be repeated")
	flags.StringVar(&wanted.Title, "title", "", "the `TEXT` that says what is wrong (default: the recording's title)")
	flags.StringVar(&wanted.Account, "account", "", "sign in with the project's account of this `NAME`")
}

// ReadRecording is ReadInput for what may also be a folder of Playwright's.
func ReadRecording(stdin io.Reader, path string) (name string, data []byte, err error) {
	if path == standardInput || !isFolder(path) {
		return ReadInput(stdin, path)
	}
	data, err = convert.Pack(os.DirFS(path))
	return path, data, err
}

// IsPlaywrights reports whether a path is one of Playwright's files by its name, or a folder with a trace or a session.
func IsPlaywrights(path string) bool {
	entries, err := os.ReadDir(path)
	if err == nil {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			return entry.Name() == "trace.zip" || entry.Name() == "session.md" || exists(filepath.Join(path, entry.Name(), "session.md")) || filepath.Ext(entry.Name()) == ".trace"
		})
	}
	return filepath.Base(path) == "session.md" || slices.Contains([]string{".zip", ".trace", ".js", ".mjs", ".ts", ".py"}, strings.ToLower(filepath.Ext(path)))
}
