// Command load measures a real server on loopback at two numbers of stored findings, prints a Markdown table, and
// fails if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/jackc/pgx/v5"

	"referee/models/localpg"
	"referee/scripts/internal/running"
)

// plan is how much is measured.
type plan struct {
	binary string
	// findings is the larger size. The smaller is a tenth of it.
	findings, views, submissions int
}

func main() {
	var p plan
	flag.StringVar(&p.binary, "referee", "bin/referee", "the `PROGRAM` to measure")
	flag.IntVar(&p.findings, "findings", 100_000, "measure at `N` stored findings, and at a tenth of that")
	flag.IntVar(&p.views, "views", 300, "time each kind of page `N` times, and the slow kinds a tenth as often")
	flag.IntVar(&p.submissions, "submissions", 2000, "time `N` submissions at each size")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := p.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func (p plan) run(ctx context.Context) error {
	if p.views < 10 || p.submissions < 1 || p.findings < 1000 || p.submissions > p.findings/2 {
		return errors.New("give at least 10 views and 1000 findings, and from 1 submission to half as many as findings")
	}
	sizes := [2]int{p.findings / 10, p.findings}
	var servers [2]*server
	for i, size := range sizes {
		// Each size has a data folder of its own, with the PostgreSQL that `referee serve` would run in it.
		data, err := os.MkdirTemp("", "referee-load-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(data)
		postgres, err := localpg.Start(ctx, data)
		if err != nil {
			return err
		}
		defer postgres.Stop() //nolint:errcheck // How it ends says nothing about its speed.

		fmt.Fprintf(os.Stderr, "Storing %d findings\n", size)
		token, err := seed(ctx, data, postgres.URL(), size)
		if err != nil {
			return err
		}
		if servers[i], err = startServer(ctx, p.binary, data, postgres.URL(), token); err != nil {
			return err
		}
		defer running.Stop(servers[i].process)
		if servers[i].db, err = pgx.Connect(ctx, postgres.URL()); err != nil {
			return err
		}
		defer servers[i].db.Close(ctx)
	}
	fmt.Fprintln(os.Stderr, "Measuring")
	results, err := p.measure(ctx, servers, sizes)
	if err == nil && !printTable(os.Stdout, sizes, results) {
		err = errors.New("a target was missed")
	}
	return err
}
