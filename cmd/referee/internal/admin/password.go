package admin

import (
	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/server"
	"referee/models"
	"referee/referee/access"
)

// PasswordCommand is `referee password`.
func PasswordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "password",
		Short: "Reset a person's password",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return models.Errorf(models.ErrInvalid, "say what to do, as in 'referee password reset qa@shop.example'")
		},
	}
	command.AddCommand(passwordResetCommand())
	return command
}

func passwordResetCommand() *cobra.Command {
	var storage server.StorageSettings
	command := &cobra.Command{
		Use:   "reset EMAIL",
		Short: "Give a person a new password, and print it",
		Long: `Give a person a new, random password, and print it and nothing else. They are signed out everywhere.

Give the data folder or the database URL that the server uses. The server may be running or not.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return printSecret(command, storage, func(people *access.Service) (string, error) {
				return people.ResetPassword(command.Context(), args[0])
			})
		},
	}
	cli.DeclareWithVariables(command, storage.Declare)
	return command
}
