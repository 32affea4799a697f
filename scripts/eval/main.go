// Command eval sends generated findings about the demo shop through a real server and browser, prints what became of
// them, and lets a scan find what it can. It fails if a target is missed. docs/development.md explains the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"referee/cmd/referee/shop"
)

func main() {
	binary := flag.String("referee", "bin/referee", "the `PROGRAM` to evaluate")
	every := flag.Int("every", 1, "send only one report in `N`, for a quick look; the targets then cannot all be met")
	verbose := flag.Bool("v", false, "also print what became of each report")
	only := flag.String("only", "", "evaluate only the `PART` called findings, scan or apps")
	apps := flag.String("apps", filepath.Join(os.TempDir(), "referee-apps"), "the `FOLDER` of the gauntlet's applications")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	runs := func(part string) bool { return *only == "" || *only == part }
	if runs("findings") {
		err = evaluate(ctx, *binary, max(1, *every), *verbose)
	}
	if runs("scan") {
		targets, failure := evaluateScan(ctx, os.Stdout, *binary)
		if err = errors.Join(err, failure); !printTargets(os.Stdout, targets) {
			err = errors.Join(err, errors.New("the scan missed a target"))
		}
	}
	if runs("apps") {
		err = errors.Join(err, scanApps(ctx, os.Stdout, *binary, *apps))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func evaluate(ctx context.Context, binary string, every int, verbose bool) (err error) {
	site, err := shop.Start(shop.Config{})
	if err != nil {
		return err
	}
	defer site.Close()
	referee, err := startServer(ctx, binary)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, referee.stop()) }()

	pages := serveEveryday()
	defer pages.Close()
	fates, err := play(ctx, referee, site.ProjectFile(), pages.URL, generate(every, pages.URL))
	if err != nil {
		return err
	}
	if verbose {
		for _, f := range fates {
			fmt.Printf("%-16s %-22s %s\n", f.gate, f.kind, f.Title)
		}
	}
	printFunnel(os.Stdout, fates)
	printBehind(os.Stdout, fates)
	if !printTargets(os.Stdout, targetsOf(fates)) {
		return errors.New("a target was missed; ARGS=-v shows what became of each report")
	}
	return nil
}
