package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/referee/bundle"
)

// ApplyCommand is `referee apply`.
func ApplyCommand() *cobra.Command {
	var server Client
	command := &cobra.Command{
		Use:   "apply SLUG FILE",
		Short: "Create a project on the server, or replace its settings",
		Long: `Create the project SLUG from a project file, or replace its settings.

Each ${NAME} in the file is filled in from the environment. REFEREE_TOKEN must hold a lead's token.`,
		Example: "  referee apply shop project.yaml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] == "" {
				return errors.New("name a project and its file")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			slug, file := args[0], args[1]
			if err := server.Prepare(slug); err != nil {
				return err
			}
			project, err := bundle.LoadProject(file, "")
			if err != nil {
				cli.PrintFaults(command.ErrOrStderr(), file, 0, err)
				return cli.ExitError{Code: cli.ExitBadInput}
			}
			body, err := json.Marshal(project)
			if err != nil {
				return fmt.Errorf("writing the project as JSON: %w", err)
			}
			server.warnings = command.ErrOrStderr()
			if _, err := call[json.RawMessage](command.Context(), server, http.MethodPut, "/projects/"+slug, body); models.KindOf(err) == models.ErrInvalid {
				cli.PrintFaults(command.ErrOrStderr(), file, 0, withoutLines(err))
				return cli.ExitError{Code: cli.ExitBadInput}
			} else if err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Applied %s to the project %s at %s\n", file, slug, server.url)
			return nil
		},
	}
	cli.DeclareWithVariables(command, server.Declare)
	return command
}

// withoutLines drops the line numbers of a refusal: they count in what was sent, and not in the file.
func withoutLines(err error) error {
	if invalid, ok := errors.AsType[*models.Error](err); ok {
		for i := range invalid.Faults {
			invalid.Faults[i].Line = 0
		}
	}
	return err
}
