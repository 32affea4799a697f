package judge

import (
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/replay"
)

// compiledRule is a rule, ready to be held against a page.
type compiledRule struct {
	models.Rule
	condition *condition.Condition
	// given is nil if the rule has none.
	given *condition.Condition
	// own has the names that the check defines, which hide the built-in ones.
	own models.Observations
}

func compileRule(check models.Check) (rule compiledRule, err error) {
	rule.Rule, rule.own = check.Rule, check.Variables()
	if rule.condition, err = condition.Compile(check.Rule.Condition, check.Variables()); err == nil && check.Rule.Given != "" {
		rule.given, err = condition.Compile(check.Rule.Given, check.Variables())
	}
	if err != nil {
		return compiledRule{}, fmt.Errorf("compile the rule %s: %w", check.Rule.ID, err)
	}
	return rule, nil
}

// reads reports whether the rule uses a built-in name.
func (r compiledRule) reads(name string) bool {
	if _, hidden := r.own[name]; hidden {
		return false
	}
	return r.condition.Reads(name) || (r.given != nil && r.given.Reads(name))
}

func (r compiledRule) readsBodies() bool {
	return r.condition.ReadsBodies() || (r.given != nil && r.given.ReadsBodies())
}

// looksForCause reports whether errors are kept as evidence although the rule does not read them.
func (r compiledRule) looksForCause() bool {
	return r.Suite() != "" && !r.reads(string(models.SignalJSError)) && !r.reads(string(models.SignalServerError)) && !r.reads(string(models.SignalConsoleError))
}

// ruling blocks a page that the rule is not about, so that steps cannot fail a rule on purpose.
func (r compiledRule) ruling(page models.PageState) replay.Ruling {
	if message := r.outsideMatch(page.URL); message != "" {
		return blockedBy(models.CauseOutOfScope, "%s", message)
	}
	if r.BuiltIn().OwnSignalsOnly {
		page.Signals = slices.DeleteFunc(slices.Clone(page.Signals), isTheirs)
	}
	if r.given != nil {
		applies, err := r.given.Holds(page)
		if err != nil {
			return blockedBy(models.CauseUnreadable, "the rule's given, %s, cannot be evaluated: %v", r.Given, err)
		}
		if !applies {
			return blockedBy(models.CauseOutOfScope, "the rule %s applies only when %s, which is not so on this page", r.ID, r.Given)
		}
	}
	switch holds, err := r.condition.Holds(page); {
	case err != nil:
		return blockedBy(models.CauseUnreadable, "the condition %s cannot be evaluated: %v", r.Condition, err)
	case holds:
		return replay.Ruling{Result: models.ResultHeld}
	default:
		if doubt := r.BuiltIn().Doubt; doubt != nil && doubt(page.Observed) != "" {
			return blockedBy(models.CauseUnreadable, "%s", doubt(page.Observed))
		}
		_, offending := r.condition.Explain(page)
		if failed := (models.Check{Observe: r.own}).FailedExpects(page.Observed); len(failed) > 0 {
			offending = firstOfEach(failed)
		}
		return replay.Ruling{Result: models.ResultReproduced, Offending: offending}
	}
}

func blockedBy(cause models.Cause, format string, args ...any) replay.Ruling {
	return replay.Ruling{Result: models.ResultBlocked, Cause: cause, Message: fmt.Sprintf(format, args...)}
}

// outsideMatch says why the rule is not about a page, or nothing if it is.
func (r compiledRule) outsideMatch(address string) string {
	if path := models.PathOf(address); r.Match != "" && !models.Match(r.Match, path) {
		return fmt.Sprintf("the steps ended on %s, and the rule %s is about %s", path, r.ID, r.Match)
	}
	return ""
}

// relevant drops from an attempt what the rule does not read. The timeline keeps all of it.
func (r compiledRule) relevant(attempt models.Attempt) models.Attempt {
	attempt.Signals = slices.DeleteFunc(attempt.Signals, func(signal models.Signal) bool {
		isCause := r.looksForCause() && isOwn(signal) && (signal.Kind == models.SignalJSError || signal.Kind == models.SignalServerError)
		return !isCause && !r.reads(string(signal.Kind))
	})
	if !r.reads("requests") {
		attempt.Requests = nil
	}
	if !r.reads("title") {
		attempt.Title = ""
	}
	if !r.reads("status") {
		attempt.Status = 0
	}
	if !r.reads("dialogs") {
		attempt.Dialogs = nil
	}
	if !r.condition.OrdersTexts() {
		attempt.Language = ""
	}
	if !r.reads("step_ms") {
		attempt.StepMS = 0
	}
	// On the wrong page, a missing observation is only a symptom.
	if message := r.outsideMatch(attempt.URL); message != "" && attempt.Step == 0 && attempt.Selector != "" {
		attempt.Cause, attempt.Message, attempt.Selector = models.CauseOutOfScope, message, ""
	}
	return attempt
}
