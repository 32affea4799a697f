package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "referee",
		Short:         "Replay the findings of testing agents, score them and route them",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(checkCommand(), reviewCommand(), serveCommand(), workerCommand(), demoCommand(), tokenCommand(), passwordCommand(), applyCommand(), submitCommand())
	root.AddCommand(scanCommand(), validateCommand(), schemaCommand(), mcpCommand())
	root.AddCommand(importCommand(), exportCommand())
	root.AddCommand(doctorCommand(), backupCommand(), restoreCommand(), versionCommand())
	addCompletions(root)
	return root
}
