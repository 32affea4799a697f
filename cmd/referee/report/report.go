// Package report writes verdicts for people and for programs: as text, JSON Lines, JUnit XML and folders of evidence.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"referee/models"
	"referee/referee/judge"
)

// Result is a verdict, with where its finding came from and where its evidence went.
type Result struct {
	// Place is a file and a line, or a page.
	Place   string
	Verdict models.Verdict
	// RuleTitle puts the condition into words. It is empty for a bundle's own condition.
	RuleTitle string
	Folder    string
	// Excused is true of a finding that stands, and is not to fail the build.
	Excused bool
}

// Stands reports whether a finding should fail a build: it is not rejected, and passed the bar or is critical.
func Stands(v models.Verdict) bool {
	return v.Route != models.RouteRejected && v.Reason != models.ReasonState && (v.Critical || judge.PassedBar(v))
}

// Undecided reports whether the replays could not tell if a finding is real.
func Undecided(v models.Verdict) bool {
	return v.Reason == models.ReasonBlocked || v.Reason == models.ReasonError || v.Reason == models.ReasonState
}

// JSON writes a verdict, or a finding with its verdict, on one line.
func JSON[V models.Verdict | models.Finding](w io.Writer, v V) error {
	line, err := encode(v, "")
	if err != nil {
		return err
	}
	_, err = w.Write(line)
	return err
}

func encode[V models.Verdict | models.Finding](v V, indent string) ([]byte, error) {
	var plain, safe bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		return nil, fmt.Errorf("writing the verdict as JSON: %w", err)
	}
	// JSON allows some characters that a terminal would obey.
	for _, letter := range plain.String() {
		if letter != '\n' && isCommand(letter) {
			fmt.Fprintf(&safe, `\u%04x`, letter)
		} else {
			safe.WriteRune(letter)
		}
	}
	return safe.Bytes(), nil
}
