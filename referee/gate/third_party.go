// Package gate holds the pure tests that a finding meets besides its score, such as whose fault a failure is.
package gate

import (
	"cmp"
	_ "embed"
	"net/url"
	"slices"
	"strings"

	"referee/models"
)

// listedHosts has a host on each line, sorted; "*.host" also covers the subdomains. It is searched as it stands,
// so that no command pays for parsing it at start.
//
//go:embed hosts.txt
var listedHosts string

// ThirdParties returns a test of whether an absolute URL is a third party's: on the built-in list or the
// project's, and not on a first-party origin. The test is safe for concurrent use.
func ThirdParties(p models.Project) func(address string) bool {
	own := p.FirstPartyOrigins()
	var added []endpoint
	for _, entry := range p.ThirdParty {
		if parsed, err := url.Parse("//" + strings.TrimPrefix(entry, "*.")); err == nil {
			added = append(added, endpoint{hostOf(parsed), parsed.Port()})
		}
	}
	return func(address string) bool {
		page := webAddress(address)
		if page == nil || slices.Contains(own, models.Origin(page.String())) {
			return false
		}
		asked := endpoint{hostOf(page), cmp.Or(page.Port(), defaultPort(page.Scheme))}
		return slices.ContainsFunc(added, asked.within) || isListed(asked.host)
	}
}

// endpoint is a host and a port. In a project's entry, no port means any port.
type endpoint struct{ host, port string }

func (e endpoint) within(entry endpoint) bool {
	return (entry.port == "" || entry.port == e.port) && (e.host == entry.host || strings.HasSuffix(e.host, "."+entry.host))
}

// webAddress returns the http(s) origin that an address belongs to, or nil. Blobs and sockets have one too.
func webAddress(address string) *url.URL {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	// Browsers accept paths that url.Parse refuses, such as /100%.
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(strings.Replace(scheme, "ws", "http", 1) + "://" + rest)
	if err != nil || models.Origin(parsed.String()) == "" {
		return nil
	}
	return parsed
}

func hostOf(address *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

func isListed(host string) bool {
	if hasLine(listedHosts, host) {
		return true
	}
	for domain := host; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		if hasLine(listedHosts, "*."+domain) {
			return true
		}
	}
	return false
}

// hasLine is a binary search of sorted lines.
func hasLine(lines, wanted string) bool {
	for lines != "" {
		start := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, after, _ := strings.Cut(lines[start:], "\n")
		switch {
		case line == wanted:
			return true
		case line < wanted:
			lines = after
		default:
			lines = lines[:start]
		}
	}
	return false
}
