// Package server has the commands that run on the database: serve, worker and demo.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
)

// ServeCommand is `referee serve`.
func ServeCommand() *cobra.Command {
	var settings serverSettings
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the dashboard, the API and the replay workers",
		Long: `Run the dashboard, the API and the replay workers, until interrupted.

With no database URL, a private PostgreSQL runs under the data folder, and ends with the server.
Until there is a lead, each start prints a one-time link that creates one.
REFEREE_BROWSER names the browser to use. REFEREE_SECRET_KEY replaces the key in the data folder.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			ctx := command.Context()
			server, err := openServer(ctx, settings, command.ErrOrStderr())
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, server.close()) }()
			if err := greet(ctx, command.OutOrStdout(), server, settings.Data); err != nil {
				return err
			}
			return server.run(ctx)
		},
	}
	cli.DeclareWithVariables(command, settings.declare)
	return command
}

// greet writes to standard output and not to the log, which must hold no secret.
func greet(ctx context.Context, stdout io.Writer, server *server, dataFolder string) error {
	fmt.Fprintf(stdout, "Referee is at %s with its data in %s\n", server.url, dataFolder)
	if needed, err := server.access.NeedsFirstLead(ctx); err != nil || !needed {
		return err
	}
	link, err := server.access.FirstLeadLink(ctx)
	if err == nil {
		fmt.Fprintf(stdout, "Create the first lead with this one-time link: %s%s\n", server.url, link)
	}
	return err
}
