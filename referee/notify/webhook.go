package notify

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"referee/models"
)

// webhookEvent is a payload as Standard Webhooks lays it out, with the event and its subject beside that.
type webhookEvent struct {
	Type      string          `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Data      webhookData     `json:"data"`
	Event     models.Topic    `json:"event"`
	Finding   *models.Finding `json:"finding,omitempty"`
	Digest    *models.Digest  `json:"digest,omitempty"`
}

type webhookData struct {
	Project  string   `json:"project"`
	Summary  string   `json:"summary"`
	Details  []string `json:"details"`
	URL      string   `json:"url"`
	Alert    int64    `json:"alert,omitempty"`
	Rule     string   `json:"rule,omitempty"`
	Surface  string   `json:"surface,omitempty"`
	Findings []int64  `json:"findings,omitempty"`
}

func sendToWebhook(ctx context.Context, to models.Destination, message Message) *Failure {
	event := webhookEvent{Timestamp: message.At, Finding: message.Finding, Digest: message.Digest, Data: webhookData{
		Project: message.Project, Summary: message.Subject, Details: message.Lines, URL: message.Link,
		Alert: message.Alert.ID, Rule: message.Alert.Rule, Surface: message.Alert.Surface, Findings: message.Alert.Findings,
	}}
	event.Type, event.Event = namesOf(message.Purpose)
	body, err := json.Marshal(event)
	if err != nil {
		return &Failure{Problem: err.Error(), Final: true}
	}
	header, timestamp := http.Header{}, strconv.FormatInt(time.Now().Unix(), 10)
	header.Set("Webhook-Id", message.ID)
	header.Set("Webhook-Timestamp", timestamp)
	if key, ok := models.WebhookKey(to.Secret); ok && len(key) > 0 {
		header.Set("Webhook-Signature", signature(key, message.ID, timestamp, body))
	}
	status, failure := post(ctx, to.Address, header, body)
	if status == http.StatusGone {
		failure.Final = true
	}
	return failure
}

func namesOf(purpose models.Purpose) (kind string, event models.Topic) {
	switch topic := models.Topic(purpose); purpose {
	case models.PurposeAlert:
		return "alert.raised", models.TopicCritical
	case models.PurposeReminder:
		return "alert.reminder", models.TopicCritical
	case models.PurposeTest:
		return "alert.test", topic
	case models.Purpose(models.TopicDigest):
		return "project.digest", topic
	default:
		return "finding." + string(topic), topic
	}
}

func signature(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
