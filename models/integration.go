package models

// Jira says where a project's tickets go.
type Jira struct {
	URL       string `json:"url"`
	Project   string `json:"project"`
	IssueType string `json:"issue_type,omitempty"`
	// Email goes with the token on Jira Cloud. Data Center takes the token alone.
	Email string `json:"email,omitempty"`
	Token string `json:"token,omitempty"`
}

// Channel is one way to tell a person of a critical finding: Slack, a webhook with its secret, or e-mail.
type Channel struct {
	Slack   string   `json:"slack,omitempty"`
	Webhook string   `json:"webhook,omitempty"`
	Secret  string   `json:"secret,omitempty"`
	Email   []string `json:"email,omitempty"`
}
