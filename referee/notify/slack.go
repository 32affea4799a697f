package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

type slackText struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Emoji is false on plain text, where Slack would otherwise turn :words: into pictures.
	Emoji *bool `json:"emoji,omitempty"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackMessage struct {
	// Text is what a phone's notification shows.
	Text        string       `json:"text"`
	Markdown    bool         `json:"mrkdwn"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
	Blocks      []slackBlock `json:"blocks"`
}

func sendToSlack(ctx context.Context, address string, message Message) *Failure {
	subject := slackEscape(oneLine(message.Subject))
	payload := slackMessage{Text: subject, Blocks: []slackBlock{plainBlock(subject)}}
	for _, line := range message.Lines {
		payload.Blocks = append(payload.Blocks, plainBlock(slackEscape(oneLine(line))))
	}
	payload.Blocks = append(payload.Blocks, slackBlock{"section", slackText{Type: "mrkdwn", Text: "<" + slackEscape(message.Link) + "|Open in Referee>"}})
	body, err := json.Marshal(payload)
	if err != nil {
		return &Failure{Problem: err.Error(), Final: true}
	}
	status, failure := post(ctx, address, http.Header{}, body)
	if failure != nil {
		failure.Final = failure.Final || status/100 == 4 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout
	}
	return failure
}

// plainBlock is the only place where Slack reads no formatting into a text.
func plainBlock(text string) slackBlock {
	return slackBlock{"section", slackText{Type: "plain_text", Text: text, Emoji: new(false)}}
}

// slackEscape disarms mentions and disguised links. It cuts first, so that even the escapes fit a section's 3,000 characters.
func slackEscape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(fmt.Sprintf("%.600s", text))
}
