package recheck

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/gate"
)

// bugOf is what a finding's later runs are held against. Where none is stored, its verdict stands in.
func bugOf(finding models.Finding) models.Bug {
	if finding.Bug != nil {
		return *finding.Bug
	}
	check := finding.Check.Unbacked()
	bug := models.Bug{Rule: check.Rule, Observe: check.Observe}
	if finding.SawBug() {
		bug.Attempt = &finding.Attempts[finding.Shown()]
	}
	return bug
}

// bugAfter is what later runs are held against once a further run has failed the check. A failure that looks different
// may be that of an error page or a notice, and must not become the place of the bug.
func bugAfter(finding models.Finding, subject gate.Subject, run models.Run) models.Bug {
	now := models.NewBug(subject.Project, subject.Check, run.Attempts[run.Shown()])
	known := bugOf(finding)
	if !HasKnownBug(finding) || known.Attempt == nil || changeSince(known, subject.Check, subject.Project) != "" {
		return now
	}
	if subject.LooksTheSame(*known.Attempt, *now.Attempt) {
		return now
	}
	return known
}

// changeSince says what has changed in the way that a bug is looked for, or nothing if the check is still the same.
func changeSince(bug models.Bug, check models.Check, project models.Project) string {
	check = check.Unbacked()
	then, now := bug.Rule, check.Rule
	if !slices.Equal(strings.Fields(then.Condition), strings.Fields(now.Condition)) || then.Given != now.Given || then.Match != now.Match || then.After != now.After {
		return "the rule has been changed"
	}
	for _, name := range slices.Sorted(maps.Keys(bug.Observe)) {
		then, now := bug.Observe[name], check.Observe[name]
		then.Early = now.Early // It only permits a step, and the steps are the same.
		if then != now {
			return "the observation " + name + " has been changed"
		}
	}
	return changeOfSettings(bug, check, project)
}

// changeOfSettings names a setting that has been changed in a way that could hide a bug.
func changeOfSettings(bug models.Bug, check models.Check, project models.Project) string {
	if bug.Settings.TestID != models.CheckSettingsOf(project).TestID && usesTestID(check) {
		return "the project's test_id has been changed"
	}
	if bug.Attempt == nil {
		return ""
	}
	var evidence []string
	for _, request := range bug.Attempt.Requests {
		evidence = append(evidence, request.URL)
	}
	isThirdParty, wasThirdParty := gate.ThirdParties(project), gate.ThirdParties(bug.Settings.AppliedTo(project))
	for _, signal := range bug.Attempt.Signals {
		if signal.ThirdParty {
			continue
		}
		if isThirdParty(signal.URL) && !wasThirdParty(signal.URL) {
			return "the project's third_party now covers its evidence"
		}
		evidence = append(evidence, signal.Text, signal.URL)
	}
	for _, pattern := range project.IgnoreErrors {
		hides := func(text string) bool { return text != "" && models.Match(pattern, text) }
		if !slices.Contains(bug.Settings.IgnoreErrors, pattern) && slices.ContainsFunc(evidence, hides) {
			return "the project's ignore_errors now hides its evidence"
		}
	}
	for _, text := range evidence {
		address, err := url.Parse(text)
		if err != nil {
			continue // It is a message.
		}
		if models.HostsCover(project.Block, address.Host) && !models.HostsCover(bug.Settings.Block, address.Host) {
			return "the project's block now keeps its evidence off the page"
		}
	}
	return ""
}

var testIDSelector = regexp.MustCompile(`testid=|getByTestId|get_by_test_id`)

func usesTestID(check models.Check) bool {
	var selectors []string
	for _, step := range check.Bundle.Steps {
		selectors = append(selectors, step.Selector, step.To)
	}
	for _, observation := range check.Unbacked().Observe {
		selectors = append(selectors, observation.Selector)
	}
	return slices.ContainsFunc(selectors, testIDSelector.MatchString)
}

// Hidden reports whether a change of the project's settings could hide a finding's bug.
func Hidden(finding models.Finding, project models.Project) bool {
	return HasKnownBug(finding) && changeOfSettings(bugOf(finding), finding.Check, project) != ""
}

// Restored reports whether a check is again the one that saw a bug, which the finding has lost under another.
func Restored(finding models.Finding, project models.Project) bool {
	return finding.Bug != nil && len(finding.Sightings) == 0 && !finding.SawBug() && changeSince(*finding.Bug, finding.Check, project) == ""
}

// Fingerprints returns those of a finding's bug, as its verdict saw it and as a present check would see it.
func Fingerprints(finding models.Finding, present gate.Subject) (prints []models.Fingerprint) {
	if finding.FailedTheCheck() {
		prints = gate.Subject{Project: present.Project, Check: finding.Check}.Bug(finding.Run)
		// A later sighting may have been one of a rule that was mistaken for a while.
		prints = append(prints, present.Bug(finding.Run)...)
	}
	// A decided finding keeps its verdict, and a later sighting may know more about its elements.
	if known := bugOf(finding).Attempt; known != nil && len(finding.Sightings) > 0 {
		prints = append(prints, present.Bug(models.Run{Attempts: []models.Attempt{*known}})...)
	}
	return prints
}
