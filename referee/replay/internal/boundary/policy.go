// Package boundary keeps a page from the private network of the machine that replays it. First-party origins are
// reached directly. All other traffic passes a proxy, which decides on the address that it is about to dial.
package boundary

import (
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
		entries = append(entries, models.Endpoint(origin))
	}
	return strings.Join(entries, ";")
}

// lists reports whether the project names a host:port as a third party, which may then be at any address.
func (p Policy) lists(endpoint string) bool { return models.HostsCover(p.Project.ThirdParty, endpoint) }
