package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"referee/referee/schema"
)

func schemaCommand() *cobra.Command {
	format := schema.Bundle
	return &cobra.Command{
		Use:       "schema [bundle|project]",
		Short:     "Print the JSON Schema of a bundle or of a project file",
		Example:   "  referee schema bundle > bundle.schema.json\n  referee schema project > project.schema.json",
		ValidArgs: []string{"bundle", "project"},
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 || cobra.OnlyValidArgs(command, args) != nil {
				return errors.New("name one of bundle and project")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] == "project" {
				format = schema.Project
			}
			document, err := schema.Of(format)
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(command.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(document)
		},
	}
}
