package offline

import (
	"io"

	"referee/cmd/referee/internal/cli"
	"referee/referee/bundle"
	"referee/referee/judge"
)

// readFindings reads every bundle that the arguments lead to. It reports what is bad, and goes on.
func readFindings(j *judging, stdin io.Reader, paths []string) []finding {
	var findings []finding
	for _, path := range paths {
		files, err := cli.BundleFiles(path, j.flags.project, j.flags.out)
		if err != nil {
			j.Refuse(path, 0, err)
		}
		for _, file := range files {
			findings = append(findings, readFile(j, stdin, file)...)
		}
	}
	return findings
}

func readFile(j *judging, stdin io.Reader, path string) []finding {
	file, data, err := cli.ReadInput(stdin, path)
	var entries []bundle.Entry
	if err == nil {
		entries, err = bundle.ReadFor(data, j.project, "cli")
	}
	if err != nil {
		j.Refuse(file, 0, err)
	}

	var findings []finding
	for _, entry := range entries {
		found := finding{place: cli.Place(file, entry.Line), check: entry.Check}
		if entry.Err != nil {
			j.Refuse(file, entry.Line, entry.Err)
			if !bundle.IsEmpty(entry.Err) {
				continue
			}
			found.empty = new(judge.Empty(entry.Bundle, entry.Err))
		}
		findings = append(findings, found)
	}
	return findings
}
