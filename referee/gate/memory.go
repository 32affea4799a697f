package gate

import (
	"fmt"

	"referee/models"
)

// Surface is a fingerprint of what an attempt met: the markup around the observed elements and the signals that the
// condition reads, or else what stopped it.
func (s Subject) Surface(attempt models.Attempt) models.Fingerprint {
	attempt = attempt.Comparable()
	if attempt.Result == models.ResultBlocked {
		return fingerprint("obstacle", pathOf(s.site(), attempt.URL), string(attempt.Cause), attempt.Selector)
	}
	if evidence := s.evidence(attempt); evidence != "" || attempt.Structure != "" {
		return fingerprint("surface", attempt.Structure, evidence)
	}
	return fingerprint("page", pathOf(s.site(), attempt.URL))
}

// Change says how a verdict differs from that of a dismissed finding, or returns "" if the dismissal still applies.
func (s Subject) Change(dismissed models.Finding, now models.Verdict) string {
	if dismissed.Shown() < 0 {
		return "that one was never replayed"
	}
	earlier, then := Subject{s.Project, dismissed.Check}, dismissed.Attempts[dismissed.Shown()]
	result := now.Attempts[now.Shown()].Result
	if result != then.Result {
		return fmt.Sprintf("its replay then %s, and now it %s", ending(then.Result), ending(result))
	}
	if now.Critical && !dismissed.Critical {
		return "this one is critical, and that one was not"
	}
	for _, attempt := range now.Attempts {
		switch {
		case attempt.Result != result:
		case s.evidence(attempt) != earlier.evidence(then):
			return "the evidence is not the same"
		case s.Surface(attempt) != earlier.Surface(then):
			return "the page has changed around what it observes"
		case now.Critical && s.values(attempt) != earlier.values(then):
			return "this one is critical, and has other values"
		}
	}
	return ""
}

func ending(result models.Result) string {
	switch result {
	case models.ResultBlocked:
		return "was blocked"
	case models.ResultError:
		return "failed"
	default:
		return string(result)
	}
}
