package offline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
)

// ValidateCommand is `referee validate`.
func ValidateCommand() *cobra.Command {
	var flags judgingFlags
	command := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Check bundles and a project file, and replay nothing",
		Long: `Read bundles as check does, and name every fault with its file and line. With no FILE, check only --project.

With neither --project nor --base-url, bundles are checked against a project with only the built-in rules and no accounts,
which may be at any address.

The exit code is 2 if something is not valid, and otherwise 0.`,
		Example: `  referee validate findings/ --project project.yaml
  referee validate --project project.yaml`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 && flags.project == "" {
				return errors.New("name a file or a folder of bundles, - for standard input, or a project file with --project")
			}
			return nil
		},
		RunE: func(command *cobra.Command, paths []string) error {
			v := validation{command: command}
			if flags.project != "" || flags.baseURL != "" {
				project, err := bundle.LoadProject(flags.project, flags.baseURL)
				if err != nil {
					cli.PrintFaults(command.ErrOrStderr(), flags.project, 0, err)
					return cli.ExitError{Code: cli.ExitBadInput}
				}
				v.project = &project
			}
			if flags.project != "" {
				fmt.Fprintln(command.OutOrStdout(), report.Plain(flags.project+": a valid project file"))
			}
			for _, path := range paths {
				files, err := cli.BundleFiles(path, flags.project)
				v.passes(path, 0, err)
				for _, file := range files {
					v.file(file)
				}
			}
			if v.failed {
				return cli.ExitError{Code: cli.ExitBadInput}
			}
			return nil
		},
	}
	command.Flags().StringVar(&flags.project, "project", "", "the project `FILE`, with rules, observations and accounts")
	command.Flags().StringVar(&flags.baseURL, "base-url", "", "the `URL` of the site; replaces the project's base_url")
	return command
}

// validation is one run of validate.
type validation struct {
	command *cobra.Command
	// project is nil if none was given.
	project *models.Project
	failed  bool
}

func (v *validation) passes(file string, line int, err error) bool {
	if err != nil {
		cli.PrintFaults(v.command.ErrOrStderr(), file, line, err)
		v.failed = true
	}
	return err == nil
}

func (v *validation) file(path string) {
	file, data, err := cli.ReadInput(v.command.InOrStdin(), path)
	var entries []bundle.Entry
	if err == nil {
		entries, err = bundle.ReadFor(data, v.projectFor(data), "cli")
	}
	valid := v.passes(file, 0, err)
	for _, entry := range entries {
		valid = v.passes(file, entry.Line, entry.Err) && valid
	}
	switch {
	case valid && len(entries) == 1:
		fmt.Fprintln(v.command.OutOrStdout(), report.Plain(file+": a valid bundle"))
	case valid:
		fmt.Fprintf(v.command.OutOrStdout(), "%s: %d bundles, all valid\n", report.Plain(file), len(entries))
	}
}

// projectFor stands in for a missing project with one in which no address of the bundles is off the site.
func (v *validation) projectFor(data []byte) models.Project {
	if v.project != nil {
		return *v.project
	}
	project := models.NewProject("https://site.invalid")
	entries, _ := bundle.Read(data) // The faults come up again when the bundles are bound.
	for _, entry := range entries {
		for _, step := range entry.Bundle.Steps {
			if origin := models.Origin(step.URL); origin != "" && !slices.Contains(project.Origins, origin) {
				project.Origins = append(project.Origins, origin)
			}
		}
	}
	return project
}
