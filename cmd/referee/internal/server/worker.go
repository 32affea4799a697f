package server

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/models/store"
	"referee/referee"
)

// WorkerCommand is `referee worker`.
func WorkerCommand() *cobra.Command {
	var settings ReplaySettings
	command := &cobra.Command{
		Use:   "worker",
		Short: "Replay a server's findings on a further machine",
		Long: `Replay a server's findings, until interrupted. A worker listens on no port, and sends neither tickets nor alerts.

It needs the server's database, its evidence store and its key, and refuses to start without them.
REFEREE_SECRET_KEY holds the key, unless it is in the data folder. REFEREE_BROWSER names the browser to use.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return runWorker(command.Context(), settings, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	cli.DeclareWithVariables(command, settings.Declare)
	return command
}

func checkWorkerSettings(settings ReplaySettings) error {
	faults := settings.Faults()
	if settings.DatabaseURL == "" {
		faults = append(faults, models.Fault{Field: "--database-url", Message: "give the server's; a private database cannot be shared with workers"})
	}
	if settings.Workers == 0 {
		faults = append(faults, models.Fault{Field: "--workers", Message: "a worker with none would do nothing; give 1 or more"})
	}
	return cli.BadSettings(faults)
}

func runWorker(ctx context.Context, settings ReplaySettings, stdout, logs io.Writer) (err error) {
	if err := checkWorkerSettings(settings); err != nil {
		return err
	}
	logger := settings.log.logger(logs)
	pool, err := settings.openBrowsers()
	if err != nil {
		return err
	}
	defer pool.Close()
	db, err := store.Open(ctx, settings.DatabaseURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	service, err := settings.NewService(referee.Config{Store: db, Logger: logger}, pool)
	if err != nil {
		return err
	}
	if err := service.CheckInstallation(ctx); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "The worker is ready, and makes up to %d attempts at once\n", settings.Workers)
	return service.WorkOnReplays(ctx)
}
