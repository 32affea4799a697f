//go:build programs

package programs

import (
	"os/exec"
	"testing"

	"referee/referee/access"
	"referee/web/browsertest"
	"referee/web/webtest"
)

func TestSignInThroughARealProvider(t *testing.T) {
	address := freeAddress(t)
	server := webtest.StartWithProvider(t, nil, access.ProviderConfig{
		Issuer: "http://" + address, ClientID: "referee", ClientSecret: "hush", JoinDomains: []string{"shop.example"},
	})
	serve(t, address, exec.Command("node", "provider.mjs", address, server.URL+access.CallbackPath))
	browser := browsertest.Start(t)
	for name, sees := range map[string]string{"bo": "There is no project yet", "unverified": "no verified email address"} {
		tab := browser.NewTab(t)
		tab.Open(server.URL)
		tab.Follow("Continue with")
		tab.Fill("login", name)
		tab.Fill("password", "any")
		tab.Follow("Sign-in")
		tab.Follow("Continue")
		tab.Sees("main", sees)
	}
}
