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

// webhookEvent is a payload as Standard Webhooks lays it out.
type webhookEvent struct {
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      webhookData `json:"data"`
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
	event := webhookEvent{Type: "alert." + string(message.Purpose), Timestamp: message.At, Data: webhookData{
		Project: message.Project, Summary: message.Subject, Details: message.Lines, URL: message.Link,
		Alert: message.Alert.ID, Rule: message.Alert.Rule, Surface: message.Alert.Surface, Findings: message.Alert.Findings,
	}}
	if message.Purpose == models.PurposeAlert {
		event.Type = "alert.raised"
	}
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

func signature(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
