package models

// Reason names the line of the routing table that decided.
type Reason string

// The reasons, in the order in which they are tried.
const (
	ReasonEmpty         Reason = "empty"
	ReasonError         Reason = "error"
	ReasonExpired       Reason = "expired"
	ReasonRuleOff       Reason = "rule_off"
	ReasonMemory        Reason = "memory"
	ReasonFlakySelector Reason = "flaky_selector"
	ReasonThirdParty    Reason = "third_party"
	ReasonNotReproduced Reason = "not_reproduced"
	ReasonBlocked       Reason = "blocked"
	ReasonState         Reason = "state"
	ReasonBelowBar      Reason = "below_bar"
	ReasonAnotherLook   Reason = "another_look"
	ReasonScore         Reason = "score"
	ReasonGrade         Reason = "grade"
	ReasonGateway       Reason = "gateway"
	ReasonBacked        Reason = "backed"
	ReasonEnvironment   Reason = "environment"
	ReasonShadow        Reason = "shadow"
	ReasonDailyCap      Reason = "daily_cap"
	ReasonProbation     Reason = "probation"
	ReasonUnproven      Reason = "unproven"
	ReasonWaiting       Reason = "waiting"
)

// The reasons for which a code-review finding is not reported.
const (
	ReasonBelowThreshold     Reason = "below_threshold"
	ReasonNotFound           Reason = "not_found"
	ReasonNotInDiff          Reason = "not_in_diff"
	ReasonSuppressedAtSource Reason = "suppressed_at_source"
	ReasonNoFailure          Reason = "no_failure"
)

// Reasons lists every reason of the routing table.
func Reasons() []Reason {
	return append(RejectionReasons(), ReasonError, ReasonBlocked, ReasonState, ReasonBelowBar, ReasonAnotherLook, ReasonScore, ReasonGrade,
		ReasonGateway, ReasonBacked, ReasonEnvironment, ReasonShadow, ReasonDailyCap, ReasonProbation, ReasonUnproven, ReasonWaiting)
}
