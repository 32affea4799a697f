package adapters

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/forge"
	"referee/referee/internal/tracker"
	"referee/referee/jira"
	"referee/referee/ticket"
)

// forgeTracker is GitHub or Gitea.
type forgeTracker struct{ settings models.Tracker }

func (t forgeTracker) Name() string { return t.settings.Kind.Name() }

func (t forgeTracker) Project() string { return t.settings.Repo }

// resolution is a label or a reason for closing, with what it counts as.
type resolution struct {
	name  string
	means models.Choice
}

const completed, invalid, wontFix, duplicate = "completed", "invalid", "wontfix", "duplicate"

// The labels that say how an issue was closed, the strongest first, and the reasons that they stand over.
var (
	closingLabels = []resolution{
		{invalid, models.ChoiceFalsePositive}, {"false-positive", models.ChoiceFalsePositive},
		{wontFix, models.ChoiceWontFix}, {duplicate, models.CountsAsNothing},
	}
	closingReasons = []resolution{{completed, models.ChoiceApprove}, {"not planned", models.ChoiceWontFix}}
)

// resolutionOf is empty for an open issue.
func resolutionOf(issue forge.Issue) string {
	if !issue.Closed {
		return ""
	}
	for _, label := range closingLabels {
		if slices.ContainsFunc(issue.Labels, label.isLabel) {
			return label.name
		}
	}
	if issue.Reason == "" {
		return completed
	}
	return strings.ReplaceAll(issue.Reason, "_", " ")
}

// isLabel also takes the spellings of Gitea's own set of labels, such as Reviewed/Won't Fix.
func (r resolution) isLabel(label string) bool {
	squeeze := func(name string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(models.FoldResolution(name))
	}
	return squeeze(label[strings.LastIndex(label, "/")+1:]) == squeeze(r.name)
}

func (forgeTracker) Meaning(_, name string) (string, models.Choice) {
	for _, known := range slices.Concat(closingLabels, closingReasons) {
		if known.name == name {
			return name, known.means
		}
	}
	return name, models.CountsAsNothing
}

// forgeKey matches a number, OWNER/NAME#NUMBER, or the address of an issue's page.
var forgeKey = regexp.MustCompile(`^(?:#?|([\w.-]+/[\w.-]+)#|https?://\S*/([\w.-]+/[\w.-]+)/issues/)([0-9]{1,9})(?:$|[/?#])`)

func (t forgeTracker) IssueKey(pasted string) (string, bool) {
	match := forgeKey.FindStringSubmatch(pasted)
	if match == nil || match[1]+match[2] != "" && !strings.EqualFold(match[1]+match[2], t.settings.Repo) {
		return t.settings.Repo + "#12", false
	}
	return t.settings.Repo + "#" + match[3], true
}

// Webhook finds deliveries signed as Jira's are.
func (t forgeTracker) Webhook(signature string, body []byte) (string, bool) {
	var delivery struct{ Issue struct{ Number json.Number } }
	// A delivery that is about no issue is a hint at nothing.
	_ = json.Unmarshal(body, &delivery)
	return delivery.Issue.Number.String(), jira.Signed(t.settings.WebhookSecret, signature, body)
}

// roomForMark is left in a description for the mark by which it is known again, and for the list of files.
const roomForMark = 5000

func (forgeTracker) Description(content models.TicketContent) (string, bool) {
	return ticket.MarkdownIssue(content, forge.MaxBody-roomForMark)
}

func (forgeTracker) Heading(title string) string { return "## " + title + "\n" }

func (forgeTracker) Note(text, link string) string { return ticket.MarkdownNote(text, link) }

func (forgeTracker) Files(files []models.FiledAttachment) string { return ticket.MarkdownFiles(files) }

func (t forgeTracker) Connect(ctx context.Context) (tracker.Client, error) { return t.connect(ctx) }

func (t forgeTracker) connect(ctx context.Context) (client forgeClient, err error) {
	if t.settings.Token == "" {
		return client, &tracker.Error{SiteWide: true, Message: "there is no token for " + t.Name() + ": a lead can enter one in the settings"}
	}
	client.settings = t.settings
	if client.repository, err = forge.Open(t.settings); err != nil {
		return client, err
	}
	client.about, err = client.repository.About(ctx)
	if failed, _ := tracker.ErrorOf(err); tracker.Refused(err) {
		return client, &tracker.Error{SiteWide: true, Message: fmt.Sprintf("the token cannot see the repository %s (%s)", t.settings.Repo, failed.Message)}
	} else if failed.Unsure {
		return client, &tracker.Error{SiteWide: true, Message: failed.Message}
	} else if err != nil {
		return client, err
	}
	// Without issues, each of ours would seem to have been deleted.
	if !client.about.HasIssues {
		return client, &tracker.Error{SiteWide: true, Message: "the repository " + t.settings.Repo + " has its issues switched off"}
	}
	return client, nil
}
