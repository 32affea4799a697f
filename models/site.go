package models

import (
	"net/url"
	"strings"
)

// TLS says which certificates the first-party origins may have, besides those that any browser trusts.
type TLS struct {
	// CA holds the certificates of private authorities, in PEM.
	CA string `json:"ca,omitempty"`
	// Insecure accepts any certificate.
	Insecure bool `json:"insecure,omitempty"`
}

// Proxy is the HTTP proxy through which replays reach the network.
type Proxy struct {
	// URL may hold a user name and a password.
	URL string `json:"url,omitempty"`
	// Bypass has the hosts, or host:port, that are reached directly. Each covers its subdomains.
	Bypass []string `json:"bypass,omitempty"`
}

// Overlay is something that may lie over any page, such as a consent dialog, and how to put it away.
type Overlay struct {
	When  string `json:"when"`
	Click string `json:"click"`
}

// Health is a page that says whether the site is up.
type Health struct {
	URL string `json:"url"`
	// Contains must be in its answer, unless it is empty.
	Contains string `json:"contains,omitempty"`
}

// DefaultTestID is the attribute behind testid=, unless the project names another.
const DefaultTestID = "data-testid"

// HostsCover reports whether one of some hosts, each with an optional port, is the host:port or a domain above it.
func HostsCover(hosts []string, endpoint string) bool {
	wanted := url.URL{Host: strings.ToLower(endpoint)}
	name := strings.TrimSuffix(wanted.Hostname(), ".")
	for _, entry := range hosts {
		listed := url.URL{Host: strings.ToLower(entry)}
		sameHost := name == listed.Hostname() || strings.HasSuffix(name, "."+listed.Hostname())
		if sameHost && (listed.Port() == "" || listed.Port() == wanted.Port()) {
			return true
		}
	}
	return false
}
