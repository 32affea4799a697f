package models

import (
	"maps"
	"slices"
)

// BaselineResult says whether a finding is to be blamed on the version that it was found in.
type BaselineResult string

// The results of a comparison.
const (
	BaselineNew          BaselineResult = "new"
	BaselineAlreadyThere BaselineResult = "already_there"
	BaselineUnknown      BaselineResult = "unknown"
)

// Baseline is a finding's replays on another version of the site.
type Baseline struct {
	Result      BaselineResult `json:"result"`
	Environment string         `json:"environment"`
	BaseURL     string         `json:"base_url"`
	// Why says how the result came about, in words that follow "On the baseline,".
	Why      string    `json:"why"`
	Attempts []Attempt `json:"attempts"`
}

// Shown returns the attempt that best explains the result. It is zero if none was made.
func (b Baseline) Shown() Attempt {
	if shown := (Run{Attempts: b.Attempts}).Shown(); shown >= 0 {
		return b.Attempts[shown]
	}
	return Attempt{}
}

// Compared is the result on the baseline, or empty if the run was compared with none.
func (r Run) Compared() BaselineResult {
	if r.Baseline == nil {
		return ""
	}
	return r.Baseline.Result
}

// BaselineSite returns the site that this one's findings are compared with, if there is one.
func (p Project) BaselineSite() (site Site, found bool) {
	whole := p.whole()
	environment, isNamed := whole.Environments[p.Baseline]
	switch {
	case p.Baseline == "":
		return Site{}, false
	case isNamed:
		site = Site{Environment: p.Baseline, BaseURL: environment.BaseURL}
	case p.Baseline != DefaultEnvironment:
		site, _ = whole.SiteAt(p.Baseline) // ComparedWith has given an address.
	}
	return site, site.BaseURL != p.Site().BaseURL
}

// ComparedWith returns the project with one baseline for all of its environments. An address that is none of theirs
// becomes an environment that has everything from the project.
func (p Project) ComparedWith(baseURL string) Project {
	whole := p.whole()
	whole.Baseline, whole.Environments = baseURL, maps.Collect(maps.All(whole.Environments))
	baseline, known := whole.SiteAt(baseURL)
	for name, environment := range whole.Environments {
		if name != baseline.Environment || environment.IsPattern() {
			environment.Baseline = baseURL
		}
		whole.Environments[name] = environment
	}
	if !known {
		whole.Environments["--baseline"] = Environment{BaseURL: baseURL}
	}
	return whole.At(p.Site())
}

// WritingToBaseline returns the project with replays free to write to each of its baselines.
func (p Project) WritingToBaseline() Project {
	whole := p.whole()
	whole.BaselineWrites, whole.Environments = true, maps.Clone(whole.Environments)
	for name, environment := range whole.Environments {
		environment.BaselineWrites = true
		whole.Environments[name] = environment
	}
	return whole.At(p.Site())
}

// IsReadOnly reports whether this site is the baseline of another that may not write to it.
func (p Project) IsReadOnly() bool {
	whole, name := p.whole(), p.Site().Name()
	if whole.Baseline == name && !whole.BaselineWrites {
		return true
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(whole.Environments)), func(e Environment) bool { return e.Baseline == name && !e.BaselineWrites })
}
