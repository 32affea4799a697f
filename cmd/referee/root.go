package main

import (
	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/admin"
	"referee/cmd/referee/internal/client"
	"referee/cmd/referee/internal/offline"
	"referee/cmd/referee/internal/server"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "referee",
		Short:         "Replay the findings of testing agents, score them and route them",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(offline.CheckCommand(), offline.ScanCommand(), offline.ReviewCommand(), offline.ValidateCommand())
	root.AddCommand(server.ServeCommand(), server.WorkerCommand(), server.DemoCommand())
	root.AddCommand(client.SubmitCommand(), client.ApplyCommand(), client.MCPCommand())
	root.AddCommand(admin.DoctorCommand(), admin.BackupCommand(), admin.RestoreCommand(), admin.TokenCommand(), admin.PasswordCommand())
	root.AddCommand(commentCommand(), importCommand(), exportCommand(), schemaCommand(), versionCommand())
	addCompletions(root)
	return root
}
