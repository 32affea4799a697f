package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"referee/models"
	"referee/referee/bundle"
)

// addCompletions tells shells what the arguments and flags of a command, and of those below it, take.
// It goes by the FILE and DIR of the help texts, so that a new command or flag needs no entry here.
func addCompletions(command *cobra.Command) {
	command.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	if strings.Contains(command.Use, "FILE") {
		command.ValidArgsFunction = completeFileArguments
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if complete := flagCompletion(flag); complete != nil {
			_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // It fails only for an unknown flag, or a second time.
		}
	})
	for _, below := range command.Commands() {
		addCompletions(below)
	}
}

func completeFileArguments(command *cobra.Command, given []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	wanted := strings.Fields(command.Use)[1:]
	if len(given) < len(wanted) && strings.Contains(wanted[len(given)], "FILE") || len(given) >= len(wanted) && strings.Contains(command.Use, "FILE...") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case placeholder == "FILE" && flag.Name == "project":
		return cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	case placeholder == "FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	switch flag.Name {
	case "role":
		return oneOf(models.Roles()...)
	case "log-level":
		return oneOf("debug", "info", "warn", "error")
	case "format":
		return oneOf("text", "json", "markdown", "sarif")
	case "fail-on":
		return oneOf("high", "medium", "low")
	case "rule":
		return completeRules
	case "account":
		return completeAccounts
	}
	return nil
}

func oneOf[Choice ~string](choices ...Choice) cobra.CompletionFunc {
	words := make([]cobra.Completion, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func completeRules(command *cobra.Command, _ []string, _ string) (rules []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, rule := range bundle.Rules(projectOnCommandLine(command)) {
		rules = append(rules, cobra.CompletionWithDesc(rule.ID, rule.Title))
	}
	return rules, cobra.ShellCompDirectiveNoFileComp
}

func completeAccounts(command *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for name := range projectOnCommandLine(command).Accounts {
		names = append(names, name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// projectOnCommandLine is empty if --project is missing or bad, since a completion has nowhere to complain.
func projectOnCommandLine(command *cobra.Command) models.Project {
	path, _ := command.Flags().GetString("project")
	baseURL, _ := command.Flags().GetString("base-url")
	project, err := bundle.LoadProject(path, baseURL)
	if err != nil {
		return models.Project{}
	}
	return project
}
