package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"referee/models"
	"referee/referee/access"
)

const defaultListen = "127.0.0.1:8080"

// storageSettings say where Referee keeps things.
type storageSettings struct {
	data, databaseURL string
}

// serverSettings are those of the commands that run the server.
type serverSettings struct {
	replaySettings
	listen, publicURL string
	evidenceDays      int
	tokenRate         int
	adopt             bool
	oidc              access.ProviderConfig
	smtpURL, smtpFrom string
}

func (s *storageSettings) declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.data, "data", defaultDataFolder(), "keep the evidence, the key and the private database in `DIR`")
	flags.StringVar(&s.databaseURL, "database-url", "", "use the PostgreSQL at this `URL`, and start no private one")
}

func (s *serverSettings) declare(flags *pflag.FlagSet) {
	s.replaySettings.declare(flags)
	flags.StringVar(&s.listen, "listen", defaultListen, "listen on `HOST:PORT`; port 0 picks a free one")
	flags.StringVar(&s.publicURL, "public-url", "", "the `URL` at which users reach the server, if not the one it listens on")
	flags.IntVar(&s.evidenceDays, "evidence-days", 30, "remove the evidence of rejected and suspect findings after `N` days; 0 never does")
	flags.IntVar(&s.tokenRate, "token-rate", 500, "let each token make `N` requests a second; 0 sets no limit")
	flags.BoolVar(&s.adopt, "adopt", false, "use this key and evidence store from now on, though the database was used with others")
	flags.StringVar(&s.oidc.Issuer, "oidc-issuer", "", "also sign people in through the OpenID Connect provider at this `URL`")
	flags.StringVar(&s.oidc.ClientID, "oidc-client-id", "", "the client `ID` that the provider issued")
	flags.StringVar(&s.oidc.ClientSecret, "oidc-client-secret", "", "the client's `SECRET`; prefer the variable")
	flags.StringSliceVar(&s.oidc.JoinDomains, "oidc-join-domains", nil, "let people with a verified address at these `DOMAINS` join as viewers")
	flags.BoolVar(&s.oidc.TrustEmail, "oidc-trust-email", false, "take addresses as verified if the provider does not say")
	flags.StringVar(&s.smtpURL, "smtp-url", "", "send alerts by e-mail through this `URL`, as in smtp://USER:PASSWORD@HOST:587; prefer the variable")
	flags.StringVar(&s.smtpFrom, "smtp-from", "", "the `ADDRESS` that e-mail comes from")
}

// declareWithVariables adds flags to a command, each with a REFEREE_* variable that stands in when it is not given.
func declareWithVariables(command *cobra.Command, declare func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(command.Name(), pflag.ContinueOnError)
	declare(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [$" + variableOf(flag) + "]" })
	command.Flags().AddFlagSet(flags)

	// Variables are no flag's default, or --help would print the secrets among them.
	command.PreRunE = func(*cobra.Command, []string) error {
		var faults []models.Fault
		flags.VisitAll(func(flag *pflag.Flag) {
			value := os.Getenv(variableOf(flag))
			if !flag.Changed && value != "" && flag.Value.Set(value) != nil {
				faults = append(faults, models.Fault{
					Field:   variableOf(flag),
					Message: fmt.Sprintf("%q is no value for --%s; see '%s --help'", value, flag.Name, command.CommandPath()),
				})
			}
		})
		return badSettings(faults)
	}
}

func variableOf(flag *pflag.Flag) string {
	return "REFEREE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

func (s storageSettings) faults() []models.Fault {
	if s.data == "" {
		return []models.Fault{{Field: "--data", Message: "name a folder"}}
	}
	return nil
}

func (s serverSettings) check() error {
	faults := append(s.faults(), s.oidc.Faults()...)
	if s.evidenceDays < 0 || s.evidenceDays > 36500 {
		faults = append(faults, models.Fault{Field: "--evidence-days", Message: "give up to 36500 days, or 0 to keep evidence for ever"})
	}
	if s.tokenRate < 0 {
		faults = append(faults, models.Fault{Field: "--token-rate", Message: "give a number of requests a second, or 0 for no limit"})
	}
	// An empty address would listen on every interface.
	if !strings.Contains(s.listen, ":") {
		faults = append(faults, models.Fault{Field: "--listen", Message: fmt.Sprintf("%q has no port; write it as 127.0.0.1:8080", s.listen)})
	}
	if s.publicURL != "" && !isOrigin(s.publicURL) {
		faults = append(faults, models.Fault{Field: "--public-url", Message: "give a scheme and a host but no path, as in https://referee.shop.example"})
	}
	return badSettings(faults)
}

func badSettings(faults []models.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	return &models.Error{Kind: models.ErrInvalid, Message: "bad settings", Faults: faults}
}

func isOrigin(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && models.Origin(address) != "" && strings.Trim(parsed.Path, "/") == "" && parsed.RawQuery == ""
}

// defaultDataFolder is where the platform keeps a user's application data. It is empty for a user with no home.
func defaultDataFolder() string {
	var usual string
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "darwin" {
		usual = filepath.Join(home, "Library", "Application Support")
	} else if err == nil {
		usual = filepath.Join(home, ".local", "share")
	}
	if parent := cmp.Or(os.Getenv("XDG_DATA_HOME"), usual); parent != "" {
		return filepath.Join(parent, "referee")
	}
	return ""
}
