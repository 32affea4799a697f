package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"referee/cmd/referee/report"
)

// Tally counts the verdicts and the bad input of one command, and gives its exit code.
type Tally struct {
	Stdout, Stderr io.Writer
	Summary        report.Summary
	JUnit          report.JUnit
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
	t.JUnit.AddError(Place(file, line), err)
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
