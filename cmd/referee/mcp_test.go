package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

// agent is the SDK's client, connected.
type agent struct {
	*mcp.ClientSession
	t        *testing.T
	progress <-chan string
}

func connectAgent(t *testing.T, transport mcp.Transport) agent {
	t.Helper()
	progress := make(chan string, 1000)
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, told *mcp.ProgressNotificationClientRequest) { progress <- told.Params.Message }}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return agent{session, t, progress}
}

func overHTTP(t *testing.T, url, token string) agent {
	return connectAgent(t, &mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: &http.Client{Transport: withToken(token)}})
}

func overStandardInput(t *testing.T, url, token string) agent {
	t.Setenv("REFEREE_URL", url)
	t.Setenv("REFEREE_TOKEN", token)
	stdin, requests := io.Pipe()
	answers, stdout := io.Pipe()
	var stderr bytes.Buffer
	ended := make(chan int)
	go func() {
		code := run(context.Background(), []string{"mcp"}, stdin, stdout, &stderr)
		stdin.Close()
		stdout.Close()
		ended <- code
	}()
	t.Cleanup(func() {
		if code := <-ended; code != 0 {
			t.Errorf("at the end of its input, mcp exited with %d: %s", code, &stderr)
		}
	})
	return connectAgent(t, &mcp.IOTransport{Reader: answers, Writer: requests})
}

// call fails the test unless the result has each of the texts, or lacks it where that starts with "no ".
func (a agent) call(tool, arguments string, wanted ...string) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.t.Fatal(err)
	}
	got := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		got = "refused: " + got
	}
	for _, want := range wanted {
		if text, unwanted := strings.CutPrefix(want, "no "); strings.Contains(got, text) == unwanted {
			a.t.Errorf("%s %s: want %s in %s", tool, arguments, want, got)
		}
	}
}

func agentServer(t *testing.T) (*webtest.Server, *refereetest.Replayer, func(models.Role, string) string) {
	replayer := &refereetest.Replayer{}
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", "base_url: https://shop.example\nobserve: {items: {selector: li, as: texts}}\n"+
		"accounts: {shopper: {basic_auth: {username: sam, password: hunter22}}}")
	server.Apply(t, "other", "base_url: https://other.example")
	return server, replayer, func(role models.Role, project string) string {
		token, err := server.Access.CreateToken(t.Context(), models.Principal{Name: "explorer-" + string(role), Role: role, Project: project})
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
}

func TestAnAgentReportsOverMCP(t *testing.T) {
	for name, connect := range map[string]func(*testing.T, string, string) agent{"HTTP": overHTTP, "standard input": overStandardInput} {
		t.Run(name, func(t *testing.T) {
			server, replayer, token := agentServer(t)
			a := connect(t, server.URL, token(models.RoleAgent, "shop"))
			a.call("describe_project", `{}`, `"accounts":["shopper"]`, `"supply":{"values":"numbers"}`, "no hunter22", `no "supply":{"items"`)

			// The examples that the tool teaches by must be good ones.
			listed, err := a.ListTools(t.Context(), nil)
			if err != nil || !strings.Contains(a.InitializeResult().Instructions, "describe_project") {
				t.Fatal(err, a.InitializeResult())
			}
			guide := listed.Tools[slices.IndexFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == "submit_finding" })].Description
			for _, example := range strings.Split(guide, "\n\n")[2:4] {
				a.call("validate_bundle", `{"bundle": `+example+`}`, `"valid":true`)
			}
			a.call("validate_bundle", `{"bundle": {"title": "t", "steps": ["clack a"], "rule": "no-js-error"}}`, `"valid":false`, "did you mean click?")
			a.call("submit_finding", `{"bundle": {"title": "t", "steps": ["goto /"], "rule": "no-js-errors"}}`, "refused", "did you mean no-js-error?")
			a.call("list_findings", `{}`, `"items":[]`)

			a.call("submit_finding", `{"wait_seconds": 300, "bundle": {"title": "It throws", "steps": ["goto /cart"], "rule": "no-js-error"}}`,
				`"id":1,`, `"state":"queued"`, `"k":3`, `"sources":["explorer-agent"]`)
			replayer.Always("BBB")
			a.call("submit_finding", `{"wait_seconds": 300, "bundle": "title: Lost\nsteps: [click .missing]\nrule: no-js-error"}`,
				"stopped at step 1: no element matches .missing")
			replayer.Always("RHR")
			a.call("submit_finding", `{"wait_seconds": 0, "bundle": {"title": "Now and then", "steps": ["goto /a"], "condition": "title != ''"}}`,
				"Call get_finding with id 3")
			a.call("get_finding", `{"id": 3, "wait_seconds": 300}`, `"reason":"another_look"`, `\"url\":\"/a\"`)
			a.call("list_findings", `{"another_look": true}`, "Now and then", "no Lost")
			a.call("list_findings", `{"state": "queued"}`, "It throws", "no Lost")
		})
	}
}

func TestMCPTakesCodeReviewFindings(t *testing.T) {
	server, _, token := agentServer(t)
	const findings = `{"project": "shop", "findings": [{"title": "SQL from strings", "path": "store.go", "line": 3,
		"snippet": "db.Query(query + id)", "pattern": "sql-concatenation", "factors": ["validated-elsewhere"]}]}`
	reviewer := overHTTP(t, server.URL, token(models.RoleAgent, "shop"))
	reviewer.call("submit_review", findings, `"band":"MEDIUM"`, "0.75")
	reviewer.call("submit_review", strings.Replace(findings, "concatenation", "concatination", 1), "refused", "sql-concatenation")
	overHTTP(t, server.URL, token(models.RoleViewer, "")).call("submit_review", findings, "refused: the role viewer may not submit")
	if counts, err := server.Store.CountFindings(t.Context(), "shop"); err != nil || counts[models.StateQueued] != 1 {
		t.Errorf("the server has %v (%v), want one finding in the queue", counts, err)
	}
}

func TestMCPKeepsATokenToItsRoleAndProject(t *testing.T) {
	server, _, token := agentServer(t)
	const bundle = `{"title": "It throws", "steps": ["goto /cart"], "rule": "no-js-error"}`
	server.Judged(t, "shop", bundle)

	outsider := overHTTP(t, server.URL, token(models.RoleAgent, "other"))
	outsider.call("get_finding", `{"id": 1}`, "refused: there is no finding 1")
	for tool, more := range map[string]string{"describe_project": "", "list_findings": "", "submit_finding": `, "bundle": ` + bundle} {
		outsider.call(tool, `{"project": "shop"`+more+`}`, "refused: set project to one that this token sees: other", "no shop")
	}
	viewer := overHTTP(t, server.URL, token(models.RoleViewer, ""))
	viewer.call("list_findings", `{}`, "refused", "other, shop")
	viewer.call("submit_finding", `{"project": "shop", "bundle": `+bundle+`}`, "refused: the role viewer may not submit")

	for tool, err := range overHTTP(t, server.URL, token(models.RoleLead, "")).Tools(t.Context(), nil) {
		if err != nil || tool.Annotations.ReadOnlyHint == strings.HasPrefix(tool.Name, "submit_") {
			t.Errorf("only the tools that submit may change anything: %+v, %v", tool, err)
		}
	}

	t.Setenv("REFEREE_TOKEN", "referee_unknown")
	if got := runCommand(t, "", "mcp", "--url", server.URL); got.code != cli.ExitFailed || got.stdout != "" || !strings.Contains(got.stderr, "Unauthorized") {
		t.Errorf("with an unknown token: %+v", got)
	}
}

type withToken string

func (token withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}
