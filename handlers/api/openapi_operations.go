package api

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"referee/models"
)

// operation is what the route table does not say of a route. A test sends each example, and holds the reply to this.
type operation struct {
	id, summary  string
	parameters   []parameter
	body         reflect.Type
	bodyOptional bool
	// file is set if the body is a file of any type. Its example is then its text, in JSON.
	file     bool
	example  string
	statuses []int
	// reply is the type of a reply in JSON, and media are the types of any other.
	reply reflect.Type
	media []string
}

// operations has an entry for each route below /api/v1, and for the metrics.
func operations() map[string]operation {
	ok, created, accepted := []int{http.StatusOK}, []int{http.StatusCreated}, []int{http.StatusAccepted}
	text, finding := &jsonschema.Schema{Type: "string"}, typeOf[models.Finding]()
	wait := inQuery("wait", "How long to wait for the verdict, such as 60s; 10 minutes at most", text)
	cursor := inQuery("cursor", "The next of the page before", text)
	site := inQuery("base_url", "The address of one of the project's environments; the default one unless set", text)
	filters := []parameter{
		inQuery("environment", "Only findings of this environment", text),
		inQuery("state", "Only findings in this state", choiceOf(models.States()...)),
		inQuery("reason", "Only findings that were routed for this reason", choiceOf(models.Reasons()...)),
		inQuery("source", "Only findings that this source reported first", text),
		inQuery("rule", "Only findings of this rule", text),
	}
	return map[string]operation{
		"GET /openapi.json": {id: "getOpenAPI", summary: "Read this document", statuses: ok, media: []string{"application/json"}},
		"GET /metrics":      {id: "getMetrics", summary: "Read the metrics, in Prometheus's format", statuses: ok, media: []string{"text/plain"}},

		"PUT /projects/:slug": {
			id: "putProject", summary: "Create a project, or replace its settings",
			body: typeOf[models.Project](), example: `{"name": "Garden shop", "base_url": "https://shop.example"}`,
			statuses: ok, reply: typeOf[models.Project](),
		},
		"GET /projects/:slug":        {id: "getProject", summary: "Read a project, with its secrets masked", statuses: ok, reply: typeOf[models.Project]()},
		"GET /projects/:slug/rules":  {id: "listRules", summary: "List the rules and their records", statuses: ok, reply: typeOf[list[models.RuleStanding]]()},
		"GET /projects/:slug/outage": {id: "getOutage", summary: "Ask whether the site is down, and which accounts are paused", parameters: []parameter{site}, statuses: ok, reply: typeOf[outageAnswer]()},
		"POST /projects/:slug/accounts/resume": {
			id: "resumeAccount", summary: "Try a paused account again, or all of them",
			body: typeOf[resumeBody](), bodyOptional: true, example: `{}`, statuses: ok, reply: typeOf[outageAnswer](),
		},

		"POST /projects/:slug/findings": {
			id: "submitFinding", summary: "Submit a bundle; 200 if it is judged within the wait",
			parameters: []parameter{wait, site, {Name: "Idempotency-Key", In: "header", Description: "Makes it safe to send the bundle again", Schema: text}},
			body:       typeOf[models.Bundle](), example: `{"title": "The cart throws", "steps": ["goto /cart"], "rule": "no-js-error"}`,
			statuses: slices.Concat(ok, accepted), reply: finding,
		},
		"POST /projects/:slug/import/playwright": {
			id: "submitPlaywright", summary: "Submit a trace.zip, the saved session of Playwright MCP, or a script",
			parameters: []parameter{
				wait, site, {Name: "Idempotency-Key", In: "header", Description: "Makes it safe to send the file again", Schema: text},
				inQuery("title", "What is wrong; the test's title by default", text),
				inQuery("rule", "The rule that should hold, in place of the test's own expect", text),
				inQuery("condition", "A condition, in place of a rule", text),
				inQuery("observe", "NAME=AS:SELECTOR, for the rule or the condition; may be repeated", text),
				inQuery("account", "The project's account that stands for the recorded login", text),
			},
			file: true, example: `"await page.goto('/cart'); await expect(page).toHaveTitle('Cart');"`,
			statuses: slices.Concat(ok, accepted), reply: finding,
		},
		"GET /projects/:slug/findings": {
			id: "listFindings", summary: "List findings, newest first",
			parameters: append(slices.Clip(filters), cursor, inQuery("limit", "50 by default, and 200 at most", &jsonschema.Schema{Type: "integer"})),
			statuses:   ok, reply: typeOf[list[models.Finding]](),
		},
		"GET /projects/:slug/export": {
			id: "exportFindings", summary: "Export findings with their scores and decisions",
			parameters: append(slices.Clip(filters), inQuery("format", "jsonl by default", choiceOf("jsonl", "csv"))),
			statuses:   ok, media: []string{"application/x-ndjson", "text/csv"},
		},
		"GET /findings/:id": {id: "getFinding", summary: "Read a finding", parameters: []parameter{wait}, statuses: ok, reply: finding},
		"GET /findings/:id/runs": {
			id: "listRuns", summary: "List a finding's runs, newest first, with their attempts and evidence",
			parameters: []parameter{cursor}, statuses: ok, reply: typeOf[list[models.FindingRun]](),
		},
		"POST /findings/:id/replay": {
			id: "replayFinding", summary: "Replay a finding again; 200 if it is judged within the wait",
			parameters: []parameter{wait}, statuses: slices.Concat(ok, accepted), reply: finding,
		},
		"POST /findings/:id/decision": {
			id: "decideFinding", summary: "Decide on a finding",
			body: typeOf[decisionBody](), example: `{"decision": "approve", "note": "Seen on staging too."}`, statuses: ok, reply: finding,
		},
		"POST /findings/:id/merge": {
			id: "mergeFinding", summary: "Merge a finding into another, which is the reply",
			body: typeOf[mergeRequest](), example: `{"into": 1}`, statuses: ok, reply: finding,
		},
		"POST /findings/:id/split": {id: "splitFinding", summary: "Split a finding from the one that it joined", statuses: ok, reply: finding},
		"GET /projects/:slug/memory": {
			id: "listMemory", summary: "List the dismissed findings and flaky selectors that are remembered",
			parameters: []parameter{cursor}, statuses: ok, reply: typeOf[list[models.Memory]](),
		},
		"DELETE /projects/:slug/memory/:entry": {id: "forgetMemory", summary: "Forget an entry of the memory", statuses: ok, reply: typeOf[models.Memory]()},
		"DELETE /findings/:id/decision":        {id: "undoDecision", summary: "Undo the standing decision", statuses: ok, reply: finding},
		"POST /findings/:id/promote": {
			id: "promoteFinding", summary: "Make a project rule of a finding's own condition",
			body: typeOf[promotionBody](), example: `{"id": "prices-in-order"}`, statuses: created, reply: typeOf[models.Promoted](),
		},

		"POST /projects/:slug/deploys": {
			id: "reportDeploy", summary: "Report a deploy, and have the live findings checked again",
			parameters: []parameter{inQuery("version", "The version, if there is no body", text), site},
			body:       typeOf[deployBody](), bodyOptional: true, example: `{"version": "1.4.2"}`, statuses: accepted, reply: typeOf[models.Deployed](),
		},
		"GET /projects/:slug/report": {
			id: "getReport", summary: "Read what is new at a base URL, as Markdown for a pull request",
			parameters: []parameter{site}, statuses: ok, media: []string{"text/markdown"},
		},
		"GET /projects/:slug/alerts": {
			id: "listAlerts", summary: "List the alerts of critical findings, newest first",
			parameters: []parameter{inQuery("state", "Only those that nobody has acknowledged", choiceOf("open")), cursor},
			statuses:   ok, reply: typeOf[list[models.Alert]](),
		},
		"POST /projects/:slug/alerts/:alert/acknowledge": {id: "acknowledgeAlert", summary: "Acknowledge an alert", statuses: ok, reply: typeOf[models.Alert]()},

		"POST /projects/:slug/samples": {
			id: "drawSample", summary: "Draw rejected findings at random, for review",
			body: typeOf[sampleBody](), bodyOptional: true, example: `{"size": 30}`, statuses: created, reply: typeOf[models.Sample](),
		},
		"GET /projects/:slug/samples": {id: "listSamples", summary: "List the latest samples", statuses: ok, reply: typeOf[list[models.Sample]]()},

		"POST /projects/:slug/reviews": {
			id: "submitReview", summary: "Submit code-review findings, as a list or as SARIF 2.1.0",
			body: typeOf[[]models.CodeFinding](), example: `[{"title": "Selects every column", "path": "store.go", "line": 7, "pattern": "select-star"}]`,
			statuses: ok, reply: typeOf[list[models.Finding]](),
		},

		"POST /projects/:slug/scans": {id: "requestScan", summary: "Have the site scanned", parameters: []parameter{site}, statuses: accepted, reply: typeOf[models.Scan]()},
		"GET /projects/:slug/scans":  {id: "listScans", summary: "List the latest scans", statuses: ok, reply: typeOf[list[models.Scan]]()},
	}
}

// These bodies are read key by key, and have their types only for the document.
type (
	decisionBody struct {
		Decision models.Choice `json:"decision"`
		Note     string        `json:"note,omitempty"`
		Cause    string        `json:"cause,omitempty" jsonschema:"steps, on a false positive for which the finder's steps are to blame"`
	}
	promotionBody struct {
		ID       string `json:"id"`
		Title    string `json:"title,omitempty"`
		Match    string `json:"match,omitempty"`
		Oracle   string `json:"oracle,omitempty"`
		Severity string `json:"severity,omitempty"`
	}
	deployBody struct {
		Version string `json:"version,omitempty"`
		BaseURL string `json:"base_url,omitempty"`
	}
)
