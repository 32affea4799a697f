package gate

import (
	"strings"
	"testing"

	"referee/models"
)

func TestThirdParties(t *testing.T) {
	project := models.NewProject("http://localhost:3000")
	project.Origins = []string{"https://shop.zendesk.com", "https://login.widgets.example"}
	project.ThirdParty = []string{"Widgets.example", "localhost:9001", "chat.example:443", "[::1]:9002"}
	isThirdParty := ThirdParties(project)

	for address, want := range map[string]bool{
		"https://www.google-analytics.com/g/collect?v=2": true,
		"https://google-analytics.com":                   true,
		"https://a.b.DoubleClick.net./ad":                true,
		"https://fonts.gstatic.com/s/inter.woff2":        true,
		"https://o1.ingest.sentry.io/api/100%":           true,
		"wss://nexus.intercom.io/socket":                 true,
		"blob:https://js.stripe.com/7f3a":                true,
		"https://other.zendesk.com/widget.js":            true,
		"https://widgets.example:8443/a.js":              true,
		"https://eu.widgets.example/a.js":                true,
		"http://localhost:9001/chat.js":                  true,
		"https://chat.example/a.js":                      true,
		"http://[::1]:9002/a.js":                         true,

		"http://localhost:3000/app.js":                 false,
		"http://localhost:9002/app.js":                 false,
		"http://chat.example/a.js":                     false,
		"https://shop.zendesk.com:443/help":            false,
		"wss://login.widgets.example/socket":           false,
		"https://mywidgets.example/a.js":               false,
		"https://notdoubleclick.net/a.js":              false,
		"https://doubleclick.net.shop.example/a.js":    false,
		"https://shop.example/?from=doubleclick.net":   false,
		"https://d111111abcdef8.cloudfront.net/app.js": false,
		"https://cdn.jsdelivr.net/npm/vue":             false,
		"https://shop.s3.amazonaws.com/rake.jpg":       false,
		"https://storage.googleapis.com/shop/app.js":   false,
		"https://shop.global.ssl.fastly.net/app.js":    false,
		"https://res.cloudinary.com/shop/rake.jpg":     false,
		"https://cdn.shopify.com/theme.js":             false,
		"data:text/javascript,1":                       false,
		"/app.js":                                      false,
		"":                                             false,
	} {
		if got := isThirdParty(address); got != want {
			t.Errorf("%q: third party = %t, want %t", address, got, want)
		}
	}
}

func TestEveryListedHostIsFound(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(listedHosts), "\n")
	for _, line := range lines[1:] {
		if host := strings.Replace(line, "*", "any.sub", 1); !isListed(host) {
			t.Errorf("%s is not found; are the lines sorted?", host)
		}
	}
}

func BenchmarkThirdParties(b *testing.B) {
	isThirdParty := ThirdParties(models.NewProject("https://shop.example"))
	for b.Loop() {
		isThirdParty("https://static.cdn.shop.example/app.js")
	}
}
