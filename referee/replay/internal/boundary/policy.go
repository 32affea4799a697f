// Package boundary is a replay's only way to the network. It keeps a page from the private network of the machine that
// replays it, and gets it to its own site: through the project's proxy, past its certificate and its gate.
package boundary

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"referee/models"
)

// Policy says where a page may load resources from, and as whom.
type Policy struct {
	Project models.Project
	Account models.Account
	// IsThirdParty classes a URL. With CutOff, those are refused.
	IsThirdParty func(address string) bool
	CutOff       bool
	// ReadOnly refuses whatever could write, to any host.
	ReadOnly bool
	// OnWrite, if set, has the writes to the site refused too, and is told of each.
	OnWrite func()
}

// guardsWrites reports whether a write to an endpoint is refused.
func (p Policy) guardsWrites(endpoint string) bool {
	return p.ReadOnly || p.OnWrite != nil && !p.isTheirs(endpoint)
}

// Bypass is the browser's list of what it reaches by itself. It has no schemes, so a site's WebSockets go with it.
func (p Policy) Bypass() string {
	// The browser would otherwise let all of loopback skip the proxy.
	entries := []string{"<-loopback>"}
	if !p.relays() {
		for _, origin := range p.Project.FirstPartyOrigins() {
			entries = append(entries, models.Endpoint(origin))
		}
	}
	return strings.Join(entries, ";")
}

// relays reports whether the site's own traffic needs something that a browser context cannot give to all of it.
func (p Policy) relays() bool {
	credentials := http.Header{}
	p.addCredentials(credentials)
	return p.ReadOnly || p.OnWrite != nil || len(credentials) > 0 || p.Project.TLS != models.TLS{} || p.Project.Proxy.URL != ""
}

// addCredentials sets the account's headers over the project's. A page's bearer token stands over basic authentication.
func (p Policy) addCredentials(headers http.Header) {
	for _, auth := range []models.BasicAuth{p.Account.BasicAuth, p.Project.BasicAuth} {
		if auth != (models.BasicAuth{}) && headers.Get("Authorization") == "" {
			headers.Set("Authorization", basic(auth.Username, auth.Password))
		}
	}
	for _, layer := range []map[string]string{p.Project.Headers, p.Account.Headers} {
		for name, value := range layer {
			headers.Set(name, value)
		}
	}
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// originAt returns the first-party origin at a host:port, or nothing.
func (p Policy) originAt(endpoint string) string {
	origins := p.Project.FirstPartyOrigins()
	if at := slices.IndexFunc(origins, func(origin string) bool { return models.Endpoint(origin) == endpoint }); at >= 0 {
		return origins[at]
	}
	return ""
}

// lists reports whether the project names a host:port, which may then be at any address.
func (p Policy) lists(endpoint string) bool {
	return p.originAt(endpoint) != "" || models.HostsCover(p.Project.ThirdParty, endpoint)
}

func (p Policy) isTheirs(endpoint string) bool {
	return p.originAt(endpoint) == "" && p.IsThirdParty != nil && p.IsThirdParty("http://"+endpoint)
}

// forbids reports whether a host:port is out of reach at any address.
func (p Policy) forbids(endpoint string) bool {
	return models.HostsCover(p.Project.Block, endpoint) || (p.CutOff && p.isTheirs(endpoint))
}

func (p Policy) usesProxy(endpoint string) bool {
	return p.Project.Proxy.URL != "" && !models.HostsCover(p.Project.Proxy.Bypass, endpoint)
}
