package models

import (
	"encoding/base64"
	"strings"
)

// Channel is one way to tell a person of a critical finding: Slack, a webhook with its secret, or e-mail.
type Channel struct {
	Slack   string   `json:"slack,omitempty"`
	Webhook string   `json:"webhook,omitempty"`
	Secret  string   `json:"secret,omitempty"`
	Email   []string `json:"email,omitempty"`
}

// WebhookKey returns the key that a webhook's secret stands for: the base64 after whsec_, or else the secret's own
// bytes. It reports false if what follows whsec_ is not base64.
func WebhookKey(secret string) ([]byte, bool) {
	encoded, standard := strings.CutPrefix(secret, "whsec_")
	if !standard {
		return []byte(secret), true
	}
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(encoded), "="))
	return key, err == nil && len(key) > 0
}
