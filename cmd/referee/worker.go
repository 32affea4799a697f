package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"referee/models"
	"referee/models/store"
	"referee/referee"
)

func workerCommand() *cobra.Command {
	var settings replaySettings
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
	declareWithVariables(command, settings.declare)
	return command
}

func checkWorkerSettings(settings replaySettings) error {
	faults := settings.faults()
	if settings.databaseURL == "" {
		faults = append(faults, models.Fault{Field: "--database-url", Message: "give the server's; a private database cannot be shared with workers"})
	}
	if settings.workers == 0 {
		faults = append(faults, models.Fault{Field: "--workers", Message: "a worker with none would do nothing; give 1 or more"})
	}
	return badSettings(faults)
}

func runWorker(ctx context.Context, settings replaySettings, stdout, logs io.Writer) (err error) {
	if err := checkWorkerSettings(settings); err != nil {
		return err
	}
	logger := settings.log.logger(logs)
	pool, err := settings.openBrowsers()
	if err != nil {
		return err
	}
	defer pool.Close()
	db, err := store.Open(ctx, settings.databaseURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	service, err := settings.newService(referee.Config{Store: db, Logger: logger}, pool)
	if err != nil {
		return err
	}
	if err := service.CheckInstallation(ctx); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "The worker is ready, and makes up to %d attempts at once\n", settings.workers)
	return service.WorkOnReplays(ctx)
}
