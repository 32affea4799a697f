package models

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// Project is a project file with its defaults filled in. Its JSON form is itself a valid project file.
type Project struct {
	Name    string `json:"name"`
	BaseURL string `json:"base_url"`
	// Origins are first-party origins besides that of the base URL.
	Origins []string `json:"origins,omitempty"`
	// Environments are the further places where the site runs.
	Environments map[string]Environment `json:"environments,omitempty"`
	// Baseline names the environment that findings are compared with. Their replays only read there, unless BaselineWrites is set.
	Baseline       string `json:"baseline,omitempty"`
	BaselineWrites bool   `json:"baseline_writes,omitempty"`
	// BaselineReads are patterns of the POSTs that only read.
	BaselineReads []string `json:"baseline_reads,omitempty"`
	// ThirdParty adds hosts, or host:port, to the built-in list. Each covers its subdomains.
	ThirdParty []string `json:"third_party,omitempty"`
	// IgnoreRequests are patterns of the URLs that settling does not wait for.
	IgnoreRequests []string `json:"ignore_requests,omitempty"`
	TLS            TLS      `json:"tls,omitzero"`
	Proxy          Proxy    `json:"proxy,omitzero"`
	// Headers and BasicAuth get past a gate in front of the whole site, with or without an account.
	Headers   map[string]string `json:"headers,omitempty"`
	BasicAuth BasicAuth         `json:"basic_auth,omitzero"`
	// Block has the hosts, or host:port, that no replay contacts. Each covers its subdomains.
	Block []string `json:"block,omitempty"`
	// IgnoreErrors are patterns of the script errors, console errors and request URLs that no rule counts.
	IgnoreErrors []string  `json:"ignore_errors,omitempty"`
	Overlays     []Overlay `json:"overlays,omitempty"`
	// TestID is the attribute behind testid=. Empty means DefaultTestID.
	TestID     string     `json:"test_id,omitempty"`
	Health     Health     `json:"health,omitzero"`
	Thresholds Thresholds `json:"thresholds"`
	Replays    Replays    `json:"replays"`
	AutoFile   bool       `json:"auto_file"`
	// Backing is nil unless it is switched off.
	Backing   *bool              `json:"backing,omitempty"`
	MaxPerDay int                `json:"max_per_day"`
	Weights   map[Oracle]float64 `json:"weights,omitempty"`
	Surfaces  []Surface          `json:"surfaces"`
	Observe   Observations       `json:"observe,omitempty"`
	Rules     []Rule             `json:"rules,omitempty"`
	RulesOff  []string           `json:"rules_off,omitempty"`
	// Suites are the names of the tokens that send the team's own failed tests.
	Suites   []string           `json:"suites,omitempty"`
	Accounts map[string]Account `json:"accounts,omitempty"`
	Scan     ScanSettings       `json:"scan,omitzero"`
	Reset    Reset              `json:"reset,omitzero"`
	Recheck  Schedule           `json:"recheck,omitzero"`
	Review   Review             `json:"review,omitzero"`
	Jira     Jira               `json:"jira,omitzero"`
	Tracker  Tracker            `json:"tracker,omitzero"`
	Notify   []Channel          `json:"notify,omitempty"`
	// Whole is the project that At has made this one of. It is nil in the default environment.
	Whole *Project `json:"-"`
}

// Thresholds are the scores from which a finding is filed, and queued.
type Thresholds struct {
	File  float64 `json:"file"`
	Queue float64 `json:"queue"`
}

// Replays bounds the attempts of one run, and those of the whole project.
type Replays struct {
	Max int `json:"max"`
	// Concurrent is the most attempts at once, across all workers. 0 sets no limit.
	Concurrent int `json:"concurrent,omitempty"`
}

// Surface is a part of the site, known by its paths.
type Surface struct {
	Name       string            `json:"name"`
	Match      string            `json:"match"`
	Critical   bool              `json:"critical,omitempty"`
	Thresholds SurfaceThresholds `json:"thresholds,omitzero"`
}

// SurfaceThresholds replace the project's thresholds where they are set.
type SurfaceThresholds struct {
	File  *float64 `json:"file,omitempty"`
	Queue *float64 `json:"queue,omitempty"`
}

// Reset is the hook that puts the site's data back before each attempt.
type Reset struct {
	URL string `json:"url"`
}

// NewProject returns a project with every default, for the site at baseURL.
func NewProject(baseURL string) Project {
	return Project{
		BaseURL:    baseURL,
		Thresholds: Thresholds{File: 0.85, Queue: 0.50},
		Replays:    Replays{Max: 12},
		AutoFile:   true,
		MaxPerDay:  10,
		Surfaces:   []Surface{{Name: "checkout", Match: "/checkout*", Critical: true}},
	}
}

// SurfaceAt returns the first surface that matches the path, or the zero Surface.
func (p Project) SurfaceAt(path string) Surface {
	for _, surface := range p.Surfaces {
		if Match(surface.Match, path) {
			return surface
		}
	}
	return Surface{}
}

// ThresholdsOn returns the thresholds that hold on a surface.
func (p Project) ThresholdsOn(surface Surface) Thresholds {
	return Thresholds{
		File:  *cmp.Or(surface.Thresholds.File, &p.Thresholds.File),
		Queue: *cmp.Or(surface.Thresholds.Queue, &p.Thresholds.Queue),
	}
}

// SwitchedOff reports whether the project rejects the findings of a rule.
func (p Project) SwitchedOff(rule string) bool { return slices.Contains(p.RulesOff, rule) }

// Backs reports whether the referee's own evidence may back a finding.
func (p Project) Backs() bool { return p.Backing == nil || *p.Backing }

// Resolve turns an address in a step or a hook into an absolute URL, as a link on the base URL would.
func (p Project) Resolve(address string) (*url.URL, error) {
	base, err := url.Parse(p.BaseURL)
	if err != nil {
		return nil, err
	}
	return base.Parse(strings.TrimSpace(address))
}

// FirstPartyOrigins lists the origins that pages may be navigated to, each as Origin writes it.
func (p Project) FirstPartyOrigins() []string {
	var origins []string
	for _, address := range append([]string{p.BaseURL}, p.Origins...) {
		if origin := Origin(address); origin != "" {
			origins = append(origins, origin)
		}
	}
	return origins
}

// IsFirstParty reports whether an absolute URL is on a first-party origin.
func (p Project) IsFirstParty(address string) bool {
	return slices.Contains(p.FirstPartyOrigins(), Origin(address))
}
