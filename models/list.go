package models

import (
	"strings"
	"time"
)

// FindingFilter narrows a list of findings. A field that is zero does not.
type FindingFilter struct {
	// Search holds words, each of which must start a word of a finding's number, title, rule, source, path or Seen.
	Search string
	Reason Reason
	Rule   string
	// Source is the one that reported the finding first.
	Source      string
	Environment string
	// BaseURL keeps to one site that is not the default one.
	BaseURL string
	// WithoutBlocked leaves out the findings whose replays were blocked.
	WithoutBlocked bool
	// NoRule keeps to finders' own conditions that failed in every replay. Their rows go by their source's record.
	NoRule bool
}

// FindingCount is how many findings of a list have one reason and one rule.
type FindingCount struct {
	Reason Reason
	Rule   string
	Count  int
}

// HasNoRule reports whether these are finders' own conditions that failed in every replay.
func (c FindingCount) HasNoRule() bool {
	return c.Reason == ReasonScore && strings.HasPrefix(c.Rule, "agent:")
}

// Neighbours are the findings before and after one in a list. Each is 0 at its end of the list.
type Neighbours struct {
	Previous, Next int64
}

// Marks are the results of a run's attempts, each as its first letter.
type Marks string

// Marks returns the results of the attempts in short.
func (r Run) Marks() Marks {
	var marks Marks
	for _, attempt := range r.Attempts {
		marks += attempt.Result.mark()
	}
	return marks
}

func (r Result) mark() Marks { return Marks(r[:min(1, len(r))]) }

// Results spells the marks out.
func (m Marks) Results() []Result {
	var results []Result
	for _, letter := range m {
		for _, result := range []Result{ResultReproduced, ResultHeld, ResultBlocked, ResultError} {
			if result.mark() == Marks(letter) {
				results = append(results, result)
			}
		}
	}
	return results
}

// Precedent is a decision on another finding of the same rule.
type Precedent struct {
	FindingID int64
	Title     string
	Path      string
	Choice    Choice
	Note      string
	By        string
	At        time.Time
	// Undone is true of a decision that has been withdrawn since.
	Undone bool
}
