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

	"referee/cmd/referee/internal/cli"
	"referee/models"
)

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
	exit, chosen := errors.AsType[cli.ExitError](err)
	switch {
	case chosen:
	case !started:
		exit = cli.ExitError{Code: cli.ExitBadInput, Cause: fmt.Errorf("%w; see '%s --help'", err, command.CommandPath())}
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		exit = cli.ExitError{Code: cli.ExitInterrupted}
	case models.KindOf(err) == models.ErrInvalid:
		exit = cli.ExitError{Code: cli.ExitBadInput, Cause: err}
	default:
		exit = cli.ExitError{Code: cli.ExitFailed, Cause: err}
	}
	if exit.Cause != nil {
		fmt.Fprintln(stderr, "referee:", exit.Cause)
	}
	return exit.Code
}
