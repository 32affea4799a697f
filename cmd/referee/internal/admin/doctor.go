// Package admin has the commands that look after an installation: doctor, backup, restore, token and password.
package admin

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/server"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
)

// DoctorCommand is `referee doctor`.
func DoctorCommand() *cobra.Command {
	var settings server.ReplaySettings
	var projectFile string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, the database, the evidence store, the sites and the trackers",
		Long: `Check the browser, the database, the evidence store, and each project's sites, accounts and tracker, and say how to mend what fails.
Each account is tried once, in the browser.

Run it as the server's user, with the server's settings. The server may be running or not.
With --project it checks only the browser, and the site and the accounts of that file, and needs no database.
It exits with 1 if a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := cli.BadSettings(settings.Faults()); err != nil {
				return err
			}
			d := &doctor{settings: settings, out: command.OutOrStdout()}
			if projectFile == "" {
				return d.examine(command.Context(), d.examineData)
			}
			project, err := bundle.LoadProject(projectFile, "")
			if err != nil {
				return cli.Refused(command, projectFile, err)
			}
			return d.examine(command.Context(), func(ctx context.Context) error {
				d.examineSites(ctx, projectFile, project)
				return nil
			})
		},
	}
	cli.DeclareWithVariables(command, settings.Declare)
	command.Flags().StringVar(&projectFile, "project", "", "a project `FILE` to check in place of the server's data")
	// It takes a worker's command line as it is, though these mean nothing to it.
	for _, name := range []string{"drain", "log-level", "log-format"} {
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}

// doctor prints each check as it ends, since some take a while.
type doctor struct {
	settings server.ReplaySettings
	out      io.Writer
	failures int
	// hasBrowser is true once the browser has replayed a page.
	hasBrowser bool
}

func (d *doctor) examine(ctx context.Context, afterBrowser func(context.Context) error) error {
	if d.settings.Workers == 0 {
		d.say("skipped", "browser", "with --workers 0 none is needed")
	} else {
		d.hasBrowser = d.check(ctx, "browser", checkBrowser)
	}
	if err := afterBrowser(ctx); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if d.failures > 0 {
		return fmt.Errorf("%d of the checks failed", d.failures)
	}
	return nil
}

// check reports whether it passed. An error must say how to mend it.
func (d *doctor) check(ctx context.Context, subject string, try func(context.Context) (found string, err error)) bool {
	found, err := try(ctx)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		d.failures++
		d.say("FAILED", subject, err.Error())
	default:
		d.say("ok", subject, found)
	}
	return err == nil
}

func (d *doctor) say(result, subject, text string) {
	fmt.Fprintf(d.out, "%-8s %-9s %s\n", result, subject, report.Plain(text))
}

// sumUpTracker puts the lines of a connection test into one, which leaves out those that passed but for the first.
func sumUpTracker(slug, name string, checks []models.JiraCheck) (string, error) {
	var texts []string
	for i, check := range checks {
		if i == 0 || check.Result != models.CheckPassed {
			texts = append(texts, check.Text)
		}
	}
	text := slug + ": " + strings.Join(texts, "; ")
	if slices.ContainsFunc(checks, func(check models.JiraCheck) bool { return check.Result == models.CheckFailed }) {
		return "", fmt.Errorf("%s. Mend it in %s, or on its tab of the project's settings", strings.TrimSuffix(text, "."), name)
	}
	return text, nil
}
