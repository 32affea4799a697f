package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/shop"
)

// findCommand returns the command that the arguments name, and the rest of them.
func findCommand(args []string) (*cobra.Command, []string, error) {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(args)
	if err == nil && command.HasSubCommands() && len(rest) > 0 && regexp.MustCompile(`^[a-z]+$`).MatchString(rest[0]) {
		err = fmt.Errorf("%s has no command %s", command.CommandPath(), rest[0])
	}
	command.InitDefaultHelpFlag()
	return command, rest, err
}

func commandsBelow(command *cobra.Command) (all []*cobra.Command) {
	for _, below := range command.Commands() {
		all = append(append(all, below), commandsBelow(below)...)
	}
	return all
}

// A sentence may leave values and arguments out, so this holds it only to its names.
func TestDocsNameOnlyCommandsAndFlagsThatExist(t *testing.T) {
	for _, page := range readManual(t) {
		for _, args := range page.commandLines(t, "referee") {
			command, rest, err := findCommand(args)
			for _, flag := range regexp.MustCompile(`[ \[]--([\w-]+)`).FindAllStringSubmatch(" "+strings.Join(rest, " "), -1) {
				if command.Flags().Lookup(flag[1]) == nil {
					err = errors.Join(err, fmt.Errorf("it has no flag --%s", flag[1]))
				}
			}
			if err != nil {
				t.Errorf("%s: referee %s: %v", page.path, strings.Join(args, " "), err)
			}
		}
	}
}

func TestDocsListEveryCommand(t *testing.T) {
	listed := strings.Join(readManual(t).page(t, "docs/commands.md").spans, "\n")
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	for _, command := range commandsBelow(root) {
		if command.Parent().Name() != "completion" && !strings.Contains(listed, command.CommandPath()) {
			t.Errorf("docs/commands.md lacks %s", command.CommandPath())
		}
	}
}

func TestDocsAndPackagingNameOnlyVariablesThatAreRead(t *testing.T) {
	read := []string{"REFEREE_BROWSER", "REFEREE_SECRET_KEY", "REFEREE_TOKEN"}
	for _, command := range commandsBelow(rootCommand()) {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if strings.Contains(flag.Usage, cli.VariableOf(flag)) {
				read = append(read, cli.VariableOf(flag))
			}
		})
	}
	files := []string{"Dockerfile", "compose.yaml", "scripts/release/debian/referee.env", "scripts/release/debian/referee.service"}
	for _, page := range readManual(t) {
		files = append(files, page.path)
	}
	for _, file := range files {
		for _, variable := range regexp.MustCompile(`\bREFEREE_\w*[A-Z]\b`).FindAllString(readRepositoryFile(t, file), -1) {
			if !slices.Contains(read, variable) {
				t.Errorf("%s names %s, which nothing reads", file, variable)
			}
		}
	}
}

func TestDocsShowCommandsThatWork(t *testing.T) {
	manual := readManual(t)
	var calls []shownCall
	for _, page := range manual {
		calls = append(calls, page.calls(t, "referee")...)
	}
	reader := startReader(t, manual)
	ran := map[string]bool{}
	for _, call := range calls {
		command, rest, err := findCommand(call.args)
		if err == nil {
			err = command.ParseFlags(rest)
		}
		if err == nil {
			err = command.ValidateArgs(command.Flags().Args())
		}
		if err == nil && runsToItsEndHere(command) {
			ran[command.Name()], err = true, reader.run(t, command, call)
		}
		if err != nil {
			t.Errorf("%s: referee %s: %v", call.place, strings.Join(call.args, " "), err)
		}
	}
	for _, name := range []string{"check", "scan", "review", "apply", "submit"} {
		if !ran[name] {
			t.Errorf("found no %s to run in the manual", name)
		}
	}
}

// runsToItsEndHere leaves out the servers, which have tests of their own, and what needs a database elsewhere.
func runsToItsEndHere(command *cobra.Command) bool {
	return !slices.Contains([]string{"serve", "worker", "demo", "mcp"}, command.Name()) && !command.Flags().Changed("database-url")
}

// manualReader is in a folder with the files that the manual speaks of, beside a running shop and a running server.
type manualReader struct {
	shopURL, finding string
}

