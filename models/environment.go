package models

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// DefaultEnvironment is the one at the project's own base URL. It alone files tickets, raises alerts and shows fixes.
const DefaultEnvironment = "default"

// Environment is a further place where the site runs. What is nil comes from the project.
type Environment struct {
	// BaseURL may be a pattern, in which * stands for part of one label of the host, or for the port.
	BaseURL   string             `json:"base_url"`
	Origins   []string           `json:"origins,omitzero"`
	TLS       *TLS               `json:"tls,omitempty"`
	Headers   map[string]string  `json:"headers,omitzero"`
	BasicAuth *BasicAuth         `json:"basic_auth,omitempty"`
	Accounts  map[string]Account `json:"accounts,omitzero"`
	// Baseline names the environment that its findings are compared with, and BaselineWrites lets their replays write there.
	Baseline       string `json:"baseline,omitempty"`
	BaselineWrites bool   `json:"baseline_writes,omitempty"`
}

// IsPattern reports whether the environment stands for many previews, which come and go.
func (e Environment) IsPattern() bool { return strings.Contains(e.BaseURL, "*") }

// Site is one base URL of a project. The zero Site is the default environment, wherever the project has that now.
type Site struct {
	Environment string
	BaseURL     string
}

// IsDefault reports whether the site is the default environment.
func (s Site) IsDefault() bool { return s.BaseURL == "" }

// Name is that of the site's environment.
func (s Site) Name() string { return cmp.Or(s.Environment, DefaultEnvironment) }

// Account names an account as it is known on the site. A refusal on one site says nothing about the others.
func (s Site) Account(name string) string {
	if s.IsDefault() {
		return name
	}
	return name + " at " + s.BaseURL
}

// Site is where the check is replayed.
func (c Check) Site() Site {
	if c.Environment == "" {
		return Site{}
	}
	return Site{Environment: c.Environment, BaseURL: c.Bundle.Setup.BaseURL}
}

// EnvironmentNames lists the default environment, and then the others by name.
func (p Project) EnvironmentNames() []string {
	return append([]string{DefaultEnvironment}, slices.Sorted(maps.Keys(p.Environments))...)
}

// SiteAt finds the environment of a base URL. An exact address wins over a pattern, and a longer pattern over a shorter one.
func (p Project) SiteAt(baseURL string) (site Site, found bool) {
	p = p.whole()
	if baseURL == "" || fitsBaseURL(p.BaseURL, baseURL) {
		return Site{}, true
	}
	var best Environment
	for _, name := range slices.Sorted(maps.Keys(p.Environments)) {
		environment := p.Environments[name]
		switch {
		case !fitsBaseURL(environment.BaseURL, baseURL):
		case !environment.IsPattern():
			return Site{Environment: name, BaseURL: environment.BaseURL}, true
		case len(environment.BaseURL) > len(best.BaseURL):
			_, path := splitBaseURL(environment.BaseURL)
			best, site, found = environment, Site{Environment: name, BaseURL: Origin(baseURL) + path}, true
		}
	}
	return site, found
}

// FindSite is SiteAt for an address from outside, which is refused if it is no environment's.
func (p Project) FindSite(baseURL string) (Site, error) {
	site, found := p.SiteAt(strings.TrimSpace(baseURL))
	if !found {
		return Site{}, &Error{Kind: ErrInvalid, Message: "the project does not run there", Faults: []Fault{{Field: "base_url", Message: p.NoSuchSite()}}}
	}
	return site, nil
}

// NoSuchSite says what to do about a base URL that is no environment's. It leaves out that address, which may hold a password.
func (p Project) NoSuchSite() string {
	p = p.whole()
	known := []string{p.BaseURL}
	for _, name := range slices.Sorted(maps.Keys(p.Environments)) {
		known = append(known, p.Environments[name].BaseURL)
	}
	return "is not the address of one of the project's environments (" + strings.Join(known, ", ") + "); correct it, or have a lead add the environment"
}

// splitBaseURL parts an address, or a pattern of addresses, before its path.
func splitBaseURL(address string) (origin, path string) {
	scheme, rest, _ := strings.Cut(address, "://")
	if at := strings.IndexAny(rest, "/?#"); at >= 0 {
		rest, path = rest[:at], rest[at:]
	}
	return strings.ToLower(scheme + "://" + rest), path
}

// fitsBaseURL compares the address as a URL parser reads it, so that nothing in it can pass for the pattern's host.
func fitsBaseURL(pattern, address string) bool {
	wantedOrigin, wantedPath := splitBaseURL(pattern)
	givenOrigin, givenPath := splitBaseURL(address)
	if Origin(address) == "" || strings.Contains(givenOrigin, "@") || strings.TrimRight(givenPath, "/") != strings.TrimRight(wantedPath, "/") {
		return false
	}
	host, anyPort := strings.CutSuffix(wantedOrigin, ":*")
	expression := strings.ReplaceAll(regexp.QuoteMeta(Origin(host)), `\*`, `[a-z0-9-]{1,63}`)
	if anyPort {
		expression += `(:[0-9]{1,5})?`
	}
	fits, _ := regexp.MatchString("^"+expression+"$", Origin(address)) // All but our own parts are quoted.
	return fits
}

func (p Project) whole() Project { return *cmp.Or(p.Whole, &p) }

// Site is the one that At has chosen.
func (p Project) Site() Site {
	if p.Whole == nil {
		return Site{}
	}
	site, _ := p.SiteAt(p.BaseURL)
	return Site{Environment: site.Environment, BaseURL: p.BaseURL}
}

// At returns the project as a replay on one of its sites sees it. It has no secret of any other environment.
func (p Project) At(site Site) Project {
	whole := p.whole()
	if site.IsDefault() {
		return whole
	}
	at := whole
	at.Whole, at.BaseURL, at.Environments = &whole, site.BaseURL, nil
	current, _ := whole.SiteAt(site.BaseURL)
	environment, known := whole.Environments[current.Environment]
	if !known {
		// The environment has been removed, so nothing may be sent there any more.
		environment = Environment{Headers: map[string]string{}, BasicAuth: &BasicAuth{}, Accounts: map[string]Account{}}
	}
	if environment.Origins != nil {
		at.Origins = environment.Origins
	}
	if environment.Headers != nil {
		at.Headers = environment.Headers
	}
	at.TLS, at.BasicAuth = *cmp.Or(environment.TLS, &whole.TLS), *cmp.Or(environment.BasicAuth, &whole.BasicAuth)
	at.Baseline, at.BaselineWrites = environment.Baseline, environment.BaselineWrites

	move := whole.mover(at)
	if at.Accounts = environment.Accounts; at.Accounts == nil {
		at.Accounts = movedAccounts(whole.Accounts, move)
	}
	at.Health.URL, at.Reset.URL, at.Scan.Start = move(whole.Health.URL), move(whole.Reset.URL), slices.Clone(whole.Scan.Start)
	for i, start := range at.Scan.Start {
		at.Scan.Start[i] = move(start)
	}
	// Only a version under test has its data put back. Any other may be production.
	if environment.Baseline == "" || whole.isBaseline(current.Environment) {
		at.Reset = Reset{}
	}
	return at
}

func (p Project) isBaseline(name string) bool {
	return p.Baseline == name || slices.ContainsFunc(slices.Collect(maps.Values(p.Environments)), func(e Environment) bool { return e.Baseline == name })
}
