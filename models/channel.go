package models

import (
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
)

// Channel is one way to tell a person of what happens: Slack, a webhook with its secret, or e-mail.
type Channel struct {
	Slack   string   `json:"slack,omitempty"`
	Webhook string   `json:"webhook,omitempty"`
	Secret  string   `json:"secret,omitempty"`
	Email   []string `json:"email,omitempty"`
	// Events are what it hears of. With none, that is critical findings.
	Events []Topic `json:"events,omitempty"`
}

// Topic is a kind of event that a channel can hear of.
type Topic string

// The topics.
const (
	TopicCritical  Topic = "critical"
	TopicQueued    Topic = "queued"
	TopicFiled     Topic = "filed"
	TopicFixed     Topic = "fixed"
	TopicRegressed Topic = "regressed"
	TopicDigest    Topic = "digest"
)

// Topics lists every topic.
func Topics() []Topic {
	return []Topic{TopicCritical, TopicQueued, TopicFiled, TopicFixed, TopicRegressed, TopicDigest}
}

// Hears reports whether the channel is told of a topic.
func (c Channel) Hears(topic Topic) bool {
	return slices.Contains(c.Events, topic) || len(c.Events) == 0 && topic == TopicCritical
}

// DestinationsOf lists, once each, where the messages on any of some topics go.
func (p Project) DestinationsOf(topics ...Topic) (distinct []Destination) {
	p.Notify = slices.DeleteFunc(slices.Clone(p.Notify), func(channel Channel) bool { return !slices.ContainsFunc(topics, channel.Hears) })
	for _, to := range p.Destinations() {
		if !slices.ContainsFunc(distinct, to.Is) {
			distinct = append(distinct, to)
		}
	}
	return distinct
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

// NewWebhookSecret has the one form that the Standard Webhooks libraries verify as it stands.
func NewWebhookSecret() string {
	key := make([]byte, 24)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
