package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
)

// judgingFlags are the flags of the commands that judge findings with no server.
type judgingFlags struct {
	baseURL, project   string
	json               bool
	out, junit         string
	workers            int
	baseline, markdown string
	baselineWrites     bool
	failOn             cli.FailOn
}

func (f *judgingFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` of the site; chooses one of the project's environments, or replaces its base_url")
	flags.StringVar(&f.project, "project", "", "the project `FILE`, with rules, accounts and thresholds")
	flags.BoolVar(&f.json, "json", false, "print one JSON verdict a line, in input order")
	flags.StringVar(&f.out, "out", "", "keep each finding's verdict, screenshots and traces in a folder under `DIR`")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.IntVar(&f.workers, "workers", 0, "make `N` attempts at once (default: by the number of cores)")
	flags.StringVar(&f.baseline, "baseline", "", "also replay what fails on the version at this `URL`, and only read there")
	flags.BoolVar(&f.baselineWrites, "baseline-writes", false, "let the replays write to the baseline")
	flags.StringVar(&f.markdown, "markdown", "", "write a report for a pull request to `FILE`")
	f.failOn.Declare(flags)
}

// withBaseline returns the project with the baseline that the flags ask for.
func (f judgingFlags) withBaseline(project models.Project) (models.Project, error) {
	if f.baseline != "" {
		if err := bundle.CheckBaseURL("--baseline", f.baseline); err != nil {
			return project, err
		}
		project = project.ComparedWith(f.baseline)
	}
	if f.baselineWrites {
		project = project.WritingToBaseline()
	}
	switch _, found := project.BaselineSite(); {
	case !found && f.baseline != "":
		return project, models.Errorf(models.ErrInvalid, "--baseline is the site itself; give the address of the version to compare it with")
	case !found && len(project.Environments) == 0 && (f.baselineWrites || f.failOn.OnlyNew):
		return project, models.Errorf(models.ErrInvalid, "--baseline-writes and --fail-on new need a baseline; give --baseline, or baseline in the project")
	default:
		return project, nil
	}
}

// judging is one run of such a command: it takes findings, and gives reports and an exit code.
type judging struct {
	cli.Tally
	flags   judgingFlags
	project models.Project
}

// startJudging makes sure that the reports can be written, before any time is spent on replays.
func startJudging(command *cobra.Command, flags judgingFlags, project models.Project) (*judging, error) {
	if flags.workers < 0 {
		return nil, models.Errorf(models.ErrInvalid, "--workers is %d; give 1 or more, or leave it out", flags.workers)
	}
	project, err := flags.withBaseline(project)
	if err != nil {
		return nil, err
	}
	if flags.out != "" {
		if err := os.MkdirAll(flags.out, 0o777); err != nil {
			return nil, models.Errorf(models.ErrInvalid, "--out needs a folder that can be written to: %v", err)
		}
	}
	if err := prepareReport(flags.junit, "report.xml"); err != nil {
		return nil, models.Errorf(models.ErrInvalid, "--junit needs the name of a file to write: %v", err)
	}
	if err := prepareReport(flags.markdown, "report.md"); err != nil {
		return nil, models.Errorf(models.ErrInvalid, "--markdown needs the name of a file to write: %v", err)
	}
	j := &judging{Tally: cli.NewTally(command, flags.json), flags: flags, project: project}
	j.OnlyNew, j.Markdown.BaseURL = flags.failOn.OnlyNew, project.BaseURL
	return j, nil
}

func prepareReport(path, example string) error {
	if path == "" {
		return nil
	}
	// With its own value forgotten, the flag would take the first file of bundles, and overwrite it.
	if cli.IsBundleFile(path) {
		return fmt.Errorf("%s is named like a file of bundles; try %s", path, example)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o666)
}

// record reports a finding that has had its turn.
func (j *judging) record(f finding, done judged) {
	j.Failure = cmp.Or(j.Failure, done.err)
	if done.result == nil {
		j.Summary.Skip()
		j.AddError(f.check.Bundle.Title, done.err)
		return
	}
	done.result.Excused = j.Add(done.result.Verdict)
	// An empty bundle is in the reports already, as bad input.
	if f.empty == nil {
		j.Markdown.Add(done.result.Verdict, "")
	}
	if f.empty == nil && j.flags.junit != "" {
		j.JUnit.Add(*done.result)
	}
	if j.flags.json {
		j.Failure = cmp.Or(j.Failure, report.JSON(j.Stdout, done.result.Verdict))
	} else {
		j.Failure = cmp.Or(j.Failure, report.Text(j.Stdout, *done.result))
	}
}

// finish writes what is left of the reports, and returns the command's exit.
func (j *judging) finish(ctx context.Context) error {
	if j.flags.junit != "" {
		j.Failure = cmp.Or(j.Failure, j.writeJUnit())
	}
	if j.flags.markdown != "" {
		j.Failure = cmp.Or(j.Failure, os.WriteFile(j.flags.markdown, []byte(j.Markdown.Markdown()), 0o666))
	}
	return j.End(ctx)
}

func (j *judging) writeJUnit() error {
	file, err := os.Create(j.flags.junit)
	if err != nil {
		return err
	}
	return errors.Join(j.JUnit.Write(file, j.project.Name), file.Close())
}
