package models

// Route is where a verdict sends a finding. It is empty while the finding could not be judged.
type Route string

// The routes, lowest first.
const (
	RouteRejected Route = "rejected"
	RouteSuspect  Route = "suspect"
	RouteQueue    Route = "queue"
	RouteFile     Route = "file"
)

// Outcome sums up the attempts of a run.
type Outcome string

// The outcomes.
const (
	OutcomeReproduced    Outcome = "reproduced"
	OutcomeIntermittent  Outcome = "intermittent"
	OutcomeNotReproduced Outcome = "not_reproduced"
	OutcomeBlocked       Outcome = "blocked"
	OutcomeError         Outcome = "error"
)

// Grade is the quality of the evidence. It caps the route, and is empty when the replay was blocked.
type Grade string

// The grades.
const (
	GradeHigh   Grade = "high"
	GradeMedium Grade = "medium"
	GradeLow    Grade = "low"
)

// Score is the product of three factors, with each of them.
type Score struct {
	Value        float64 `json:"value"`
	Oracle       Oracle  `json:"oracle"`
	Weight       float64 `json:"weight"`
	Reproduction float64 `json:"reproduction"`
	Precision    float64 `json:"precision"`
	// Record and Prior are what the precision was worked out from.
	Record Record  `json:"record"`
	Prior  float64 `json:"prior"`
}

// Verdict is the referee's judgment of a finding. It keeps the numbers that routed it.
type Verdict struct {
	Title    string  `json:"title"`
	Rule     string  `json:"rule"`
	Route    Route   `json:"route,omitempty"`
	Reason   Reason  `json:"reason,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
	Grade    Grade   `json:"grade"`
	Critical bool    `json:"critical"`
	K        int     `json:"k"`
	N        int     `json:"n"`
	Score    Score   `json:"score,omitzero"`
	// Thresholds are those that the score was held against, and Surface is the name of the surface that it ended on.
	Thresholds Thresholds `json:"thresholds,omitzero"`
	Surface    string     `json:"surface,omitempty"`
	// Condition is what should hold, and Seen says in a few words what was there instead.
	Condition string `json:"condition,omitempty"`
	Seen      string `json:"seen,omitempty"`
	// Offending has, for the attempt that is shown, the indexes of the values at fault in each observation.
	Offending map[string][]int `json:"offending,omitempty"`
	// Hints are each explained in the rationale.
	Hints []Hint `json:"hints,omitempty"`
	// Why is one sentence on the rule, its record and the replays. Rationale tells in the first person what was seen.
	Why       string `json:"why"`
	Rationale string `json:"rationale"`
	// Backing is set if a built-in rule fails on the same attempts, in a way that bears on the finding.
	Backing *Backing `json:"backing,omitempty"`
	// Claim is set where this is the verdict of the backing rule.
	Claim *Claim `json:"claim,omitempty"`
	// Code is set for a code-review finding, which has no attempts.
	Code *CodeVerdict `json:"code,omitempty"`
	Run
}

// FailedTheCheck is false where nothing reproduced, or the site only refused a text that it had been sent before.
func (v Verdict) FailedTheCheck() bool { return v.K > 0 && v.Reason != ReasonState }

// SawBug is also false where the failure was a third party's.
func (v Verdict) SawBug() bool { return v.FailedTheCheck() && v.Reason != ReasonThirdParty }

// SteadyPrecisions are those of its rule, from one up to the other, at which a waiting finding keeps its route.
func (v Verdict) SteadyPrecisions() (from, to float64) {
	// No precision is as high as beyond. The margin has a score that lies on a threshold looked at again.
	const beyond, margin = 2, 1e-6
	scale := v.Score.Weight * v.Score.Reproduction
	switch {
	case v.Code != nil:
		return beyond, beyond
	case scale == 0, v.Score.Oracle == OracleAgent, v.Route == RouteSuspect && v.Reason != ReasonScore:
		return 0, beyond
	case v.Route == RouteSuspect:
		return 0, v.Thresholds.Queue/scale - margin
	case v.Reason == ReasonScore && v.Route == RouteQueue:
		return v.Thresholds.Queue/scale + margin, v.Thresholds.File/scale - margin
	default:
		return v.Thresholds.File/scale + margin, beyond
	}
}
