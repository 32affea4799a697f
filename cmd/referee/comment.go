package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee"
	"referee/referee/bundle"
)

func commentCommand() *cobra.Command {
	var repository models.Tracker
	var kind, name string
	var pull int
	command := &cobra.Command{
		Use:   "comment FILE",
		Short: "Post a report on a pull request, as one comment that later runs update",
		Long: `Post the Markdown in FILE, or - for standard input, on a pull request on GitHub or Gitea.

The report is what --markdown of check or scan has written, or what the server's report route gives. A later run with the
same --name updates the comment. TRACKER_TOKEN must hold a token that may comment.`,
		Example: "  referee comment report.md --repo shop/web --pull 12\n  referee comment report.md --kind gitea --url https://git.shop.example --repo shop/web --pull 12",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			repository.Kind, repository.Token = models.TrackerKind(kind), strings.TrimSpace(os.Getenv("TRACKER_TOKEN"))
			if repository.Kind == models.TrackerGitHub {
				repository.URL = cmp.Or(repository.URL, models.GitHubURL)
			}
			repository.URL = strings.TrimRight(repository.URL, "/")
			if err := cli.BadSettings(commentFaults(repository, pull)); err != nil {
				return err
			}
			file, text, err := readReport(command, paths[0])
			if err != nil {
				return cli.Refused(command, file, err)
			}
			address, err := referee.PostReport(command.Context(), repository, pull, name, text)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), report.Plain(address))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&kind, "kind", string(models.TrackerGitHub), "github or gitea")
	flags.StringVar(&repository.URL, "url", "", "the `URL` of Gitea, or of a GitHub Enterprise")
	flags.StringVar(&repository.Repo, "repo", "", "the repository, as `OWNER/NAME`")
	flags.IntVar(&pull, "pull", 0, "the `NUMBER` of the pull request")
	flags.StringVar(&name, "name", "", "tells this report from others on the same pull request")
	return command
}

func commentFaults(repository models.Tracker, pull int) (faults []models.Fault) {
	require := func(met bool, field, advice string) {
		if !met {
			faults = append(faults, models.Fault{Field: field, Message: advice})
		}
	}
	require(repository.Kind.Name() != "", "--kind", "give github or gitea")
	require(bundle.CheckBaseURL("", repository.URL) == nil, "--url", "give the address at which people reach it, such as https://git.shop.example")
	require(models.IsRepository(repository.Repo), "--repo", "give the owner and the name, such as shop/web")
	require(pull > 0, "--pull", "give the number of the pull request")
	require(repository.Token != "", "TRACKER_TOKEN", "set it to a token that may comment")
	return faults
}

// readReport refuses an empty file, which is what a check that broke off leaves behind.
func readReport(command *cobra.Command, path string) (file, text string, err error) {
	file, data, err := cli.ReadInput(command.InOrStdin(), path)
	if err != nil {
		return file, "", err
	}
	if text, err = bundle.Text(data); err != nil {
		return file, "", err
	}
	if strings.TrimSpace(text) == "" {
		return file, "", errors.New("the report is empty, so the comment is left as it is")
	}
	return file, text, nil
}
