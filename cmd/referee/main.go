// Command referee replays the findings of testing agents, scores them and routes them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"referee/models"
)

// The exit codes that every command shares.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// exitError ends a command with a code of its own choosing. With no cause, all has been said already.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit code %d", e.code)
	}
	return e.cause.Error()
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the work drain. A second one gets the default treatment.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program, so that tests can start and stop it.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit, chosen := errors.AsType[exitError](err)
	switch {
	case chosen:
	case !started:
		exit = exitError{exitBadInput, fmt.Errorf("%w; see '%s --help'", err, command.CommandPath())}
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		exit = exitError{code: exitInterrupted}
	case models.KindOf(err) == models.ErrInvalid:
		exit = exitError{exitBadInput, err}
	default:
		exit = exitError{exitFailed, err}
	}
	if exit.cause != nil {
		fmt.Fprintln(stderr, "referee:", exit.cause)
	}
	return exit.code
}
