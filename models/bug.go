package models

import "cmp"

// Bug is how a finding's bug was seen. A later run shows a fix only if the same check holds at the same place.
type Bug struct {
	// Attempt is one that reproduced, without its evidence. It is nil if none is known.
	Attempt  *Attempt      `json:"attempt,omitempty"`
	Rule     Rule          `json:"rule"`
	Observe  Observations  `json:"observe,omitempty"`
	Settings CheckSettings `json:"settings,omitzero"`
}

// NewBug describes the bug that an attempt at a check saw.
func NewBug(project Project, check Check, attempt Attempt) Bug {
	attempt.Evidence, check = Evidence{}, check.Unbacked()
	return Bug{Attempt: &attempt, Rule: check.Rule, Observe: check.Observe, Settings: CheckSettingsOf(project)}
}

// CheckSettings are the settings of a project that can make a check hold on a page that has not changed.
type CheckSettings struct {
	// TestID is empty for DefaultTestID.
	TestID       string   `json:"test_id,omitempty"`
	IgnoreErrors []string `json:"ignore_errors,omitempty"`
	ThirdParty   []string `json:"third_party,omitempty"`
	Block        []string `json:"block,omitempty"`
}

// CheckSettingsOf returns those of a project.
func CheckSettingsOf(p Project) CheckSettings {
	settings := CheckSettings{IgnoreErrors: p.IgnoreErrors, ThirdParty: p.ThirdParty, Block: p.Block}
	if cmp.Or(p.TestID, DefaultTestID) != DefaultTestID {
		settings.TestID = p.TestID
	}
	return settings
}

// AppliedTo returns a project with these settings. What it blocks stays blocked: no replay may contact those hosts.
func (s CheckSettings) AppliedTo(p Project) Project {
	p.TestID, p.IgnoreErrors, p.ThirdParty = s.TestID, s.IgnoreErrors, s.ThirdParty
	return p
}
