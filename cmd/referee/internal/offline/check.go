// Package offline has the commands that need no server: check, scan, review and validate.
package offline

import (
	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/referee/bundle"
)

// CheckCommand is `referee check`.
func CheckCommand() *cobra.Command {
	var flags judgingFlags
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Replay and judge findings, with no server and no database",
		Long: `Replay each bundle in clean browser contexts, and print its verdict. Rules are scored at their priors.

A FILE is JSON, JSON Lines or YAML with any number of bundles, a folder of such files, or - for standard input.
REFEREE_BROWSER names the browser to use.

Exit code, the first that applies:
  2  some input was bad (the other bundles are still judged)
  1  some finding that was not rejected reproduced often enough, or is critical;
     with --fail-on new, unless it is already there on the baseline
  3  some finding could not be judged
  0  otherwise`,
		Example: `  referee check finding.yaml --base-url http://localhost:3000
  referee check findings/ --project project.yaml --out evidence --junit report.xml`,
		Args: cli.NeedsFiles,
		RunE: func(command *cobra.Command, paths []string) error {
			project, err := bundle.LoadProject(flags.project, flags.baseURL)
			if err != nil {
				cli.PrintFaults(command.ErrOrStderr(), flags.project, 0, err)
				return cli.ExitError{Code: cli.ExitBadInput}
			}
			session, err := startJudging(command, flags, project)
			if err != nil {
				return err
			}
			return session.judgeAll(command.Context(), readFindings(session, command.InOrStdin(), paths))
		},
	}
	flags.declare(command)
	return command
}
