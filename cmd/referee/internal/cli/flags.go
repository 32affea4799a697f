package cli

import (
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"referee/models"
)

// DefaultListen is where a server listens, and a client looks for it.
const DefaultListen = "127.0.0.1:8080"

// DeclareWithVariables adds flags to a command, each with a REFEREE_* variable that stands in when it is not given.
func DeclareWithVariables(command *cobra.Command, declare func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(command.Name(), pflag.ContinueOnError)
	declare(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [$" + VariableOf(flag) + "]" })
	command.Flags().AddFlagSet(flags)

	// Variables are no flag's default, or --help would print the secrets among them.
	command.PreRunE = func(*cobra.Command, []string) error {
		var faults []models.Fault
		flags.VisitAll(func(flag *pflag.Flag) {
			value := os.Getenv(VariableOf(flag))
			if !flag.Changed && value != "" && flag.Value.Set(value) != nil {
				faults = append(faults, models.Fault{
					Field:   VariableOf(flag),
					Message: fmt.Sprintf("%q is no value for --%s; see '%s --help'", value, flag.Name, command.CommandPath()),
				})
			}
		})
		return BadSettings(faults)
	}
}

// VariableOf names the variable that stands in for a flag.
func VariableOf(flag *pflag.Flag) string {
	return "REFEREE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// BadSettings is the error for some faults, or nil if there are none.
func BadSettings(faults []models.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	return &models.Error{Kind: models.ErrInvalid, Message: "bad settings", Faults: faults}
}

// IsOrigin reports whether an address has a scheme and a host, and nothing after them.
func IsOrigin(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && models.Origin(address) != "" && strings.Trim(parsed.Path, "/") == "" && parsed.RawQuery == ""
}
