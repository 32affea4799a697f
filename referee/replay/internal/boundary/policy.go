// Package boundary keeps a page from the private network of the machine that replays it. First-party origins are
// reached directly. All other traffic passes a proxy, which decides on the address that it is about to dial.
package boundary

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"referee/models"
)

// Policy says where a page may load resources from.
type Policy struct {
	Project models.Project
	// CutOff, if set, names further URLs to refuse.
	CutOff func(address string) bool
}

// Bypass is the browser's list of what skips the proxy. It has no schemes, so a site's WebSockets go with it.
func (p Policy) Bypass() string {
	// The browser would otherwise let all of loopback skip the proxy.
	entries := []string{"<-loopback>"}
	for _, origin := range p.Project.FirstPartyOrigins() {
		entries = append(entries, Endpoint(origin))
	}
	return strings.Join(entries, ";")
}

// lists reports whether the project names a host:port as a third party, which may then be at any address.
func (p Policy) lists(endpoint string) bool {
	host, port, _ := net.SplitHostPort(endpoint)
	return slices.ContainsFunc(p.Project.ThirdParty, func(entry string) bool {
		listed := url.URL{Host: strings.ToLower(entry)}
		sameHost := host == listed.Hostname() || strings.HasSuffix(host, "."+listed.Hostname())
		return sameHost && (listed.Port() == "" || listed.Port() == port)
	})
}

// Endpoint returns the host:port of a URL, or "" if it has none.
func Endpoint(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	port := parsed.Port()
	if port == "" {
		if port = "80"; parsed.Scheme == "https" || parsed.Scheme == "wss" {
			port = "443"
		}
	}
	return net.JoinHostPort(strings.ToLower(parsed.Hostname()), port)
}
