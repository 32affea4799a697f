package boundary

import (
	"net/netip"
	"slices"
)

// reserved are the ranges that lead nowhere on the internet, besides those that netip knows by name.
var reserved = prefixes(
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
	"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	// Azure serves its machines' agents at this public-looking address.
	"168.63.129.16/32",
	// Teredo and 6to4 wrap an IPv4 address of any kind.
	"2001::/23", "2002::/16", "2001:db8::/32", "3fff::/20",
)

var (
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
)

func prefixes(ranges ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(ranges))
	for i, text := range ranges {
		parsed[i] = netip.MustParsePrefix(text)
	}
	return parsed
}

// isPublic reports whether an address is on the internet, and not on this machine or its networks.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if !address.IsGlobalUnicast() || address.IsPrivate() || (address.Is6() && !globalIPv6.Contains(address)) {
		return false
	}
	return !slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}
