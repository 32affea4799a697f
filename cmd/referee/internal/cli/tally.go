package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/ticket"
)

// Tally counts the verdicts and the bad input of one command, and gives its exit code.
type Tally struct {
	Stdout, Stderr io.Writer
	Summary        report.Summary
	JUnit          report.JUnit
	Markdown       ticket.Report
	// OnlyNew keeps a finding that was already there on the baseline from failing the command.
	OnlyNew bool
	// Failure is the first thing that went wrong on our side.
	Failure error

	json  bool
	began time.Time
}

// NewTally starts the clock. With json, the output gets no summary.
func NewTally(command *cobra.Command, json bool) Tally {
	return Tally{Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr(), json: json, began: time.Now()}
}

// Refuse reports a file or a bundle that is bad.
func (t *Tally) Refuse(file string, line int, err error) {
	PrintFaults(t.Stderr, file, line, err)
	t.Summary.BadInput++
	t.AddError(Place(file, line), err)
}

// AddError puts something that got no verdict into the reports.
func (t *Tally) AddError(name string, err error) {
	t.JUnit.AddError(name, err)
	t.Markdown.AddError(name, err)
}

// Add counts a verdict, and reports whether it is excused from failing the command.
func (t *Tally) Add(v models.Verdict) (excused bool) {
	t.Summary.Add(v)
	if excused = t.OnlyNew && report.Stands(v) && v.Compared() == models.BaselineAlreadyThere; excused {
		t.Summary.Standing--
	}
	return excused
}

// FailOn is the flag --fail-on.
type FailOn struct{ OnlyNew bool }

// Declare adds the flag.
func (f *FailOn) Declare(flags *pflag.FlagSet) {
	flags.Func("fail-on", "`WHICH` findings make the exit code 1: any, or new, which spares those that are already there on the baseline (default any)", func(which string) error {
		if f.OnlyNew = which == "new"; !f.OnlyNew && which != "any" {
			return errors.New("give any or new")
		}
		return nil
	})
}

// End writes the summary, and returns the command's exit.
func (t *Tally) End(ctx context.Context) error {
	if !t.json {
		t.Summary.Write(t.Stdout, time.Since(t.began))
	}
	switch {
	case ctx.Err() != nil:
		return ExitError{Code: ExitInterrupted, Cause: errors.New("interrupted")}
	case t.Summary.BadInput > 0:
		return ExitError{Code: ExitBadInput, Cause: t.Failure}
	case t.Summary.Standing > 0:
		return ExitError{Code: ExitFailed, Cause: t.Failure}
	case t.Summary.Undecided > 0 || t.Failure != nil:
		return ExitError{Code: ExitUndecided, Cause: t.Failure}
	default:
		return nil
	}
}
