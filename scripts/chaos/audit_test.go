//go:build chaos

package chaos

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"referee/models"
)

// auditVerdicts wants one finding for each report, and for each finding one verdict: the true one.
func (c *chaos) auditVerdicts(findings []models.Finding) {
	for _, query := range []string{
		"SELECT count(*) FROM findings",
		"SELECT count(*) FROM submissions",
		"SELECT count(*) FROM runs",
		"SELECT count(*) FROM finding_events WHERE kind = 'judged'",
		"SELECT count(DISTINCT finding_id) FROM finding_events WHERE kind = 'judged'",
	} {
		if got := c.count(query); got != len(findings) {
			c.t.Errorf("%s gives %d, want %d", query, got, len(findings))
		}
	}
	for _, finding := range findings {
		want := models.StateRejected
		if isShort(finding.Title) {
			want = models.StateFiled
		}
		if finding.State != want {
			c.t.Errorf("%s should be %s: %s", describe(finding), want, finding.Rationale)
		}
	}
	c.t.Logf("%d findings were accepted, and have %d verdicts", len(findings), c.count("SELECT count(*) FROM finding_events WHERE kind = 'judged'"))
}

// auditAttempts wants three attempts in each verdict, each a page load of its own, with evidence that can be fetched.
func (c *chaos) auditAttempts(findings []models.Finding) {
	serials := map[string]bool{}
	for _, finding := range findings {
		if k, n := finding.Tally(); finding.K != k || finding.N != n || n != 3 {
			c.t.Errorf("%s says %d of %d, and lists %d of %d; want 3 attempts", describe(finding), finding.K, finding.N, k, n)
		}
		for _, attempt := range finding.Attempts {
			if attempt.Result == models.ResultError {
				continue
			}
			serial := fmt.Sprint(attempt.Observed["serial"])
			if serials[serial] {
				c.t.Errorf("%s counts page load %s, which has been counted before", describe(finding), serial)
			}
			serials[serial] = true
			for _, file := range []string{attempt.Evidence.Screenshot, attempt.Evidence.Trace} {
				address, err := url.Parse(file)
				must(c.t, err)
				if content, err := c.send(http.MethodGet, address.Path, "", nil); file == "" || err != nil || len(content) == 0 {
					c.t.Errorf("%s lacks the evidence %q: %v", describe(finding), file, err)
				}
			}
		}
	}
	c.t.Logf("%d different attempts were counted", len(serials))
}

// auditTickets wants Jira to have exactly the issues that the findings name.
func (c *chaos) auditTickets(findings []models.Finding) {
	var named, created []string
	for _, finding := range findings {
		if finding.Ticket != nil {
			named = append(named, finding.Ticket.Key)
		}
	}
	for _, issue := range c.jira.Issues() {
		created = append(created, issue.Key)
	}
	slices.Sort(named)
	slices.Sort(created)
	if !slices.Equal(named, created) {
		c.t.Errorf("the findings name the tickets %v, and Jira has %v", named, created)
	}
	c.t.Logf("%d findings were filed, and Jira has %d issues", len(named), len(created))
}

// auditResumptions times each interrupted run until the site saw it again, or until its verdict if it needed no visit.
func (c *chaos) auditResumptions(findings []models.Finding) {
	var longest time.Duration
	for _, run := range c.interrupted {
		// A request that the dead worker's browser had already sent is no resumption.
		resumed, visited := c.site.firstVisit(run.shelf, run.at.Add(time.Second))
		if !visited {
			resumed = byShelf(findings, run.shelf).JudgedAt
		}
		longest = max(longest, resumed.Sub(run.at))
	}
	if len(c.interrupted) == 0 || longest > resumeLimit {
		c.t.Errorf("want some runs interrupted, and all resumed within %s", resumeLimit)
	}
	c.t.Logf("%d runs were under way when a worker died, and the slowest went on after %s", len(c.interrupted), longest.Round(time.Second))
}

func describe(finding models.Finding) string {
	return fmt.Sprintf("finding %d (%s, %s)", finding.ID, finding.Title, finding.State)
}

func byShelf(findings []models.Finding, shelf string) models.Finding {
	return findings[slices.IndexFunc(findings, func(finding models.Finding) bool { return finding.Title == shelf })]
}
