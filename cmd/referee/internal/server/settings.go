package server

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/referee/access"
)

// StorageSettings say where Referee keeps things.
type StorageSettings struct {
	Data, DatabaseURL string
}

// serverSettings are those of the commands that run the server.
type serverSettings struct {
	ReplaySettings
	listen, publicURL string
	evidenceDays      int
	tokenRate         int
	tokenBacklog      int
	adopt             bool
	oidc              access.ProviderConfig
	smtpURL, smtpFrom string
}

func (s *StorageSettings) Declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.Data, "data", defaultDataFolder(), "keep the evidence, the key and the private database in `DIR`")
	flags.StringVar(&s.DatabaseURL, "database-url", "", "use the PostgreSQL at this `URL`, and start no private one")
}

func (s *serverSettings) declare(flags *pflag.FlagSet) {
	s.Declare(flags)
	flags.StringVar(&s.listen, "listen", cli.DefaultListen, "listen on `HOST:PORT`; port 0 picks a free one")
	flags.StringVar(&s.publicURL, "public-url", "", "the `URL` at which users reach the server, if not the one it listens on")
	flags.IntVar(&s.evidenceDays, "evidence-days", 30, "remove evidence that no queued or filed finding rests on after `N` days; 0 never does")
	flags.IntVar(&s.tokenRate, "token-rate", 500, "let each token make `N` requests a second; 0 sets no limit")
	flags.IntVar(&s.tokenBacklog, "token-backlog", 2500, "let each token have `N` findings waiting for their first verdict; 0 sets no limit")
	flags.BoolVar(&s.adopt, "adopt", false, "use this key and evidence store from now on, though the database was used with others")
	flags.StringVar(&s.oidc.Issuer, "oidc-issuer", "", "also sign people in through the OpenID Connect provider at this `URL`")
	flags.StringVar(&s.oidc.ClientID, "oidc-client-id", "", "the client `ID` that the provider issued")
	flags.StringVar(&s.oidc.ClientSecret, "oidc-client-secret", "", "the client's `SECRET`; prefer the variable")
	flags.StringSliceVar(&s.oidc.JoinDomains, "oidc-join-domains", nil, "let people with a verified address at these `DOMAINS` join as viewers")
	flags.BoolVar(&s.oidc.TrustEmail, "oidc-trust-email", false, "take addresses as verified if the provider does not say")
	flags.StringVar(&s.smtpURL, "smtp-url", "", "send alerts by e-mail through this `URL`, as in smtp://USER:PASSWORD@HOST:587; prefer the variable")
	flags.StringVar(&s.smtpFrom, "smtp-from", "", "the `ADDRESS` that e-mail comes from")
}

func (s StorageSettings) Faults() []models.Fault {
	if s.Data == "" {
		return []models.Fault{{Field: "--data", Message: "name a folder"}}
	}
	return nil
}

func (s serverSettings) check() error {
	faults := append(s.Faults(), s.oidc.Faults()...)
	if s.evidenceDays < 0 || s.evidenceDays > 36500 {
		faults = append(faults, models.Fault{Field: "--evidence-days", Message: "give up to 36500 days, or 0 to keep evidence for ever"})
	}
	if s.tokenRate < 0 {
		faults = append(faults, models.Fault{Field: "--token-rate", Message: "give a number of requests a second, or 0 for no limit"})
	}
	if s.tokenBacklog < 0 {
		faults = append(faults, models.Fault{Field: "--token-backlog", Message: "give a number of findings, or 0 for no limit"})
	}
	// An empty address would listen on every interface.
	if !strings.Contains(s.listen, ":") {
		faults = append(faults, models.Fault{Field: "--listen", Message: fmt.Sprintf("%q has no port; write it as 127.0.0.1:8080", s.listen)})
	}
	if s.publicURL != "" && !cli.IsOrigin(s.publicURL) {
		faults = append(faults, models.Fault{Field: "--public-url", Message: "give a scheme and a host but no path, as in https://referee.shop.example"})
	}
	return cli.BadSettings(faults)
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
