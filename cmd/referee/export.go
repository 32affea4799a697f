package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

func exportCommand() *cobra.Command {
	var site siteFlags
	playwright := &cobra.Command{
		Use:   "playwright FILE",
		Short: "Print a bundle as a Playwright test",
		Long: `Print a test for each bundle of FILE, which may be - for standard input. A test fails while its bug is there.
It needs only @playwright/test, and reads secrets from the environment. A setting that it does not carry gets a warning.
The exit code is 2, and nothing is printed, if a bundle is bad or has no translation.`,
		Example: "  referee export playwright finding.yaml --project project.yaml > finding.spec.js",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			project, err := site.load()
			if err != nil {
				return cli.Refused(command, site.project, err)
			}
			file, data, err := cli.ReadInput(command.InOrStdin(), paths[0])
			if err != nil {
				return cli.Refused(command, file, err)
			}
			project.BaseURL = cmp.Or(project.BaseURL, siteOf(data))
			checks, err := readChecks(command, file, data, project)
			if err != nil {
				return err
			}
			export := convert.Export{Project: project, Variables: variablesOf(site.project)}
			test, err := export.Playwright(checks...)
			if err != nil {
				return cli.Refused(command, file, err)
			}
			for _, omission := range export.Omissions(checks...) {
				fmt.Fprintf(command.ErrOrStderr(), "%s: warning: %s\n", site.project, omission)
			}
			_, err = io.WriteString(command.OutOrStdout(), test)
			return err
		},
	}
	site.declare(playwright)
	return formatsCommand("export", "Make a test of a bundle", playwright)
}

// siteOf returns the origin of the first goto that has one, if any has.
func siteOf(data []byte) string {
	// Faults are reported when the bundles are read for their project.
	entries, _ := bundle.Read(data)
	for _, entry := range entries {
		for _, step := range entry.Bundle.Steps {
			if origin := models.Origin(step.URL); origin != "" {
				return origin
			}
		}
	}
	return ""
}

// readChecks reports every bad bundle, and returns none if there is one.
func readChecks(command *cobra.Command, file string, data []byte, project models.Project) (checks []models.Check, err error) {
	// Paths are valid on any site.
	project.BaseURL = cmp.Or(project.BaseURL, "http://localhost")
	entries, err := bundle.ReadFor(data, project, "cli")
	if err != nil {
		return nil, cli.Refused(command, file, err)
	}
	for _, entry := range entries {
		if checks = append(checks, entry.Check); entry.Err != nil {
			cli.PrintFaults(command.ErrOrStderr(), file, entry.Line, entry.Err)
			err = cli.ExitError{Code: cli.ExitBadInput}
		}
	}
	return checks, err
}

var variableReference = regexp.MustCompile(`\$\{(\w+)\}`)

// variablesOf returns the names of the variables in a project file by their values, so that a test reads the same ones.
func variablesOf(projectFile string) map[string]string {
	// Without a file there are none.
	text, _ := os.ReadFile(projectFile)
	names := map[string]string{}
	for _, match := range variableReference.FindAllStringSubmatch(string(text), -1) {
		names[os.Getenv(match[1])] = match[1]
	}
	return names
}
