package convert

import (
	"net/url"
	"strings"

	"referee/models"
)

// pathOn leaves out the origin of an address that is on it. Any other address stays as it is.
func pathOn(origin, address string) string {
	parsed, err := url.Parse(address)
	// A path that starts with two slashes would be read as a host.
	if err != nil || origin == "" || models.Origin(address) != origin || strings.HasPrefix(parsed.Path, "//") {
		return address
	}
	parsed.Scheme, parsed.User, parsed.Host = "", nil, ""
	return "/" + strings.TrimPrefix(parsed.String(), "/")
}
