package localpg

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// findBinaries returns the folder of initdb and postgres: those on the PATH, or else the newest that a package
// manager has put out of its sight. Existing data can be opened only by the major version that wrote it.
func findBinaries(ctx context.Context, major string) (string, error) {
	var candidates []string
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin/initdb",
		"/usr/pgsql-*/bin/initdb",
		"/usr/libexec/postgresql*/initdb",
		"/opt/homebrew/opt/postgresql*/bin/initdb",
		"/usr/local/opt/postgresql*/bin/initdb",
		"/Applications/Postgres.app/Contents/Versions/*/bin/initdb",
	} {
		matches, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
		slices.Reverse(matches)
		candidates = append(candidates, matches...)
	}
	if onPath, err := exec.LookPath("initdb"); err == nil {
		candidates = slices.Insert(candidates, 0, onPath)
	}
	return chooseBinaries(ctx, candidates, major)
}

func chooseBinaries(ctx context.Context, candidates []string, major string) (string, error) {
	wanted := regexp.MustCompile(`\(PostgreSQL\) ` + cmp.Or(regexp.QuoteMeta(major), `\d+`) + `(\D|$)`)
	for _, initdb := range candidates {
		initdb, err := filepath.EvalSymlinks(initdb)
		if err != nil {
			continue
		}
		// Client-only packages bring initdb without the server.
		dir := filepath.Dir(initdb)
		if version, err := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version").Output(); err == nil && wanted.Match(version) {
			return dir, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if major != "" {
		return "", fmt.Errorf("the data folder was written by PostgreSQL %s, which is not installed; install that version", major)
	}
	return "", fmt.Errorf("PostgreSQL is not installed; run `%s`, or name a database with --database-url", installCommand())
}

func installCommand() string {
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	switch {
	case runtime.GOOS == "darwin":
		return "brew install postgresql@17"
	case has("dnf"):
		return "sudo dnf install postgresql-server"
	case has("apk"):
		return "sudo apk add postgresql"
	case has("pacman"):
		return "sudo pacman -S postgresql"
	default:
		return "sudo apt-get install postgresql"
	}
}
