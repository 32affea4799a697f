package ticket

import (
	"cmp"
	"fmt"
	"strings"

	"referee/models"
	"referee/referee/score"
)

// mostListed and maxReported keep a report well within the 65,536 characters of a comment on GitHub.
const mostListed, maxReported = 15, 200

// Report sums up the findings of one site for a pull request. Its zero value is ready for use.
type Report struct {
	BaseURL string
	// Partial is set if there are more findings than were added.
	Partial bool

	fresh, uncompared, old, unjudged []string
	rejected                         int
}

// Add sorts a verdict into its part of the report. The link may be empty.
func (r *Report) Add(v models.Verdict, link string) {
	seen := v.Seen
	if v.Backing != nil {
		seen = v.Backing.Seen
	}
	replays := fmt.Sprintf("Failed in %d of %d replays", v.K, v.N)
	if v.K == 0 && v.Backing != nil {
		replays = fmt.Sprintf("The rule %s failed in %d of %d replays", v.Backing.Rule, v.Backing.K, v.Backing.N)
	}
	fails := v.Backing != nil || v.Reason != models.ReasonState && (v.Critical || score.PassesBar(v.Score.Oracle, v.Run))
	title := entryTitle(v.Title, link, v.Critical)
	switch {
	case v.Route == models.RouteRejected:
		r.rejected++
	case !fails:
		r.unjudged = append(r.unjudged, entry(title, whyUnjudged(v)))
	case v.Baseline == nil:
		r.uncompared = append(r.uncompared, entry(title, seen, replays+"."))
	default:
		part := map[models.BaselineResult]*[]string{models.BaselineNew: &r.fresh, models.BaselineAlreadyThere: &r.old, models.BaselineUnknown: &r.uncompared}[v.Baseline.Result]
		*part = append(*part, entry(title, seen, replays+". On the baseline, "+v.Baseline.Why+"."))
	}
}

// AddFinding is Add for a finding on the server, whose verdict may be older than its last run. Its URL is its link.
func (r *Report) AddFinding(finding models.Finding) {
	title, recheck := entryTitle(finding.Title, finding.URL, false), cmp.Or(finding.Recheck, &models.Recheck{})
	switch {
	case finding.Code != nil:
	case finding.Replaying && finding.Outcome != models.OutcomeError:
		r.unjudged = append(r.unjudged, entry(title, "Its replays have not ended yet."))
	case recheck.Result == models.RecheckPassed:
		r.rejected++
	case recheck.Result == models.RecheckUnverified:
		r.unjudged = append(r.unjudged, entry(title, recheck.Detail))
	default:
		r.Add(finding.Verdict, finding.URL)
	}
}

// AddError lists something that got no verdict, so that a report with a gap never reads as a pass.
func (r *Report) AddError(name string, cause error) {
	r.unjudged = append(r.unjudged, entry(entryTitle(name, "", false), cause.Error()))
}

func whyUnjudged(v models.Verdict) string {
	if shown := v.Shown(); shown >= 0 && v.K == 0 && v.Attempts[shown].Message != "" {
		return v.Attempts[shown].Message
	}
	return v.Why
}

func entryTitle(title, link string, critical bool) string {
	text := inline(shorten(cmp.Or(oneLine(title), "Untitled finding"), maxReported))
	if critical {
		text = "**Critical:** " + text
	}
	if link != "" {
		text += " ([evidence](<" + link + ">))"
	}
	return text
}

func entry(title string, details ...string) string {
	text := "- " + title + "\n"
	for _, detail := range details {
		if detail != "" {
			text += "  - " + inline(shorten(detail, maxReported)) + "\n"
		}
	}
	return text
}

// Markdown writes the report. Nothing in it that a finder or a page wrote can come alive.
func (r Report) Markdown() string {
	var body strings.Builder
	var counts []string
	for _, part := range []struct {
		heading string
		entries []string
	}{{"New", r.fresh}, {"Failing, and not compared with a baseline", r.uncompared}, {"Already there", r.old}, {"Could not be judged", r.unjudged}} {
		if len(part.entries) == 0 {
			continue
		}
		counts = append(counts, fmt.Sprintf("%d %s", len(part.entries), strings.ToLower(strings.Split(part.heading, ",")[0])))
		fmt.Fprintf(&body, "\n### %s\n\n%s", part.heading, strings.Join(part.entries[:min(len(part.entries), mostListed)], ""))
		if rest := len(part.entries) - mostListed; rest > 0 {
			fmt.Fprintf(&body, "- and %d more\n", rest)
		}
	}
	if r.rejected > 0 {
		fmt.Fprintf(&body, "\nRejected, or passing now: %d.\n", r.rejected)
	}
	if r.Partial {
		body.WriteString("\nThe site has more findings than this report has read. Referee lists them all.\n")
	}
	headline := strings.Join(counts, ", ")
	switch {
	case headline != "":
	case r.rejected > 0:
		headline = "nothing fails"
	default:
		headline = "no findings"
	}
	return fmt.Sprintf("## Referee: %s\n\nReplayed at %s.\n%s", headline, code(oneLine(r.BaseURL)), body.String())
}
