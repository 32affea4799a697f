package offline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/replay"
	"referee/referee/scan"
)

// ScanCommand is `referee scan`.
func ScanCommand() *cobra.Command {
	var flags judgingFlags
	var bounds scanFlags
	command := &cobra.Command{
		Use:   "scan",
		Short: "Crawl a site with the rules, and judge what fails",
		Long: `Follow the site's own links in a browser, check each page against the rules, and judge each failure as check does.

With only --base-url the universal rules apply. A project file adds its own rules, and under scan: the prices, items
and sort control to look at. The scan submits no form, and keeps off links that look as if they sign out or delete.

With --act it also presses buttons, chooses options and sends forms. That WRITES to the site: it adds records and places
orders. It keeps off controls that look as if they sign out or delete, but use it only on a site made for testing.

The exit codes are those of check. A scan that has found nothing exits with 3 if it broke off, or saw only a sign-in page.`,
		Example: `  referee scan --base-url http://localhost:3000
  referee scan --project project.yaml --pages 500 --exclude '/admin*' --out evidence
  referee scan --project project.yaml --account shopper --act`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			project, err := bundle.LoadProject(flags.project, flags.baseURL)
			if err != nil {
				cli.PrintFaults(command.ErrOrStderr(), flags.project, 0, err)
				return cli.ExitError{Code: cli.ExitBadInput}
			}
			settings, err := bounds.apply(command, project)
			if err != nil {
				return err
			}
			session, err := startJudging(command, flags, project)
			if err != nil {
				return err
			}
			session.project.Scan = settings
			return session.scanAndJudge(command.Context())
		},
	}
	flags.declare(command)
	bounds.declare(command)
	return command
}

// scanFlags stand over the project's scan settings.
type scanFlags struct {
	pages, depth, actions, seed int
	act                         bool
	rate                        float64
	exclude                     []string
	account                     string
}

func (f *scanFlags) declare(command *cobra.Command) {
	flags, defaults := command.Flags(), models.ScanSettings{}.WithDefaults()
	flags.IntVar(&f.pages, "pages", defaults.Pages, "visit at most `N` pages")
	flags.IntVar(&f.depth, "depth", *defaults.Depth, "go at most `N` links from the start")
	flags.Float64Var(&f.rate, "rate", defaults.Rate, "begin at most `N` visits a second")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "keep off the paths that fit `PATTERN`, such as '/admin*'; may be repeated")
	flags.StringVar(&f.account, "account", "", "sign in with the project's account of this `NAME`")
	flags.BoolVar(&f.act, "act", false, "also press buttons and send forms, which writes to the site")
	flags.IntVar(&f.actions, "actions", defaults.Actions, "with --act, make at most `N` presses, choices and forms")
	flags.IntVar(&f.seed, "seed", 0, "let `N` decide the order of the actions, and the words that they enter")
}

func (f *scanFlags) apply(command *cobra.Command, project models.Project) (models.ScanSettings, error) {
	var faults []models.Fault
	use := func(flag string, valid bool, advice string) bool {
		given := command.Flags().Changed(flag)
		if given && !valid {
			faults = append(faults, models.Fault{Field: "--" + flag, Message: advice})
		}
		return given
	}
	settings := project.Scan
	if use("pages", f.pages >= 1, "give 1 or more") {
		settings.Pages = f.pages
	}
	if use("depth", f.depth >= 0, "give 0 or more") {
		settings.Depth = &f.depth
	}
	if use("rate", f.rate >= 0.01 && f.rate <= 100, "give a number from 0.01 to 100") {
		settings.Rate = f.rate
	}
	if use("act", true, "") {
		settings.Act = f.act
	}
	if use("actions", f.actions >= 1, "give 1 or more") {
		settings.Actions = f.actions
	}
	if use("seed", f.seed >= 0, "give 0 or more") {
		settings.Seed = f.seed
	}
	if _, known := project.Accounts[f.account]; use("account", known || f.account == "", "name one of the accounts in the file of --project") {
		settings.Account = f.account
	}
	for _, pattern := range f.exclude {
		use("exclude", strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "*"), "start the pattern with / or *, as in '/admin*'")
		settings.Exclude = append(settings.Exclude, pattern)
	}
	return settings, cli.BadSettings(faults)
}

func (j *judging) scanAndJudge(ctx context.Context) error {
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: j.flags.workers})
	if err != nil {
		j.Failure = err
		j.AddError("scan", err)
		return j.finish(ctx)
	}
	defer pool.Close()
	referee := judge.New(pool)

	progress := report.StartScanProgress(j.Stderr)
	found, err := scan.Run(ctx, referee, j.project, progress.Update)
	progress.Stop(found.Coverage)
	if err != nil {
		j.Failure = errors.New(report.Plain(err.Error()))
		j.AddError("scan", err)
	}
	if err == nil && len(found.Findings) == 0 && !j.flags.json {
		fmt.Fprintln(j.Stdout, "No rule failed.")
	}
	findings := make([]finding, len(found.Findings))
	for i, f := range found.Findings {
		findings[i] = finding{place: f.Page, check: f.Check}
	}
	j.Failure = cmp.Or(j.Failure, j.keepBundles(findings))
	return j.judgeWith(ctx, referee.Replay, pool.Slots()+1, findings)
}

// keepBundles writes what a scan found beside the evidence, to be checked again or submitted.
func (j *judging) keepBundles(findings []finding) error {
	if j.flags.out == "" {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, f := range findings {
		if err := encoder.Encode(f.check.Bundle); err != nil {
			return fmt.Errorf("writing a bundle: %w", err)
		}
	}
	return os.WriteFile(filepath.Join(j.flags.out, "bundles.jsonl"), lines.Bytes(), 0o666)
}
