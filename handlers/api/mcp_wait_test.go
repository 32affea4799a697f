package api

import (
	"context"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestASilentCallIsAnsweredBeforeNodeGivesUp(t *testing.T) {
	var waits time.Duration
	tool := withProgress(func(ctx context.Context, _ string, _ mcp.Request) (mcp.Result, error) {
		waits = patienceOf(ctx, new(590))
		return nil, nil
	})
	for want, meta := range map[time.Duration]mcp.Meta{280 * time.Second: nil, 590 * time.Second: {"progressToken": "1"}} {
		if _, err := tool(t.Context(), "tools/call", &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Meta: meta}}); err != nil || waits != want {
			t.Errorf("with %v it waits %s, want %s (%v)", meta, waits, want, err)
		}
	}
}
