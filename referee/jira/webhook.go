package jira

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// Signed reports whether signature, the X-Hub-Signature of a webhook delivery, was made with the secret.
func Signed(secret, signature string, body []byte) bool {
	digest, found := strings.CutPrefix(signature, "sha256=")
	given, err := hex.DecodeString(digest)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return secret != "" && found && err == nil && hmac.Equal(given, mac.Sum(nil))
}

// IssueOfDelivery returns the ID of the issue that a delivery is about, or "". Nothing else in it is believed, since
// deliveries can be repeated and out of order.
func IssueOfDelivery(body []byte) string {
	var delivery struct{ Issue struct{ ID json.Number } }
	if json.Unmarshal(body, &delivery) != nil {
		return ""
	}
	return delivery.Issue.ID.String()
}
