package admin

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"referee/cmd/referee/backup"
	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/server"
	"referee/models"
)

// BackupCommand is `referee backup`.
func BackupCommand() *cobra.Command {
	return dataFolderCommand(&cobra.Command{
		Use:   "backup FILE",
		Short: "Save the private database, the evidence and the key in one file",
		Long: `Save the private database, the evidence and the key in one new file. The server may be running or not.

Whoever can read the file can read the projects' secrets.`,
		Example: `  referee backup referee-$(date +%F).tar.gz`,
	}, func(command *cobra.Command, file, data string) error {
		contents, err := backup.Write(command.Context(), data, os.Getenv("REFEREE_SECRET_KEY"), file)
		if err == nil {
			describeBackup(command.OutOrStdout(), "Saved", contents, file)
		}
		return err
	})
}

// RestoreCommand is `referee restore`.
func RestoreCommand() *cobra.Command {
	return dataFolderCommand(&cobra.Command{
		Use:     "restore FILE",
		Short:   "Make a data folder from a backup",
		Long:    `Make a data folder from a file of 'referee backup'. The folder must be new or empty.`,
		Example: `  referee restore referee-2026-03-01.tar.gz --data /var/lib/referee`,
	}, func(command *cobra.Command, file, data string) error {
		contents, err := backup.Restore(command.Context(), file, data)
		if err == nil {
			describeBackup(command.OutOrStdout(), "Restored", contents, data)
		}
		return err
	})
}

// dataFolderCommand refuses a database URL, under which the private database is not the one that the server uses.
func dataFolderCommand(command *cobra.Command, work func(command *cobra.Command, file, data string) error) *cobra.Command {
	var storage server.StorageSettings
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := cli.BadSettings(storage.Faults()); err != nil {
			return err
		}
		if storage.DatabaseURL != "" {
			return models.Errorf(models.ErrInvalid, "%s is for the private database, but a database URL is set; "+
				"use PostgreSQL's pg_dump and pg_restore, and copy the data folder for the key and the evidence", command.Name())
		}
		return work(command, args[0], storage.Data)
	}
	cli.DeclareWithVariables(command, storage.Declare)
	command.Flags().Lookup("database-url").Hidden = true
	return command
}

func describeBackup(w io.Writer, done string, contents backup.Contents, place string) {
	key := "the key"
	if !contents.HasKey {
		key = "no key (keep the server's REFEREE_SECRET_KEY yourself)"
	}
	fmt.Fprintf(w, "%s the database, %s and the data folder's evidence (files: %d) in %s\n", done, key, contents.EvidenceFiles, place)
}
