package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"referee/cmd/referee/report"
	"referee/models"
)

// exitUndecided is the exit code for a finding that could not be judged.
const exitUndecided = 3

// judgingFlags are the flags of the commands that judge findings with no server.
type judgingFlags struct {
	baseURL, project string
	json             bool
	out, junit       string
	workers          int
}

func (f *judgingFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` of the site; replaces the project's base_url")
	flags.StringVar(&f.project, "project", "", "the project `FILE`, with rules, accounts and thresholds")
	flags.BoolVar(&f.json, "json", false, "print one JSON verdict a line, in input order")
	flags.StringVar(&f.out, "out", "", "keep each finding's verdict, screenshots and traces in a folder under `DIR`")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.IntVar(&f.workers, "workers", 0, "make `N` attempts at once (default: by the number of cores)")
}

// judging is one run of such a command: it takes findings, and gives reports and an exit code.
type judging struct {
	flags          judgingFlags
	project        models.Project
	stdout, stderr io.Writer
	began          time.Time
	summary        report.Summary
	junit          report.JUnit
	// failure is the first thing that went wrong on our side.
	failure error
}

// startJudging makes sure that the reports can be written, before any time is spent on replays.
func startJudging(command *cobra.Command, flags judgingFlags, project models.Project) (*judging, error) {
	if flags.workers < 0 {
		return nil, models.Errorf(models.ErrInvalid, "--workers is %d; give 1 or more, or leave it out", flags.workers)
	}
	if flags.out != "" {
		if err := os.MkdirAll(flags.out, 0o777); err != nil {
			return nil, models.Errorf(models.ErrInvalid, "--out needs a folder that can be written to: %v", err)
		}
	}
	if flags.junit != "" {
		if err := prepareReport(flags.junit); err != nil {
			return nil, models.Errorf(models.ErrInvalid, "--junit needs the name of a file to write: %v", err)
		}
	}
	return &judging{
		flags: flags, project: project, began: time.Now(),
		stdout: command.OutOrStdout(), stderr: command.ErrOrStderr(),
	}, nil
}

func prepareReport(path string) error {
	// With its own value forgotten, the flag would take the first file of bundles, and overwrite it.
	if isBundleFile(path) {
		return fmt.Errorf("%s is named like a file of bundles; try report.xml", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o666)
}

// refuse reports a file or a bundle that is bad.
func (j *judging) refuse(file string, line int, err error) {
	printFaults(j.stderr, file, line, err)
	j.summary.BadInput++
	j.junit.AddError(place(file, line), err)
}

// record reports a finding that has had its turn.
func (j *judging) record(f finding, done judged) {
	j.failure = cmp.Or(j.failure, done.err)
	if done.result == nil {
		j.summary.Skip()
		j.junit.AddError(f.check.Bundle.Title, done.err)
		return
	}
	j.summary.Add(done.result.Verdict)
	// An empty bundle is in the JUnit report already, as bad input.
	if j.flags.junit != "" && f.empty == nil {
		j.junit.Add(*done.result)
	}
	if j.flags.json {
		j.failure = cmp.Or(j.failure, report.JSON(j.stdout, done.result.Verdict))
	} else {
		j.failure = cmp.Or(j.failure, report.Text(j.stdout, *done.result))
	}
}

// finish writes what is left of the reports, and returns the command's exit.
func (j *judging) finish(ctx context.Context) error {
	if !j.flags.json {
		j.summary.Write(j.stdout, time.Since(j.began))
	}
	if j.flags.junit != "" {
		j.failure = cmp.Or(j.failure, j.writeJUnit())
	}
	switch {
	case ctx.Err() != nil:
		return exitError{exitInterrupted, errors.New("interrupted")}
	case j.summary.BadInput > 0:
		return exitError{exitBadInput, j.failure}
	case j.summary.Standing > 0:
		return exitError{exitFailed, j.failure}
	case j.summary.Undecided > 0 || j.failure != nil:
		return exitError{exitUndecided, j.failure}
	default:
		return nil
	}
}

func (j *judging) writeJUnit() error {
	file, err := os.Create(j.flags.junit)
	if err != nil {
		return err
	}
	return errors.Join(j.junit.Write(file, j.project.Name), file.Close())
}
