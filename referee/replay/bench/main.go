//go:build linux

// Command bench measures `referee check` against Playwright Test, on the same flow, browser and machine.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"referee/referee/replay"
)

func main() {
	log.SetFlags(0)
	referee := flag.String("referee", "bin/referee", "the binary to measure")
	modules := flag.String("node-modules", "scripts/node/node_modules", "where @playwright/test is installed")
	rounds := flag.Int("rounds", 5, "interleaved rounds of each comparison")
	soak := flag.Int("soak", 1002, "attempts over which to watch memory; 0 for none")
	floor := flag.String("floor", "", "only open this URL in fresh contexts; the benchmark runs itself so")
	flag.Parse()

	browser, err := replay.FindBrowser(os.Getenv("REFEREE_BROWSER"))
	switch {
	case err != nil:
	case *floor != "":
		err = openContexts(browser, *floor)
	default:
		err = run(*referee, *modules, browser, *rounds, *soak)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(referee, modules, browser string, rounds, soak int) (err error) {
	w := workload{browser: browser}
	if w.referee, err = filepath.Abs(referee); err != nil {
		return err
	}
	if w.modules, err = filepath.Abs(modules); err != nil {
		return err
	}
	if w.folder, err = os.MkdirTemp("", "referee-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(w.folder)
	site := serveListing()
	defer site.Close()
	w.site = site.URL
	if err := w.writeFiles(); err != nil {
		return err
	}

	watch, err := interleave(rounds, w.clicking("backed.yaml"), w.clicking("unbacked.yaml"))
	if err != nil {
		return err
	}
	with, without := median(watch[0].cpu)/batchAttempts*1000, median(watch[1].cpu)/batchAttempts*1000
	fmt.Printf("Watching for effects: %.0f ms of CPU per attempt with it and %.0f ms without (%+.1f%%).\n\n", with, without, 100*(with/without-1))
	one, err := interleave(rounds, w.check(1), w.playwright(1, 3))
	if err != nil {
		return err
	}
	many, err := interleave(rounds, w.check(batchAttempts/3), w.playwright(batchAttempts, 1), w.floor())
	if err != nil {
		return err
	}
	signedIn, err := interleave(rounds, w.signedIn(), w.playwright(batchAttempts, 1, "PAGE="+membersPage, "STATE=members.json"), w.missingElement())
	if err != nil {
		return err
	}
	fmt.Printf("Medians of %d interleaved rounds, with the range of the rounds' ratios.\n\n", rounds)
	fmt.Println("| Work | Referee wall, CPU | Playwright wall, CPU | Times as fast | Times less CPU |\n|---|---|---|---|---|")
	fmt.Println(row("1 finding, 3 attempts", one[0], one[1]))
	fmt.Println(row("30 findings, 90 attempts", many[0], many[1]))
	fmt.Println(row("The same, signed in", signedIn[0], signedIn[1]))
	fmt.Printf("\nA finding whose selector matches nothing is blocked after %.2f s.\n", median(signedIn[2].wall))
	ours, floor := median(many[0].cpu)/batchAttempts*1000, median(many[2].cpu)/batchAttempts*1000
	fmt.Printf("\nCPU per attempt: %.0f ms, against a floor of %.0f ms for a context and a goto alone (%.2f times).\n", ours, floor, ours/floor)
	if soak == 0 {
		return nil
	}
	return watchMemory(w.check(soak/3), soak/3)
}

func row(work string, ours, theirs timings) string {
	return fmt.Sprintf("| %s | %.2f s, %.2f s | %.2f s, %.2f s | %s | %s |", work,
		median(ours.wall), median(ours.cpu), median(theirs.wall), median(theirs.cpu), ratio(theirs.wall, ours.wall), ratio(theirs.cpu, ours.cpu))
}
