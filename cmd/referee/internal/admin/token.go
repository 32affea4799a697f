package admin

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/server"
	"referee/models"
	"referee/models/localpg"
	"referee/referee/access"
)

// TokenCommand is `referee token`.
func TokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Issue tokens for the API",
		Args:  cobra.NoArgs,
		// Without a Run of its own, a mistyped subcommand would print help to a script that expects a token, and succeed.
		RunE: func(*cobra.Command, []string) error {
			return models.Errorf(models.ErrInvalid, "say what to do, as in 'referee token create --role agent --name explorer'")
		},
	}
	command.AddCommand(tokenCreateCommand())
	return command
}

func tokenCreateCommand() *cobra.Command {
	var storage server.StorageSettings
	var principal models.Principal
	command := &cobra.Command{
		Use:   "create --role ROLE --name NAME",
		Short: "Print a new token, and nothing else",
		Long: `Print a new token, and nothing else. Only its hash is kept, so it cannot be shown again.

Give the data folder or the database URL that the server uses. The server may be running or not.`,
		Example: `  export REFEREE_TOKEN=$(referee token create --role agent --name explorer --project shop)`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := access.CheckToken(principal); err != nil {
				return err
			}
			return printSecret(command, storage, func(people *access.Service) (string, error) {
				return people.CreateToken(command.Context(), principal)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&principal.Role), "role", "", "the token's `ROLE`: agent, viewer, reviewer or lead")
	flags.StringVar(&principal.Name, "name", "", "the `NAME` that its findings and decisions carry")
	flags.StringVar(&principal.Project, "project", "", "make it good only for the project `SLUG`, which need not exist yet")
	cli.DeclareWithVariables(command, storage.Declare)
	return command
}

// printSecret visits the server's database to issue a secret, and prints nothing else, for the sake of scripts.
func printSecret(command *cobra.Command, storage server.StorageSettings, issue func(*access.Service) (string, error)) (err error) {
	if err := cli.BadSettings(storage.Faults()); err != nil && storage.DatabaseURL == "" {
		return err
	}
	db, err := server.OpenDatabase(command.Context(), storage, localpg.Visit)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	secret, err := issue(access.New(db.Store))
	if err == nil {
		_, err = fmt.Fprintln(command.OutOrStdout(), secret)
	}
	return err
}
