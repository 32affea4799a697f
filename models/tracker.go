package models

import "regexp"

// TrackerKind is a tracker that keeps issues beside a repository.
type TrackerKind string

// The kinds of tracker.
const (
	TrackerGitHub TrackerKind = "github"
	TrackerGitea  TrackerKind = "gitea"
)

// Name is what people call it.
func (k TrackerKind) Name() string {
	return map[TrackerKind]string{TrackerGitHub: "GitHub", TrackerGitea: "Gitea"}[k]
}

// GitHubURL is the tracker of the kind github that names no address.
const GitHubURL = "https://github.com"

// Tracker says in which repository a project's tickets become issues. A project has this or a Jira.
type Tracker struct {
	Kind TrackerKind `json:"kind"`
	URL  string      `json:"url"`
	// Repo is OWNER/NAME.
	Repo  string `json:"repo"`
	Token string `json:"token,omitempty"`
	// Labels go on every new issue.
	Labels        []string `json:"labels,omitempty"`
	WebhookSecret string   `json:"webhook_secret,omitempty"`
}

var repositoryName = regexp.MustCompile(`^\w[\w.-]*/\.?[\w-][\w.-]*$`)

// IsRepository reports whether a text has the form OWNER/NAME.
func IsRepository(text string) bool { return repositoryName.MatchString(text) }

// TrackerName is what people call the place where the project's tickets go. It is empty if there is none.
func (p Project) TrackerName() string {
	if p.Jira.URL != "" {
		return "Jira"
	}
	return p.Tracker.Kind.Name()
}
