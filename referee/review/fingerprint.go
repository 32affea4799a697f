package review

import (
	"crypto/sha256"
	"fmt"

	"referee/models"
)

// Fingerprints identifies each finding by its file, pattern and snippet, so that it stays the same while lines are
// added around it, and becomes another once its code changes. Equal snippets in one file are told apart by their
// order. A finding with no snippet has only its line to go by.
func Fingerprints(verdicts []models.CodeVerdict) []models.Fingerprint {
	keys := make([]string, len(verdicts))
	lines := map[string][]int{}
	for i, v := range verdicts {
		if keys[i] = kindOf(v.CodeFinding) + "\x00" + squeeze(v.Snippet); squeeze(v.Snippet) == "" {
			keys[i] += fmt.Sprint("\x00", v.Line)
		}
		lines[keys[i]] = append(lines[keys[i]], v.Line)
	}
	prints := make([]models.Fingerprint, len(verdicts))
	for i, v := range verdicts {
		earlier := 0
		for _, line := range lines[keys[i]] {
			if line < v.Line {
				earlier++
			}
		}
		prints[i] = models.Fingerprint(fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, keys[i], "\x00", earlier))))
	}
	return prints
}
