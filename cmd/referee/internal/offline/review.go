package offline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/client"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/review"
	"referee/referee/ticket"
)

const ThresholdVariable = "PR_REVIEW_CONFIDENCE_THRESHOLD"

type reviewFlags struct {
	repo, diff, project, threshold, format, failOn, submit string
	json                                                   bool
	server                                                 client.Client
}

// ReviewCommand is `referee review`.
func ReviewCommand() *cobra.Command {
	var flags reviewFlags
	command := &cobra.Command{
		Use:   "review FILE...",
		Short: "Score code-review findings",
		Long: `Score the findings of code reviewers and linters: the base of their pattern plus their factors.

A FILE is SARIF 2.1.0, findings in JSON or YAML, or - for standard input.

Exit code, the first that applies:
  2  some input was bad, a tool did not finish, or none of its files is in --repo (the other findings are still scored)
  1  a reported finding is in the band of --fail-on, or above it
  0  otherwise`,
		Example: `  referee review lint.sarif agent.yaml --repo . --diff origin/main --fail-on high
  referee review lint.sarif --repo . --submit shop`,
		Args: cli.NeedsFiles,
		RunE: func(command *cobra.Command, paths []string) error { return flags.run(command, paths) },
	}
	cli.DeclareWithVariables(command, flags.server.Declare)
	set := command.Flags()
	set.StringVar(&flags.repo, "repo", "", "reject findings whose code is not in this `DIR`")
	set.StringVar(&flags.diff, "diff", "", "keep only findings on lines changed since the work branched off `BASE`")
	set.StringVar(&flags.project, "project", "", "take the bases, factors and threshold from this project `FILE`")
	set.StringVar(&flags.threshold, "threshold", "", "report from this `SCORE` up (default $"+ThresholdVariable+", else 0.5)")
	set.StringVar(&flags.format, "format", "text", "text, json, markdown or sarif")
	set.BoolVar(&flags.json, "json", false, "print one line of JSON for every finding; short for --format json")
	set.StringVar(&flags.failOn, "fail-on", "", "exit with 1 on a finding in this `BAND` or above: high, medium or low")
	set.StringVar(&flags.submit, "submit", "", "send the findings to the project `SLUG`, which scores them by its own settings")
	command.MarkFlagsMutuallyExclusive("json", "format")
	command.MarkFlagsMutuallyExclusive("submit", "threshold")
	command.MarkFlagsMutuallyExclusive("submit", "project")
	return command
}

func (f *reviewFlags) run(command *cobra.Command, paths []string) error {
	table, write, failing, err := f.settings()
	if err != nil {
		return err
	}
	repository, err := f.repository(command.Context())
	if err != nil {
		return err
	}
	if repository != nil {
		defer repository.Close()
	}
	entries, allGood := readReviews(command, paths, repository)
	verdicts := review.Judge(entries, table, repository)
	if f.submit != "" {
		if verdicts, err = client.SubmitReviews(command.Context(), f.server, f.submit, verdicts); err != nil {
			return err
		}
	}
	if err := write(command.OutOrStdout(), verdicts); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	if f.format == "json" || f.format == "sarif" {
		fmt.Fprintln(command.ErrOrStderr(), review.Summary(verdicts))
	}
	switch {
	case !allGood:
		return cli.ExitError{Code: cli.ExitBadInput}
	case slices.ContainsFunc(verdicts, func(v models.CodeVerdict) bool { return v.Reported && slices.Contains(failing, v.Band) }):
		return cli.ExitError{Code: cli.ExitFailed}
	default:
		return nil
	}
}

type reviewWriter func(io.Writer, []models.CodeVerdict) error

func (f *reviewFlags) settings() (table models.Review, write reviewWriter, failing []models.Band, err error) {
	if f.project != "" {
		project, err := bundle.LoadProject(f.project, "")
		if err != nil {
			return table, nil, nil, err
		}
		table = project.Review
	}
	if f.submit != "" {
		if err := f.server.Prepare(f.submit); err != nil {
			return table, nil, nil, err
		}
	}
	var faults []models.Fault
	if text := strings.TrimSpace(cmp.Or(f.threshold, os.Getenv(ThresholdVariable))); text != "" {
		threshold, err := strconv.ParseFloat(text, 64)
		if table.Threshold = &threshold; err != nil || math.IsNaN(threshold) || threshold < 0 || threshold > 1 {
			faults = append(faults, models.Fault{Field: "--threshold or " + ThresholdVariable, Message: fmt.Sprintf("%q is not a number from 0 to 1, such as 0.7", text)})
		}
	}
	if f.format = strings.ToLower(f.format); f.json {
		f.format = "json"
	}
	writers := map[string]reviewWriter{"text": report.ReviewText, "json": report.ReviewJSON, "markdown": writeReviewComment, "sarif": review.WriteSARIF}
	if write = writers[f.format]; write == nil {
		faults = append(faults, models.Fault{Field: "--format", Message: "use text, json, markdown or sarif"})
	}
	bands := []models.Band{models.BandHigh, models.BandMedium, models.BandLow}
	if failing = bands[:slices.Index(bands, models.Band(strings.ToUpper(f.failOn)))+1]; f.failOn != "" && len(failing) == 0 {
		faults = append(faults, models.Fault{Field: "--fail-on", Message: "use high, medium or low"})
	}
	return table, write, failing, cli.BadSettings(faults)
}

func writeReviewComment(w io.Writer, verdicts []models.CodeVerdict) error {
	_, err := io.WriteString(w, ticket.ReviewComment(verdicts))
	return err
}

// repository is nil if the findings are to be taken at their word.
func (f *reviewFlags) repository(ctx context.Context) (*review.Repository, error) {
	if f.repo == "" && f.diff == "" {
		return nil, nil
	}
	repository, err := review.OpenRepository(cmp.Or(f.repo, "."))
	if err != nil || f.diff == "" {
		return repository, err
	}
	if err := repository.KeepToChanges(ctx, f.diff); err != nil {
		repository.Close()
		return nil, err
	}
	return repository, nil
}

// readReviews reports what is bad, and goes on.
func readReviews(command *cobra.Command, paths []string, repository *review.Repository) (all []review.Entry, allGood bool) {
	allGood = true
	for _, path := range paths {
		file, data, err := cli.ReadInput(command.InOrStdin(), path)
		var entries []review.Entry
		if err == nil {
			entries, err = review.Read(data)
		}
		if err == nil && repository != nil {
			err = repository.CheckPaths(entries)
		}
		if err != nil {
			allGood = false
			cli.PrintFaults(command.ErrOrStderr(), file, 0, err)
		}
		for _, entry := range entries {
			if entry.Err != nil {
				allGood = false
				cli.PrintFaults(command.ErrOrStderr(), file, entry.Line, entry.Err)
			}
		}
		all = append(all, entries...)
	}
	return all, allGood
}
