package boundary

import (
	"net/netip"
	"strings"
	"testing"

	"referee/models"
)

func TestIsPublic(t *testing.T) {
	for addresses, want := range map[string]bool{
		"8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808":          true,
		"127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 ::1 :: ::127.0.0.1":                                  false,
		"10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 fd00::1 fec0::1":                   false,
		"169.254.169.254 168.63.129.16 100.100.100.200 fe80::1%eth0":                              false,
		"224.0.0.1 255.255.255.255 240.0.0.1 ff02::1 192.0.2.1":                                   false,
		"::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::1 2001:0:4136:e378:8000:63bf::": false,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := isPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is public: %v", address, got)
			}
		}
	}
}

func TestPolicy(t *testing.T) {
	policy := Policy{Project: models.Project{
		BaseURL: "https://Shop.example/app", Origins: []string{"http://[::1]:9000"}, ThirdParty: []string{"widgets.example", "localhost:9001"},
	}}
	if got := policy.Bypass(); got != "<-loopback>;shop.example:443;[::1]:9000" {
		t.Errorf("the bypass list is %s", got)
	}
	for endpoint, want := range map[string]bool{
		"widgets.example:443": true, "cdn.widgets.example:80": true, "localhost:9001": true,
		"notwidgets.example:443": false, "widgets.example.test:443": false, "localhost:9002": false,
	} {
		if got := policy.lists(endpoint); got != want {
			t.Errorf("%s is listed: %v", endpoint, got)
		}
	}
}
