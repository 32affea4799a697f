package bundle

import (
	"net/mail"
	"strings"

	"referee/models"
)

func readChannel(v value) models.Channel {
	o := v.object("slack", "webhook", "secret", "email", "events")
	channel := models.Channel{Secret: o.get("secret").str(), Email: oneOrEach(o.get("email"), readEmail)}
	channel.Events = oneOrEach(o.get("events"), func(v value) models.Topic {
		v.secret = false
		return oneOf(v, models.Topics()...)
	})
	if events := o.get("events"); events.present() && len(channel.Events) == 0 {
		events.fail("is empty, so the channel would hear nothing; name an event, or remove the channel")
	}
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

func readTracker(v value) models.Tracker {
	if !v.present() {
		return models.Tracker{}
	}
	o := v.object("kind", "url", "repo", "token", "labels", "webhook_secret")
	o.get("kind").required("github or gitea")
	tracker := models.Tracker{
		Kind:          oneOf(o.get("kind"), models.TrackerGitHub, models.TrackerGitea),
		URL:           models.GitHubURL,
		Repo:          o.get("repo").required("the repository, such as shop/web"),
		Token:         readHeaderValue(o.get("token").secretly()),
		Labels:        oneOrEach(o.get("labels"), func(v value) string { return v.required("the name of a label, such as bug") }),
		WebhookSecret: o.get("webhook_secret").secretly().trimmed(),
	}
	if address := o.get("url").secretly(); address.trimmed() != "" || tracker.Kind == models.TrackerGitea {
		tracker.URL = strings.TrimRight(readEndpoint(address), "/")
	}
	if !models.IsRepository(tracker.Repo) {
		o.get("repo").fail("must be the owner and the name of the repository, such as shop/web")
	}
	return tracker
}
