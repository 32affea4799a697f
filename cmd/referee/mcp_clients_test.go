package main

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

func TestToolsAreDescribedAsCommonClientsNeed(t *testing.T) {
	server, _, token := agentServer(t)
	a := overHTTP(t, server.URL, token(models.RoleAgent, "shop"))
	for tool, err := range a.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		written, _ := json.Marshal(tool)
		if len(tool.Description) >= 2048 || strings.Contains(string(written), `"type":[`) {
			t.Errorf("%s has a description of %d bytes, or a list of types: %s", tool.Name, len(tool.Description), written)
		}
	}
	a.call("describe_project", `{}`, `"guide":"A bundle says`)
}

func TestToolsStillTakeNull(t *testing.T) {
	server, _, token := agentServer(t)
	a := overHTTP(t, server.URL, token(models.RoleAgent, "shop"))
	a.call("get_finding", `{"id": 7, "wait_seconds": null}`, "there is no finding 7")
	a.call("submit_review", `{"findings": null}`, "no validating")
}

func TestALongWaitTellsOfItsProgress(t *testing.T) {
	for name, connect := range map[string]func(*testing.T, string, string) agent{"HTTP": overHTTP, "standard input": overStandardInput} {
		t.Run(name, func(t *testing.T) {
			server, replayer, token := agentServer(t)
			a := connect(t, server.URL, token(models.RoleAgent, "shop"))
			// The replay ends only once the agent has heard of it.
			replayer.Follow(func(ctx context.Context, _ judge.Case) models.Run {
				select {
				case <-a.progress:
				case <-ctx.Done():
				}
				return refereetest.Run("RRR")
			})
			call := &mcp.CallToolParams{Name: "submit_finding", Arguments: json.RawMessage(`{"bundle": {"title": "t", "script": "page.goto('/')", "rule": "no-js-error"}}`)}
			call.SetProgressToken("first")
			result, err := a.CallTool(t.Context(), call)
			if err != nil || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, `"k":3`) {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}

func TestAdviceNamesTheRuleThatAClaimIsShapedLike(t *testing.T) {
	server, _, token := agentServer(t)
	a := overHTTP(t, server.URL, token(models.RoleAgent, "shop"))
	for condition, want := range map[string]string{
		"js_errors == []":             `no-js-error\" in place`,
		"server_errors.size() == 0":   `no-server-error\" in place`,
		"costs are non-decreasing":    `sorted-ascending\" in place of the condition and costs named values`,
		"costs.all(c, c > 0)":         `price-above-zero\" in place of the condition and costs named prices`,
		"due == sum(costs)":           `total-adds-up\" in place of the condition and costs named parts and due named total`,
		"costs.all(cost, cost > due)": "If a rule from describe_project fits",
		"due == 3":                    "If a rule from describe_project fits",
	} {
		a.call("validate_bundle", `{"bundle": {"title": "t", "steps": ["goto /"], "condition": "`+condition+`",
			"observe": {"costs": {"selector": "li", "as": "numbers"}, "due": {"selector": "b", "as": "number"}}}}`, want)
	}
}
