package models

import (
	"net"
	"net/url"
	"strings"
)

// Origin returns the scheme, host and port of an http(s) URL as a browser writes them, or "" for anything else.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	host := strings.ToLower(parsed.Host)
	switch parsed.Scheme {
	case "http":
		return "http://" + strings.TrimSuffix(host, ":80")
	case "https":
		return "https://" + strings.TrimSuffix(host, ":443")
	default:
		return ""
	}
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

// PathOf returns the path of a URL, which is "/" where the URL has none. A URL that cannot be read has no path.
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || address == "":
		return ""
	case parsed.Path == "":
		return "/"
	default:
		return parsed.Path
	}
}

// Match reports whether the whole text fits a pattern in which * stands for any run of characters, / included.
func Match(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	rest, found := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if !found {
			break
		}
		_, rest, found = strings.Cut(rest, part)
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}

// LongestAddress is in bytes, and about what common servers take.
const LongestAddress = 8192
