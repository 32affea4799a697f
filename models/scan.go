package models

import (
	"cmp"
	"fmt"
	"time"
)

// ScanSettings bound a project's scans, and tell them what to look at. Zero fields stand for the defaults.
type ScanSettings struct {
	// Start are the pages to begin at.
	Start []string `json:"start,omitempty"`
	Pages int      `json:"pages,omitempty"`
	// Depth is the number of links that may lie between a start page and any other.
	Depth *int `json:"depth,omitempty"`
	// Rate is the number of visits that may begin in a second.
	Rate float64 `json:"rate,omitempty"`
	// Exclude are patterns of the paths to keep off, with or without their queries.
	Exclude []string `json:"exclude,omitempty"`
	Account string   `json:"account,omitempty"`
	// Observe supplies the observations that rules leave open, as a bundle would.
	Observe   Observations `json:"observe,omitempty"`
	Sort      SortControl  `json:"sort,omitzero"`
	SkipRules []string     `json:"skip_rules,omitempty"`
	// Act lets it press buttons and send forms, Actions times at most, in an order that Seed decides.
	Act     bool `json:"act,omitempty"`
	Actions int  `json:"actions,omitempty"`
	Seed    int  `json:"seed,omitempty"`
	// EveryHours and OnDeploy have the server scan by itself.
	EveryHours int  `json:"every_hours,omitempty"`
	OnDeploy   bool `json:"on_deploy,omitempty"`
}

// SortControl is the control that sorts a listing, with the labels of its options for the two price orders.
type SortControl struct {
	Selector   string `json:"selector"`
	Ascending  string `json:"ascending,omitempty"`
	Descending string `json:"descending,omitempty"`
}

// WithDefaults fills in the bounds that the settings leave open.
func (s ScanSettings) WithDefaults() ScanSettings {
	s.Pages, s.Depth, s.Rate = cmp.Or(s.Pages, 100), cmp.Or(s.Depth, new(3)), cmp.Or(s.Rate, 4)
	s.Actions = cmp.Or(s.Actions, 300)
	return s
}

// ScanCoverage says how much of the site a scan has seen, so that finding nothing can be told from looking at nothing.
type ScanCoverage struct {
	Pages int `json:"pages"`
	// Unvisited counts the addresses that were found and not visited: beyond the bounds, or not yet reached.
	Unvisited int `json:"unvisited"`
	// Avoided counts the addresses that are excluded, or look as if they sign out or change something.
	Avoided int `json:"avoided"`
	// Kinds counts the pages of different shapes.
	Kinds int `json:"kinds"`
	// Acted is set if the scan was free to press buttons and send forms. Actions counts what it did with that.
	Acted   bool `json:"acted"`
	Actions int  `json:"actions"`
	// UntriedControls counts the clicks, choices and forms that were found and not tried, or could not be.
	UntriedControls int `json:"untried_controls"`
	// AvoidedControls counts the kinds of control that look as if they sign out, or do what is hard to undo.
	AvoidedControls int `json:"avoided_controls"`
	// Failures counts what has been found so far. None of it has been judged.
	Failures int `json:"failures"`
	// Applied counts the pages that each rule was held against.
	Applied map[string]int `json:"applied,omitempty"`
	// Gaps are the first few pages that could not be checked, and GapCount is the number of them all.
	Gaps     []ScanGap `json:"gaps,omitempty"`
	GapCount int       `json:"gap_count"`
}

// AddGap counts a page that could not be checked.
func (c *ScanCoverage) AddGap(page, reason string) {
	const mostNamed = 20
	if c.GapCount++; len(c.Gaps) < mostNamed {
		c.Gaps = append(c.Gaps, ScanGap{Page: page, Reason: reason})
	}
}

// ControlsInWords says what was done on the pages, besides opening them.
func (c ScanCoverage) ControlsInWords() string {
	if !c.Acted {
		return fmt.Sprintf("Kinds of page: %d. Script links not followed: %d. No button was pressed and no form sent, since the scan did not act.",
			c.Kinds, c.UntriedControls+c.AvoidedControls)
	}
	return fmt.Sprintf("Kinds of page: %d. Actions done: %d. Not tried: %d. Controls avoided as destructive: %d.", c.Kinds, c.Actions, c.UntriedControls, c.AvoidedControls)
}

// ScanGap is a page that a scan could not check, with the reason.
type ScanGap struct {
	Page   string `json:"page"`
	Reason string `json:"reason"`
}

// ScanTrigger is what asked for a scan.
type ScanTrigger string

// The triggers of a scan.
const (
	ScanOnRequest  ScanTrigger = "request"
	ScanOnSchedule ScanTrigger = "schedule"
	ScanOnDeploy   ScanTrigger = "deploy"
)

// Scan is one crawl by the server.
type Scan struct {
	ID          int64  `json:"id"`
	Project     string `json:"project"`
	Environment string `json:"environment"`
	// BaseURL is empty for the default environment.
	BaseURL     string       `json:"base_url,omitempty"`
	Trigger     ScanTrigger  `json:"trigger"`
	Actor       string       `json:"actor,omitempty"`
	RequestedAt time.Time    `json:"requested_at"`
	StartedAt   *time.Time   `json:"started_at"`
	FinishedAt  *time.Time   `json:"finished_at"`
	Coverage    ScanCoverage `json:"coverage"`
	// Findings are those that its bundles became, or joined.
	Findings []int64 `json:"findings"`
	// Failure says why it ended early. What it had found by then is still judged.
	Failure string `json:"failure,omitempty"`
	// Tries counts the workers that have taken it up. Only the latest may write to it.
	Tries int `json:"-"`
}
