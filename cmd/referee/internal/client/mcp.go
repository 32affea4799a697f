package client

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
)

// MCPCommand is `referee mcp`.
func MCPCommand() *cobra.Command {
	var server Client
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the agents' tools over standard input and output",
		Long: `Speak the Model Context Protocol on standard input and output, for an agent that cannot use the server's /mcp itself.

The tools are the server's own, and each call is passed on with the token in REFEREE_TOKEN.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := server.Prepare(); err != nil {
				return err
			}
			relay, err := server.relay(command.Context())
			if err != nil {
				return err
			}
			return relay.Run(command.Context(), &mcp.IOTransport{Reader: io.NopCloser(command.InOrStdin()), Writer: unclosed{command.OutOrStdout()}})
		},
	}
	cli.DeclareWithVariables(command, server.Declare)
	return command
}

// relay returns a server with the tools and the instructions of the remote one.
func (c Client) relay(ctx context.Context) (*mcp.Server, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	remote, err := c.connect(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer remote.Close()
	about := remote.InitializeResult()
	relay := mcp.NewServer(about.ServerInfo, &mcp.ServerOptions{Instructions: about.Instructions, Capabilities: about.Capabilities})
	for tool, err := range remote.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("listing the tools of %s: %w", c.url, err)
		}
		relay.AddTool(tool, c.passOn)
	}
	return relay, nil
}

// passOn connects for each call, so that the relay outlives a restart of the server.
func (c Client) passOn(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	call := &mcp.CallToolParams{Name: request.Params.Name}
	if len(request.Params.Arguments) > 0 {
		call.Arguments = request.Params.Arguments
	}
	if token := request.Params.GetProgressToken(); token != nil {
		call.SetProgressToken(token)
	}
	remote, err := c.connect(ctx, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, progress *mcp.ProgressNotificationClientRequest) {
		_ = request.Session.NotifyProgress(ctx, progress.Params) // The answer does not depend on it.
	}})
	if err == nil {
		defer remote.Close()
		result, err = remote.CallTool(ctx, call)
	}
	if err != nil {
		result = &mcp.CallToolResult{}
		result.SetError(err)
	}
	return result, nil
}

func (c Client) connect(ctx context.Context, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "referee mcp", Version: "v1"}, options).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: c.url + "/mcp", DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: bearer(c.token), CheckRedirect: refuseRedirect},
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s/mcp (%w); check that 'referee serve' runs, and REFEREE_URL and REFEREE_TOKEN", c.url, err)
	}
	return session, nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
