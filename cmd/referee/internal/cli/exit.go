// Package cli has what the commands share: exit codes, flags that a variable may stand in for, and the reading of input.
package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// The exit codes that every command shares.
const (
	ExitFailed   = 1
	ExitBadInput = 2
	// ExitUndecided is for a finding that could not be judged.
	ExitUndecided   = 3
	ExitInterrupted = 130
)

// ExitError ends a command with a code of its own choosing. With no cause, all has been said already.
type ExitError struct {
	Code  int
	Cause error
}

func (e ExitError) Error() string {
	if e.Cause == nil {
		return fmt.Sprintf("exit code %d", e.Code)
	}
	return e.Cause.Error()
}

// Refused ends a command whose input is bad.
func Refused(command *cobra.Command, file string, err error) error {
	PrintFaults(command.ErrOrStderr(), file, 0, err)
	return ExitError{Code: ExitBadInput}
}
