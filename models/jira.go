package models

import (
	"strings"
	"time"
)

// Jira says where a project's tickets go.
type Jira struct {
	URL       string `json:"url"`
	Project   string `json:"project"`
	IssueType string `json:"issue_type,omitempty"`
	// Email goes with the token on Jira Cloud. Data Center takes the token alone.
	Email string `json:"email,omitempty"`
	Token string `json:"token,omitempty"`
	// Fields are fixed values for every new issue, by the ID or the name of their field.
	Fields map[string]string `json:"fields,omitempty"`
	// Priorities are names of Jira's priorities.
	Priorities map[Severity]string `json:"priorities,omitempty"`
	// Resolutions add to DefaultResolutions and override them. A key may also name a closing status.
	Resolutions   map[string]Choice `json:"resolutions,omitempty"`
	WebhookSecret string            `json:"webhook_secret,omitempty"`
}

// TicketSeverities lists the severities that can be given a priority, highest first.
func TicketSeverities() []Severity { return []Severity{SeverityCritical, SeverityMajor, SeverityMinor} }

// CountsAsNothing is the meaning of a resolution that is no decision.
const CountsAsNothing Choice = "nothing"

// DefaultResolutions are the meanings of Jira's usual resolutions.
func DefaultResolutions() map[string]Choice {
	return map[string]Choice{
		"Done": ChoiceApprove, "Fixed": ChoiceApprove,
		"Won't Do": ChoiceWontFix, "Won't Fix": ChoiceWontFix,
		"Cannot Reproduce": ChoiceFalsePositive, "Not a Bug": ChoiceFalsePositive,
		"Duplicate": CountsAsNothing,
		// A simplified workflow resolves everything as Done, and says the rest by the status.
		"Cancelled": ChoiceWontFix, "Canceled": ChoiceWontFix, "Declined": ChoiceWontFix,
		"Rejected": ChoiceFalsePositive, "Invalid": ChoiceFalsePositive,
	}
}

// FoldResolution makes the spellings of one name equal, whatever their letter case, spacing and apostrophes.
func FoldResolution(name string) string {
	name = strings.NewReplacer("'", "", "’", "", "‘", "", "`", "", "´", "", "ʼ", "").Replace(name)
	return strings.ToLower(strings.Join(strings.Fields(name), " "))
}

// Meaning says what closing an issue in a status, with a resolution, counts as, and which of the two names says so.
func (j Jira) Meaning(status, resolution string) (name string, choice Choice) {
	// Some workflows resolve everything as Done and tell the cases apart by status; others do the reverse.
	byStatus, known := j.meaningOf(status)
	if resolution == "" || known && byStatus != ChoiceApprove {
		return status, byStatus
	}
	choice, _ = j.meaningOf(resolution)
	return resolution, choice
}

func (j Jira) meaningOf(name string) (Choice, bool) {
	for _, meanings := range []map[string]Choice{j.Resolutions, DefaultResolutions()} {
		for known, choice := range meanings {
			if FoldResolution(known) == FoldResolution(name) {
				return choice, true
			}
		}
	}
	return CountsAsNothing, false
}

// JiraCheck is one line of a connection test.
type JiraCheck struct {
	Name   string
	Result CheckResult
	Text   string
}

// CheckResult is how a line of a connection test came out.
type CheckResult string

// The results of a check. With a limited one, tickets are still filed.
const (
	CheckPassed  CheckResult = "passed"
	CheckLimited CheckResult = "limited"
	CheckFailed  CheckResult = "failed"
)

// JiraContact is how a project's Jira has been answering.
type JiraContact struct {
	Project string
	// Version is that of the project's settings. A later one ends the pause.
	Version int
	// Problem is empty while Jira works. Failures counts the rounds that it has ended.
	Problem     string
	Failures    int
	PausedUntil time.Time
	PolledAt    time.Time
	// HidesIssues is true if the last issue that Referee made was hidden from it, so an empty search proves nothing.
	HidesIssues bool
}
