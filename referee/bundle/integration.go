package bundle

import (
	"net/mail"

	"referee/models"
)

func readChannel(v value) models.Channel {
	o := v.object("slack", "webhook", "secret", "email")
	channel := models.Channel{Secret: o.get("secret").str(), Email: oneOrEach(o.get("email"), readEmail)}
	ways := min(len(channel.Email), 1)
	if slack := o.get("slack"); slack.present() {
		channel.Slack, ways = readEndpoint(slack), ways+1
	}
	if webhook := o.get("webhook"); webhook.present() {
		channel.Webhook, ways = readEndpoint(webhook), ways+1
	}
	if ways != 1 {
		v.fail("must have exactly one of slack, webhook and email; list each channel by itself")
	} else if channel.Secret != "" && channel.Webhook == "" {
		o.get("secret").fail("only a webhook is signed with a secret; remove it")
	} else if _, ok := models.WebhookKey(channel.Secret); !ok {
		o.get("secret").fail("starts with whsec_, but the rest is not base64; copy it again from the receiver")
	}
	return channel
}

// readEndpoint reads the address of an outside service.
func readEndpoint(v value) string {
	address := v.trimmed()
	if addressProblem(address) != "" {
		v.fail("must be a full http or https address, with no user name or password in it")
	}
	return address
}

func readEmail(v value) string {
	address, err := mail.ParseAddress(v.trimmed())
	if err != nil {
		v.fail("is not an e-mail address; write one to an item, such as qa@shop.example")
		return ""
	}
	return address.Address
}
