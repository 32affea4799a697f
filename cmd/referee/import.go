package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

func importCommand() *cobra.Command {
	var site siteFlags
	var wanted convert.Import
	recorder := &cobra.Command{
		Use:   "recorder FILE",
		Short: "Print a Chrome DevTools Recorder flow as a bundle",
		Long: `Print a flow that the Recorder has exported as JSON as a bundle. FILE may be - for standard input.
What cannot be carried over is named on standard error. The exit code is 2 if no bundle can be made.`,
		Example: `  referee import recorder flow.json > finding.json
  referee import recorder flow.json --rule sorted-ascending --observe 'values=numbers:.price'
  referee import recorder flow.json --condition 'lines == 2' --observe 'lines=count:.cart-line'`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, paths []string) (err error) {
			if wanted.Project, err = site.load(); err != nil {
				return cli.Refused(command, site.project, err)
			}
			file, flow, err := cli.ReadInput(command.InOrStdin(), paths[0])
			if err != nil {
				return cli.Refused(command, file, err)
			}
			imported, err := wanted.Recorder(flow)
			if err != nil {
				return cli.Refused(command, file, err)
			}
			for _, warning := range imported.Warnings {
				fmt.Fprintln(command.ErrOrStderr(), report.Plain(file+": warning: "+warning))
			}
			_, err = command.OutOrStdout().Write(imported.Bundle)
			return err
		},
	}
	site.declare(recorder)
	flags := recorder.Flags()
	flags.StringVar(&wanted.Rule, "rule", "", "the `ID` of the rule that should hold (default no-js-error)")
	flags.StringVar(&wanted.Condition, "condition", "", "a `CONDITION` that should hold, in place of a rule")
	flags.StringArrayVar(&wanted.Observe, "observe", nil, "read `NAME=AS:SELECTOR` for the rule or the condition; may be repeated")
	flags.StringVar(&wanted.Title, "title", "", "the `TEXT` that says what is wrong (default: the flow's title)")
	flags.StringVar(&wanted.Account, "account", "", "sign in with the project's account of this `NAME`")
	return formatsCommand("import", "Make a bundle of a recording", recorder)
}

// formatsCommand has a subcommand for its one format.
func formatsCommand(name, short string, format *cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short,
		RunE: func(*cobra.Command, []string) error {
			return models.Errorf(models.ErrInvalid, "name the format: referee %s %s", name, format.Use)
		},
	}
	command.AddCommand(format)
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
