package models

// Channel is one way to tell a person of a critical finding: Slack, a webhook with its secret, or e-mail.
type Channel struct {
	Slack   string   `json:"slack,omitempty"`
	Webhook string   `json:"webhook,omitempty"`
	Secret  string   `json:"secret,omitempty"`
	Email   []string `json:"email,omitempty"`
}
