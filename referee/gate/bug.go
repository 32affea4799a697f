package gate

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// Bug returns the fingerprints of what a run reproduced. Findings that share one of them are the same bug, unless
// their accounts keep them apart: see MayShareBug.
func (s Subject) Bug(run models.Run) []models.Fingerprint {
	if run.Count(models.ResultReproduced) == 0 {
		return nil
	}
	attempt := run.Attempts[run.Shown()]
	prints := s.bugIn(attempt.Comparable())
	plain, attempt := s.byElements(attempt).withNumberedFresh(attempt)
	for _, further := range plain.bugIn(attempt.Comparable()) {
		if !slices.Contains(prints, further) {
			prints = append(prints, further)
		}
	}
	return prints
}

func (s Subject) bugIn(attempt models.Attempt) []models.Fingerprint {
	evidence := s.evidence(attempt)
	if s.isKnownByEvidence(attempt) {
		return []models.Fingerprint{fingerprint("evidence", string(s.Question()), evidence)}
	}
	// Other steps that end in other values may well be a second bug, so one of the two has to agree.
	page := pageOf(s.site(), attempt.URL)
	prints := []models.Fingerprint{fingerprint("bug by way", string(s.Way()), page, evidence)}
	if values := s.values(attempt); values != "" || evidence != "" {
		prints = append(prints, fingerprint("bug by sight", string(s.Question()), page, evidence, values))
	}
	if s.Check.Rule.Suite() == "" {
		return prints
	}
	// Tests that expect different things fail of one bug if their last steps set off the same errors, or if they find
	// the same in one element.
	if evidence != "" {
		return append(prints, fingerprint("bug by cause", evidence))
	}
	for _, name := range s.Check.FailedExpects(attempt.Observed) {
		prints = append(prints, fingerprint("bug by element", page, s.Check.Observe[name].Selector, attempt.Observed[name].Text))
	}
	return prints
}

func (s Subject) isKnownByEvidence(attempt models.Attempt) bool {
	return s.Check.Rule.Oracle == models.OracleUniversal && s.evidence(attempt) != ""
}

// MayShareBug reports whether the accounts of another check let it be the bug that a run saw. Each account sees a
// site of its own, so only the evidence of a universal rule counts across them.
func (s Subject) MayShareBug(run models.Run, other models.Check) bool {
	if shown := run.Shown(); shown >= 0 && s.isKnownByEvidence(run.Attempts[shown]) {
		return true
	}
	return s.Accounts() == Subject{s.Project, other}.Accounts()
}

// IsSameBug reports whether a run saw the bug of another finding's verdict.
func (s Subject) IsSameBug(run models.Run, other models.Finding) bool {
	theirs := Subject{s.Project, other.Check}.Bug(other.Run)
	return s.MayShareBug(run, other.Check) && slices.ContainsFunc(s.Bug(run), func(ours models.Fingerprint) bool { return slices.Contains(theirs, ours) })
}

// Accounts is the same for checks whose steps are done by the same accounts, in the same order.
func (s Subject) Accounts() string {
	accounts := []string{s.Check.Bundle.Setup.Account}
	for _, step := range s.Check.Bundle.Steps {
		if step.Action == models.ActionAccount {
			accounts = append(accounts, step.Name)
		}
	}
	return strings.Join(slices.Compact(accounts), "\n")
}

// LooksTheSame reports whether a later attempt failed with the evidence of an earlier one, on a page of the same title.
// Where the earlier one has no trail, its path stands in for the title.
func (s Subject) LooksTheSame(earlier, later models.Attempt) bool {
	switch {
	case s.evidence(earlier) != s.evidence(later):
		return false
	case len(earlier.Trail.Steps) == 0:
		return pathOf(s.site(), earlier.URL) == pathOf(s.site(), later.Comparable().URL)
	default:
		return earlier.Trail.Title == later.Trail.Title && earlier.Trail.Status == later.Trail.Status
	}
}

// byElements returns the subject with the elements that an attempt found in place of the selectors that found them.
func (s Subject) byElements(attempt models.Attempt) Subject {
	restore, elements := attempt.Fresh.Placeholders(), map[string]string{}
	for selector, hash := range attempt.Trail.Elements {
		elements[restore(selector)] = "elements " + hash
	}
	found := func(selector string) string { return cmp.Or(elements[selector], selector) }
	s.Check.Bundle.Steps, s.Check.Observe = slices.Clone(s.Check.Bundle.Steps), maps.Clone(s.Check.Observe)
	for i := range s.Check.Bundle.Steps {
		step := &s.Check.Bundle.Steps[i]
		step.Selector, step.To = found(step.Selector), found(step.To)
	}
	for name, observation := range s.Check.Observe {
		observation.Selector = found(observation.Selector)
		s.Check.Observe[name] = observation
	}
	return s
}

// withNumberedFresh numbers the fresh values in the order of their use, since their names are only the finder's choice.
func (s Subject) withNumberedFresh(attempt models.Attempt) (Subject, models.Attempt) {
	if len(attempt.Fresh) == 0 {
		return s, attempt
	}
	steps, _ := json.Marshal(s.Check.Bundle.Steps) // They were read from JSON, and so can be written.
	names := slices.Sorted(maps.Keys(attempt.Fresh))
	slices.SortStableFunc(names, func(a, b string) int {
		return strings.Index(string(steps), "{{"+a+"}}") - strings.Index(string(steps), "{{"+b+"}}")
	})
	placeholders, numbered := models.Values{}, models.Values{}
	for i, name := range names {
		number := "fresh" + strconv.Itoa(i)
		placeholders[name], numbered[number] = models.Text("{{"+number+"}}"), attempt.Fresh[name]
		s.Check.Rule.Condition = conditionToken.ReplaceAllStringFunc(s.Check.Rule.Condition, func(token string) string {
			if token == name {
				return number
			}
			return token
		})
	}
	s.Check, attempt.Fresh = s.Check.WithFresh(placeholders), numbered
	return s, attempt
}
