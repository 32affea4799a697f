package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"referee/models"
	"referee/models/localpg"
	"referee/referee/access"
)

func tokenCommand() *cobra.Command {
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
	var storage storageSettings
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
	declareWithVariables(command, storage.declare)
	return command
}

// printSecret visits the server's database to issue a secret, and prints nothing else, for the sake of scripts.
func printSecret(command *cobra.Command, storage storageSettings, issue func(*access.Service) (string, error)) (err error) {
	if err := badSettings(storage.faults()); err != nil && storage.databaseURL == "" {
		return err
	}
	db, err := openDatabase(command.Context(), storage, localpg.Visit)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.close()) }()
	secret, err := issue(access.New(db.Store))
	if err == nil {
		_, err = fmt.Fprintln(command.OutOrStdout(), secret)
	}
	return err
}
