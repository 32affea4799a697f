package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
)

// Entry is one finding of a file.
type Entry struct {
	bundle.CodeEntry
	// withdrawn is set, with its explanation, if the finder's own file says that this is nothing to report.
	withdrawn models.Reason
	because   string
	// byTool is set for one from SARIF. A tool does not make files up.
	byTool bool
}

// Read reads SARIF 2.1.0 or Referee's own format. A bad finding spares the others.
func Read(data []byte) ([]Entry, error) {
	text, err := bundle.Text(data)
	if err != nil {
		return nil, err
	}
	if looksLikeSARIF(text) {
		return readSARIF(text)
	}
	own, err := bundle.ReadCode(data)
	entries := make([]Entry, len(own))
	for i, entry := range own {
		entries[i].CodeEntry = entry
	}
	return entries, err
}

// Judge scores the entries that could be read, holds them against the repository if there is one, and merges those
// that say the same. The verdicts are in the order of the entries.
func Judge(entries []Entry, table models.Review, repository *Repository) []models.CodeVerdict {
	var verdicts []models.CodeVerdict
	first := map[string]int{}
	for _, entry := range entries {
		if entry.Err != nil {
			continue
		}
		v := Score(entry.Finding, table, models.Record{})
		if v.Path != "" {
			v.Path = cleanPath(v.Path)
		}
		if entry.withdrawn != "" {
			reject(&v, entry.withdrawn, entry.because)
		} else if repository != nil {
			repository.verify(&v)
		}
		// A source that has its snippet wrong takes nothing from one that has it right.
		key := fmt.Sprintf("%s\x00%d", kindOf(v.CodeFinding), v.TrueLine())
		if Rejected(v) {
			key += string(v.Reason)
		}
		if at, seen := first[key]; seen {
			verdicts[at] = merge(verdicts[at], v)
		} else {
			first[key] = len(verdicts)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func cleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// kindOf is what findings at one place must share to be one: their file and pattern or, with no pattern, their words.
func kindOf(finding models.CodeFinding) string {
	if finding.Pattern == "" || finding.Pattern == models.NoPattern {
		return finding.Path + "\x00\x00" + strings.ToLower(finding.Title)
	}
	return finding.Path + "\x00" + finding.Pattern
}

// merge keeps the best-founded account. Factors of several sources are not added up: more sources raise no score.
func merge(kept, other models.CodeVerdict) models.CodeVerdict {
	sources := kept.Sources
	for _, source := range other.Sources {
		if !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if other.Score > kept.Score {
		kept = other
	}
	kept.Sources = sources
	return kept
}
