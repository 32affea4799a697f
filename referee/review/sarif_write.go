package review

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"referee/models"
)

// In a SARIF message, brackets make links and braces stand for arguments.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// WriteSARIF writes the reported findings for code scanning. A result's rank is its score, from 0 to 100.
func WriteSARIF(w io.Writer, verdicts []models.CodeVerdict) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = "Referee"
	for _, v := range verdicts {
		if !v.Reported {
			continue
		}
		rule := models.Review{}.RuleOf(v.Pattern)
		if !slices.ContainsFunc(driver.Rules, func(listed sarifRule) bool { return listed.ID == rule.ID }) {
			driver.Rules = append(driver.Rules, sarifRule{ID: rule.ID, Description: sarifMessage{Text: rule.Title}})
		}
		result := sarifResult{
			RuleID: rule.ID, Level: levelOf(v.Band), Rank: exact(v.Score * 100),
			Message: sarifMessage{Text: sarifText.Replace(v.Title) + "\n\n" + v.Why}, Properties: sarifProperties{Tags: []string{string(v.Band)}},
		}
		result.Locations = []sarifLocation{locationOf(v)}
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

// locationOf gives a finding that names no file or no line a place too, since GitHub refuses a whole log for one without.
func locationOf(v models.CodeVerdict) (at sarifLocation) {
	at.Physical.Artifact.URI, at.Physical.Region.StartLine = (&url.URL{Path: cmp.Or(v.Path, "no-file")}).String(), 1
	if line := v.TrueLine(); line > 0 {
		at.Physical.Region.StartLine, at.Physical.Region.Snippet.Text = line, v.Snippet
	}
	return at
}

func levelOf(band models.Band) string {
	switch band {
	case models.BandHigh:
		return "error"
	case models.BandMedium:
		return "warning"
	default:
		return "note"
	}
}