func startReader(t *testing.T, manual manual) manualReader {
	t.Helper()
	site, err := shop.Start(shop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	finding := manual.page(t, "docs/bundles.md").blocksIn("yaml")[0].text
	quick := readRepositoryFile(t, "docs/examples/findings/05-broken-picture.yaml")
	files := map[string]string{
		"finding.yaml":                     finding,
		"findings/picture.yaml":            quick,
		"regressions/picture.yaml":         quick,
		"project.yaml":                     string(site.ProjectFile()),
		"docs/examples/project.yaml":       string(site.ProjectFile()),
		"docs/examples/findings/02-a.yaml": readRepositoryFile(t, "docs/examples/findings/02-lowest-price-by-rule.yaml"),
		"agent.yaml":                       manual.page(t, "docs/code-review.md").blocksIn("yaml")[0].text,
		"lint.sarif":                       readRepositoryFile(t, "referee/review/testdata/faulty.sarif"),
		"store.go":                         "package store\n",
		"trace.zip":                        traceOfAFailedTest(t),
		"flow.json":                        `{"title": "Garden", "steps": [{"type": "navigate", "url": "https://staging.shop.example/category/garden"}]}`,
	}
	t.Chdir(t.TempDir())
	for path, content := range files {
		writeInput(t, path, content)
	}
	const branchOff = `git init -q && git -c user.name=Reader -c user.email=reader@shop.example commit -q --no-gpg-sign --allow-empty -m Start &&
		git update-ref refs/remotes/origin/main HEAD`
	if output, err := exec.CommandContext(t.Context(), "sh", "-c", branchOff).CombinedOutput(); err != nil {
		t.Fatalf("making a git repository: %v: %s", err, output)
	}

	server := startServe(t, "--data", "data", "--workers", "2")
	t.Setenv("REFEREE_URL", server.url)
	t.Setenv("REFEREE_TOKEN", createToken(t, "--role", "lead", "--data", "data"))
	if got := runCommand(t, "", "apply", "shop", "project.yaml"); got.code != 0 {
		t.Fatalf("apply gave %+v", got)
	}
	_, key, _ := strings.Cut(server.link, "key=")
	response, err := http.PostForm(server.url+"/first-lead", url.Values{
		"key": {key}, "email": {"qa@shop.example"}, "name": {"QA"}, "password": {"mulch-and-marigolds"},
	})
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return manualReader{shopURL: site.URL(), finding: quick}
}

// run does a call as it is written, but for the site and the data folder, which are the test's.
func (r manualReader) run(t *testing.T, command *cobra.Command, call shownCall) error {
	var args []string
	for _, arg := range call.args {
		if matches, _ := filepath.Glob(arg); len(matches) > 0 {
			args = append(args, matches...)
		} else {
			args = append(args, arg)
		}
	}
	// Of a repeated flag, the last counts.
	switch flags := command.Flags(); {
	case command.Name() == "restore":
		args = append(args, "--data", filepath.Join(t.TempDir(), "restored"))
	case flags.Lookup("data") != nil:
		args = append(args, "--data", "data")
	case flags.Changed("base-url"):
		args = append(args, "--base-url", r.shopURL)
	}
	if command.Name() == "scan" {
		args = append(args, "--pages", "2")
	}
	if call.input == "" {
		call.input = r.finding
	}

	got := runCommand(t, call.input, args...)
	// The shop has bugs, and finding one ends with 1 too, but with no complaint.
	if foundBug := got.code == cli.ExitFailed && !strings.Contains(got.stderr, "referee:"); got.code != 0 && !foundBug {
		return fmt.Errorf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
	}
	if call.output == "" {
		return nil
	}
	return os.WriteFile(call.output, []byte(got.stdout), 0o600)
}

func traceOfAFailedTest(t *testing.T) string {
	t.Helper()
	const events = `{"version":8,"type":"context-options","browserName":"chromium","title":"cart.spec.js:1 › adds","options":{}}
{"type":"before","callId":"1","startTime":1,"class":"Frame","method":"goto","params":{"url":"https://staging.shop.example/cart"}}
{"type":"before","callId":"2","startTime":2,"class":"Frame","method":"expect","params":{"selector":"b","expression":"to.be.visible"}}
{"type":"after","callId":"2","error":{"message":"Expect failed"}}
`
	var file strings.Builder
	archive := zip.NewWriter(&file)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"0-trace.trace": {Data: []byte(events)}}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}
