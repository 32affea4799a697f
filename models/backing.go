package models

// Witnessed is what the referee saw for itself in an attempt, as far as it bears on the finding.
type Witnessed struct {
	Signals []Signal `json:"signals,omitempty"`
	// Status is the error status of a page that the last action led to.
	Status int `json:"status,omitempty"`
}

// Backing is the verdict of a built-in rule on the attempts of a finder's own condition, or of a blocked finding.
type Backing struct {
	Rule  string  `json:"rule"`
	Seen  string  `json:"seen"`
	K     int     `json:"k"`
	N     int     `json:"n"`
	Score float64 `json:"score"`
	Route Route   `json:"route"`
}

// Claimed is the check that a backed finding came with. It is still the one that is replayed.
type Claimed struct {
	Rule    Rule         `json:"rule"`
	Observe Observations `json:"observe,omitempty"`
	// Seen is what the replays found in its place, or what blocked them.
	Seen string `json:"seen"`
}

// Claim is what a backed finding's finder said should hold, with what the replays made of that.
type Claim struct {
	Rule      string `json:"rule"`
	Condition string `json:"condition"`
	Seen      string `json:"seen"`
}

// Unbacked is the check as its finder wrote it.
func (c Check) Unbacked() Check {
	if c.Claimed == nil {
		return c
	}
	return Check{Bundle: c.Bundle, Environment: c.Environment, Rule: c.Claimed.Rule, Observe: c.Claimed.Observe}
}

// SourceRule is the rule agent:SOURCE of a backed finding that brought its own condition. A decision counts for that too.
func (c Check) SourceRule() string {
	if c.Claimed == nil || c.Claimed.Rule.Oracle != OracleAgent {
		return ""
	}
	return c.Claimed.Rule.ID
}
