package views

import (
	"fmt"

	"referee/models"
	"referee/referee/score"
)

// DecidedNotice says what a decision, or its undoing, did to the rule's precision.
func DecidedNotice(decided models.Decided) Notice {
	notice := Notice{Tone: ToneGood, Title: "Undone."}
	if decision := decided.Finding.Decision; decision != nil {
		notice.Title = choiceLabel(decision.Choice).text + "."
	}
	rule, before, after := decided.Finding.Rule, score.Text(decided.Before.Precision), score.Text(decided.After.Precision)
	switch {
	case rule == "":
	case before == after:
		notice.Text = fmt.Sprintf("The precision of %s stays at %s.", rule, after)
	case decided.After.Precision > decided.Before.Precision:
		notice.Text = fmt.Sprintf("The precision of %s rose from %s to %s.", rule, before, after)
	default:
		notice.Text = fmt.Sprintf("The precision of %s fell from %s to %s.", rule, before, after)
	}
	return notice
}

// RefusedNotice says why a change to a finding was not made.
func RefusedNotice(reason string) Notice {
	return Notice{Tone: ToneWarn, Title: "Nothing was changed.", Text: sentence(reason)}
}
