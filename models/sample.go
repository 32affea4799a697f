package models

import "time"

// Sample is a random draw from a project's rejected findings. People's decisions on them grade the gates.
type Sample struct {
	ID int64 `json:"id"`
	// Reason is that of the findings that it was drawn from, or empty for every reason. Population is their number.
	Reason     Reason           `json:"reason,omitempty"`
	Population int              `json:"population"`
	DrawnBy    string           `json:"drawn_by"`
	DrawnAt    time.Time        `json:"drawn_at"`
	Findings   []SampledFinding `json:"findings"`
	// Reviewed counts the findings with a decision, and Real those of them that were approved.
	Reviewed int `json:"reviewed"`
	Real     int `json:"real"`
	// Lost is nil until a finding has been reviewed.
	Lost *Estimate `json:"lost"`
}

// SampledFinding is one finding of a sample.
type SampledFinding struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	// Reason is why it stood rejected when it was drawn.
	Reason Reason `json:"reason"`
	// Choice is empty until it has been reviewed.
	Choice Choice `json:"decision,omitempty"`
}

// Estimate is a number of real bugs in a population, with its 95% interval.
type Estimate struct {
	Count float64 `json:"estimate"`
	Low   int     `json:"low"`
	High  int     `json:"high"`
}

// RejectionReasons lists the reasons for which a finding is rejected.
func RejectionReasons() []Reason {
	return []Reason{ReasonEmpty, ReasonExpired, ReasonRuleOff, ReasonMemory, ReasonFlakySelector, ReasonThirdParty, ReasonNotReproduced}
}
