package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/labstack/echo/v4"
	"github.com/spf13/pflag"

	"referee/models"
	"referee/web"
)

// releasedFolder describes the last release, one promise a line. `make release-api` writes it.
const releasedFolder = "testdata/released"

func TestReleasedCommandsStay(t *testing.T) {
	wantAll(t, readReleased(t, "commands.txt"), describeCommands())
}

func TestReleasedRoutesStay(t *testing.T) {
	wantAll(t, readReleased(t, "routes.txt"), describeRoutes(t))
}

func TestReleasedMCPToolsStay(t *testing.T) {
	released, today := readReleased(t, "mcp-tools.txt"), describeTools(t)
	// A requirement may be dropped, but not added to something that callers already send.
	wantAll(t, slices.DeleteFunc(slices.Clone(released), func(line string) bool { return strings.Contains(line, requires) }), today)
	for _, line := range today {
		owner, _, isRequirement := strings.Cut(line, requires)
		if isRequirement && slices.Contains(released, owner+" takes object") && !slices.Contains(released, line) {
			t.Errorf("%s, which it did not in the release", line)
		}
	}
}

func readReleased(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(releasedFolder, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func wantAll(t *testing.T, released, today []string) {
	t.Helper()
	for _, line := range released {
		// The schemas do not tell of null, and TestToolsStillTakeNull shows that it is taken.
		if !slices.Contains(today, line) && !strings.HasSuffix(line, " takes null") {
			t.Errorf("this was released, and is gone or changed: %s", line)
		}
	}
}

var variableName = regexp.MustCompile(`\b(REFEREE|PR_REVIEW)_\w+`)

// describeCommands gives a shorthand and a variable lines of their own, so that a flag may gain one.
func describeCommands() (lines []string) {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	for _, command := range append(commandsBelow(root), root) {
		command.InitDefaultHelpFlag()
		lines = append(lines, command.CommandPath())
		for _, variable := range variableName.FindAllString(command.Long, -1) {
			lines = append(lines, "$"+variable)
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			name := command.CommandPath() + " --" + flag.Name
			lines = append(lines, name+" takes "+flag.Value.Type())
			if flag.Shorthand != "" {
				lines = append(lines, name+" is also -"+flag.Shorthand)
			}
			for _, variable := range variableName.FindAllString(flag.Usage, -1) {
				lines = append(lines, name+" is also $"+variable)
			}
		})
	}
	return lines
}

func describeRoutes(t *testing.T) (lines []string) {
	t.Helper()
	router, err := web.New(web.Config{PublicURL: "https://referee.example"})
	if err != nil {
		t.Fatal(err)
	}
	for _, route := range router.(*echo.Echo).Routes() {
		lines = append(lines, route.Path+" "+route.Method)
	}
	return lines
}

func describeTools(t *testing.T) (lines []string) {
	t.Helper()
	server, _, token := agentServer(t)
	for tool, err := range overHTTP(t, server.URL, token(models.RoleAgent, "shop")).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(tool.InputSchema)
		if err != nil {
			t.Fatal(err)
		}
		var arguments jsonschema.Schema
		if err := json.Unmarshal(text, &arguments); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, describeArgument(tool.Name, &arguments)...)
	}
	return lines
}

const requires = " requires "

// describeArgument gives each type and each choice a line of its own, so that an argument may take more of them.
func describeArgument(name string, schema *jsonschema.Schema) []string {
	lines := []string{name}
	for _, kind := range append(schema.Types, schema.Type) {
		if kind != "" {
			lines = append(lines, name+" takes "+kind)
		}
	}
	for _, form := range schema.AnyOf {
		lines = append(lines, describeArgument(name, form)...)
	}
	for _, choice := range schema.Enum {
		lines = append(lines, fmt.Sprintf("%s may be %v", name, choice))
	}
	for _, field := range schema.Required {
		lines = append(lines, name+requires+field)
	}
	for field, below := range schema.Properties {
		lines = append(lines, describeArgument(name+"."+field, below)...)
	}
	if schema.Items != nil {
		lines = append(lines, describeArgument(name+"[]", schema.Items)...)
	}
	return lines
}
