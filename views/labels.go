package views

import "referee/models"

// label is a word for people, with the tone that it is shown in.
type label struct {
	tone Tone
	text string
}

func stateLabel(state models.State) label {
	switch state {
	case models.StateQueued:
		return label{ToneInfo, "Awaiting approval"}
	case models.StateSuspect:
		return label{ToneWarn, "Suspect"}
	case models.StateFiled, models.StateFixed:
		return label{ToneGood, capitalized(string(state))}
	default:
		return label{ToneNeutral, capitalized(string(state))}
	}
}

func choiceLabel(choice models.Choice) label {
	switch choice {
	case models.ChoiceApprove:
		return label{ToneGood, "Approved"}
	case models.ChoiceFalsePositive:
		return label{ToneNeutral, "False positive"}
	default:
		return label{ToneNeutral, "Won’t fix"}
	}
}

func resultLabel(result models.Result) label {
	tones := map[models.Result]Tone{
		models.ResultReproduced: ToneBad,
		models.ResultHeld:       ToneGood,
		models.ResultBlocked:    ToneWarn,
		models.ResultError:      ToneNeutral,
	}
	return label{tones[result], capitalized(result.InWords())}
}

// reasonText is empty where the score alone routed the finding.
func reasonText(reason models.Reason) string {
	return map[models.Reason]string{
		models.ReasonEmpty:         "Nothing to replay",
		models.ReasonError:         "Replay failed",
		models.ReasonMemory:        "Dismissed before",
		models.ReasonFlakySelector: "Flaky selector",
		models.ReasonThirdParty:    "Third party",
		models.ReasonNotReproduced: "Not reproduced",
		models.ReasonBlocked:       "Blocked",
		models.ReasonState:         "Value already used",
		models.ReasonGateway:       "Gateway error",
		models.ReasonBacked:        "Backed, never filed automatically",
		models.ReasonEnvironment:   "Never filed automatically here",
		models.ReasonExpired:       "Preview has gone quiet",
		models.ReasonBelowBar:      "Reproduced too rarely",
		models.ReasonAnotherLook:   "Needs another look",
		models.ReasonGrade:         "Evidence differs",
		models.ReasonRuleOff:       "Rule is off",
		models.ReasonWaiting:       "Needs approval",
		models.ReasonShadow:        "Automatic filing is off",
		models.ReasonDailyCap:      "Daily cap reached",
		models.ReasonProbation:     "Rule on probation",
		models.ReasonUnproven:      "Selectors not yet approved",
	}[reason]
}

func baselineLabel(result models.BaselineResult) label {
	return map[models.BaselineResult]label{
		models.BaselineNew:          {ToneBad, "New"},
		models.BaselineAlreadyThere: {ToneNeutral, "Already there"},
		models.BaselineUnknown:      {ToneNeutral, "Could not be compared"},
	}[result]
}

// causeText names what stopped an attempt, where that lies outside its steps and observations.
func causeText(cause models.Cause) string {
	return map[models.Cause]string{
		models.CauseElsewhere: "Not where the bug was",
		models.CauseBrowser:   "Browser failed",
		models.CauseLogin:     "Login failed",
		models.CauseReset:     "Reset failed",
		models.CauseSiteDown:  "Site down",
		models.CauseTLS:       "Certificate not trusted",
		models.CauseProxy:     "Proxy refused",
		models.CausePaused:    "Account paused",
	}[cause]
}

func hintText(hint models.Hint) string {
	//exhaustive:enforce
	switch hint {
	case models.HintUsedValue:
		return "The site had seen a typed text before."
	case models.HintNeverMatched:
		return "The locator never matched."
	case models.HintFirstTimeOnly:
		return "Only the first attempt went differently."
	}
	return string(hint)
}

func oracleText(oracle models.Oracle) string {
	return map[models.Oracle]string{
		models.OracleSpecified:   "A lead wrote this rule down as a requirement.",
		models.OracleUniversal:   "What this rule looks for is wrong on any site.",
		models.OracleBusiness:    "This rule holds for nearly every business.",
		models.OracleConsistency: "This rule asks that the site agree with itself.",
		models.OracleMetamorphic: "This rule asks that an action change the page as it promises to.",
		models.OracleStatistical: "This rule looks for unusual values, which may still be right.",
		models.OracleAgent:       "The finder brought its own condition, which no lead has vouched for.",
	}[oracle]
}
