package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

func importCommand() *cobra.Command {
	recorder := importing(convert.Import.Recorder, "no-js-error", &cobra.Command{
		Use:   "recorder FILE",
		Short: "Print a Chrome DevTools Recorder flow as a bundle",
		Long: `Print a flow that the Recorder has exported as JSON as a bundle. FILE may be - for standard input.
What cannot be carried over is named on standard error. The exit code is 2 if no bundle can be made.`,
		Example: `  referee import recorder flow.json > finding.json
  referee import recorder flow.json --rule sorted-ascending --observe 'values=numbers:.price'
  referee import recorder flow.json --condition 'lines == 2' --observe 'lines=count:.cart-line'`,
	})
	playwright := importing(convert.Import.Playwright, "the test's own expect", &cobra.Command{
		Use:   "playwright FILE",
		Short: "Print a Playwright trace, session or script as a bundle",
		Long: `Print as a bundle a trace.zip or a trace folder, the saved session of Playwright MCP, or a script.
The expect that failed is the condition. Without one, give --rule or --condition.
A recording with a typed password needs --account, and its login is then left out.
What cannot be carried over is named on standard error. The exit code is 2 if no bundle can be made.`,
		Example: `  referee import playwright trace.zip > finding.json
  referee import playwright session.md --project shop.yaml --account sam --rule no-js-error`,
	})
	return formatsCommand("import", "Make a bundle of a recording", recorder, playwright)
}

func importing(read func(convert.Import, []byte) (convert.Imported, error), usualRule string, command *cobra.Command) *cobra.Command {
	var site siteFlags
	var wanted convert.Import
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(command *cobra.Command, paths []string) (err error) {
		if wanted.Project, err = site.load(); err != nil {
			return cli.Refused(command, site.project, err)
		}
		file, recording, err := cli.ReadRecording(command.InOrStdin(), paths[0])
		if err != nil {
			return cli.Refused(command, file, err)
		}
		imported, err := read(wanted, recording)
		for _, warning := range imported.Warnings {
			fmt.Fprintln(command.ErrOrStderr(), report.Plain(file+": warning: "+warning))
		}
		if err != nil {
			return cli.Refused(command, file, err)
		}
		_, err = command.OutOrStdout().Write(imported.Bundle)
		return err
	}
	site.declare(command)
	cli.DeclareImport(command.Flags(), &wanted, usualRule)
	return command
}

// formatsCommand has a subcommand for each format.
func formatsCommand(name, short string, formats ...*cobra.Command) *cobra.Command {
	var forms []string
	for _, format := range formats {
		forms = append(forms, "referee "+name+" "+format.Use)
	}
	command := &cobra.Command{
		Use: name, Short: short,
		RunE: func(*cobra.Command, []string) error {
			return models.Errorf(models.ErrInvalid, "name the format: %s", strings.Join(forms, ", or "))
		},
	}
	command.AddCommand(formats...)
	return command
}

// siteFlags are those of the commands that open no page, and so can do without a site.
type siteFlags struct{ baseURL, project string }

func (f *siteFlags) declare(command *cobra.Command) {
	command.Flags().StringVar(&f.baseURL, "base-url", "", "the `URL` of the site; replaces the project's base_url")
	command.Flags().StringVar(&f.project, "project", "", "the project `FILE`, with rules, observations and accounts")
}

// load returns a project with no base URL if neither flag is set.
func (f siteFlags) load() (models.Project, error) {
	if f == (siteFlags{}) {
		return models.NewProject(""), nil
	}
	return bundle.LoadProject(f.project, f.baseURL)
}
