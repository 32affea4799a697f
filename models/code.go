package models

import (
	"cmp"
	"fmt"
)

// OracleReview marks the rules of code-review findings, which no replay can test. It has no weight.
const OracleReview Oracle = "review"

// CodeFinding is what a reviewer or a linter says about a place in the code.
type CodeFinding struct {
	Title string `json:"title"`
	Path  string `json:"path"`
	// Line counts from 1. It is 0 for a finding about the whole file.
	Line        int      `json:"line"`
	Snippet     string   `json:"snippet,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	Factors     []string `json:"factors,omitempty"`
	Source      string   `json:"source,omitempty"`
	Description string   `json:"description,omitempty"`
}

// Band is a range of code-review scores.
type Band string

// The bands, highest first.
const (
	BandHigh       Band = "HIGH"
	BandMedium     Band = "MEDIUM"
	BandLow        Band = "LOW"
	BandSuppressed Band = "SUPPRESSED"
)

// Action is what the author of the code is asked to do about a reported finding in the band.
func (b Band) Action() string {
	switch b {
	case BandHigh:
		return "must address"
	case BandMedium:
		return "should address"
	case BandLow:
		return "consider"
	default:
		return "speculative"
	}
}

// Term is one of the numbers that a code-review score is the sum of.
type Term struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// CodeVerdict is a code-review finding with its score.
type CodeVerdict struct {
	CodeFinding
	// FoundAt is the line at which the repository has the snippet, where that is not Line.
	FoundAt int      `json:"found_at,omitempty"`
	Sources []string `json:"sources,omitempty"`
	// Terms are the base, and then each factor once.
	Terms       []Term  `json:"terms"`
	Score       float64 `json:"score"`
	Band        Band    `json:"band"`
	Reported    bool    `json:"reported"`
	Speculative bool    `json:"speculative"`
	Reason      Reason  `json:"reason"`
	Why         string  `json:"why"`
	// URL is the finding's page, once it has been submitted.
	URL string `json:"url,omitempty"`
}

// TrueLine is the line at which the code stands, as far as that is known.
func (v CodeVerdict) TrueLine() int { return cmp.Or(v.FoundAt, v.Line) }

// Place is the path with the line.
func (v CodeVerdict) Place() string {
	if v.TrueLine() == 0 {
		return v.Path
	}
	return fmt.Sprintf("%s:%d", v.Path, v.TrueLine())
}

// Review is a project's changes to the scoring of code-review findings.
type Review struct {
	Threshold *float64           `json:"threshold,omitempty"`
	Bases     map[string]float64 `json:"bases,omitempty"`
	Factors   map[string]float64 `json:"factors,omitempty"`
}
