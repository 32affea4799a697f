package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

// SubmitCommand is `referee submit`.
func SubmitCommand() *cobra.Command {
	var s submission
	command := &cobra.Command{
		Use:   "submit SLUG FILE...",
		Short: "Send findings to the server",
		Long: `Send each bundle to the project SLUG. Bad bundles are reported, and the others are still sent.

A FILE is anything that check takes, or that "import playwright" takes, such as a failed test's trace.zip.
The flags of that command are for those files. REFEREE_TOKEN must hold an agent's or a lead's token.
With --wait, the verdicts and the exit code are those of check.`,
		Example: "  referee submit shop findings/ --wait\n  referee submit shop test-results/*/trace.zip --account sam",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a project, and then files of bundles")
			}
			return cli.NeedsFiles(command, args[1:])
		},
		RunE: func(command *cobra.Command, args []string) error {
			s.slug = args[0]
			if err := s.server.Prepare(s.slug); err != nil {
				return err
			}
			s.Tally = cli.NewTally(command, s.asJSON)
			s.OnlyNew = s.failOn.OnlyNew
			if !reflect.ValueOf(s.added).IsZero() && !slices.ContainsFunc(args[1:], cli.IsPlaywrights) {
				return models.Errorf(models.ErrInvalid, "--rule, --condition, --observe, --title and --account are for Playwright's files; a bundle has keys for them")
			}
			s.server.warnings = command.ErrOrStderr()
			return s.run(command.Context(), command.InOrStdin(), args[1:])
		},
	}
	command.Flags().BoolVar(&s.wait, "wait", false, "wait for the verdicts, and print them")
	command.Flags().BoolVar(&s.asJSON, "json", false, "print one JSON finding a line, in input order")
	command.Flags().StringVar(&s.baseURL, "base-url", "", "the `URL` of the environment that the findings are about, such as a preview")
	s.failOn.Declare(command.Flags())
	cli.DeclareImport(command.Flags(), &s.added, "the test's own expect")
	cli.DeclareWithVariables(command, s.server.Declare)
	return command
}

// submission is one run of submit. It reports and exits as check does, but the server is the judge.
type submission struct {
	cli.Tally
	server        Client
	slug, baseURL string
	failOn        cli.FailOn
	wait, asJSON  bool
	added         convert.Import
	// accepted are the findings to wait for. All are sent first, so that the server can replay them side by side.
	accepted []accepted
}

type accepted struct {
	place   string
	finding models.Finding
}

func (s *submission) run(ctx context.Context, stdin io.Reader, paths []string) error {
	err := s.sendAll(ctx, stdin, paths)
	if !s.wait {
		if err == nil && s.Summary.BadInput > 0 {
			return cli.ExitError{Code: cli.ExitBadInput}
		}
		return err
	}
	for _, sent := range s.accepted {
		if err == nil {
			sent.finding, err = s.await(ctx, sent.finding)
		}
		// With no verdict to be had, it is still told which findings the server has taken.
		s.Failure = cmp.Or(s.Failure, s.print(sent))
	}
	s.Failure = cmp.Or(err, s.Failure)
	return s.End(ctx)
}

// sendAll goes on past bad input, and stops at a failure that the next bundle would meet too.
func (s *submission) sendAll(ctx context.Context, stdin io.Reader, paths []string) error {
	for _, path := range paths {
		if cli.IsPlaywrights(path) {
			if err := s.sendRecording(ctx, stdin, path); err != nil {
				return err
			}
			continue
		}
		files, err := cli.BundleFiles(path)
		if err != nil {
			s.Refuse(path, 0, err)
		}
		for _, file := range files {
			if err := s.sendFile(ctx, stdin, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *submission) sendFile(ctx context.Context, stdin io.Reader, path string) error {
	file, data, err := cli.ReadInput(stdin, path)
	var entries []bundle.Entry
	if err == nil {
		entries, err = bundle.Read(data)
	}
	if err != nil {
		s.Refuse(file, 0, err)
	}
	for _, entry := range entries {
		// An empty bundle is sent too, so that the server keeps it among the rejected.
		if entry.Err != nil && !bundle.IsEmpty(entry.Err) {
			s.Refuse(file, entry.Line, entry.Err)
			continue
		}
		switch err := s.send(ctx, cli.Place(file, entry.Line), entry.Bundle); {
		case models.KindOf(err) == models.ErrInvalid:
			s.Refuse(file, entry.Line, cmp.Or(entry.Err, withoutLines(err)))
		case err != nil:
			return fmt.Errorf("stopped at %s: %w", report.Plain(cli.Place(file, entry.Line)), err)
		}
	}
	return nil
}

// sendRecording leaves the import to the server, which knows the project.
func (s *submission) sendRecording(ctx context.Context, stdin io.Reader, path string) error {
	file, data, err := cli.ReadRecording(stdin, path)
	if err != nil {
		s.Refuse(file, 0, err)
		return nil
	}
	query := url.Values{
		"title": {s.added.Title}, "rule": {s.added.Rule}, "condition": {s.added.Condition}, "observe": s.added.Observe, "account": {s.added.Account},
	}
	switch err := s.post(ctx, file, "/import/playwright", query, data); {
	case models.KindOf(err) == models.ErrInvalid:
		s.Refuse(file, 0, err)
	case err != nil:
		return fmt.Errorf("stopped at %s: %w", report.Plain(file), err)
	}
	return nil
}

func (s *submission) send(ctx context.Context, place string, b models.Bundle) error {
	body, err := json.Marshal(b)
	if err != nil {
		return fmt.Errorf("writing the bundle as JSON: %w", err)
	}
	return s.post(ctx, place, "/findings", url.Values{}, body)
}

func (s *submission) post(ctx context.Context, place, route string, query url.Values, body []byte) error {
	if s.baseURL != "" {
		query.Set("base_url", s.baseURL)
	}
	s.server.subject = place + ": "
	finding, err := call[models.Finding](ctx, s.server, http.MethodPost, "/projects/"+s.slug+route+"?"+query.Encode(), body)
	if err != nil {
		return err
	}
	if !s.wait {
		return s.print(accepted{place, finding})
	}
	s.accepted = append(s.accepted, accepted{place, finding})
	return nil
}

// await also ends at an error on the server's side, such as a site that is down, which the server may retry for long.
func (s *submission) await(ctx context.Context, finding models.Finding) (models.Finding, error) {
	for finding.Replaying && finding.Outcome != models.OutcomeError {
		latest, err := call[models.Finding](ctx, s.server, http.MethodGet, fmt.Sprintf("/findings/%d?wait=2s", finding.ID), nil)
		if err != nil {
			return finding, err
		}
		finding = latest
	}
	return finding, nil
}

func (s *submission) print(sent accepted) error {
	finding := sent.finding
	judged := s.wait && finding.Reason != ""
	if judged {
		s.Add(finding.Verdict)
	} else {
		s.Summary.Skip()
	}
	switch {
	case s.asJSON:
		return report.JSON(s.Stdout, finding)
	case judged:
		return report.Text(s.Stdout, report.Result{Place: sent.place, Verdict: finding.Verdict, Folder: finding.URL})
	default:
		_, err := fmt.Fprintln(s.Stdout, report.Plain(fmt.Sprintf("%s  %s  %s", finding.URL, finding.State, finding.Title)))
		return err
	}
}
