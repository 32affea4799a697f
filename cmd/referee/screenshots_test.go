//go:build screenshots

package main

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"referee/cmd/referee/internal/server"
	"referee/models"
	"referee/views"
	"referee/web/browsertest"
)

// TestScreenshots is `make screenshots`: it runs the demo, and saves the pictures that the README shows.
func TestScreenshots(t *testing.T) {
	d := startDemo(t, t.TempDir())
	tab := browsertest.Start(t).NewTab(t)
	tab.Resize(1360, 860)
	if err := (proto.EmulationSetScrollbarsHidden{Hidden: true}).Call(tab.Page); err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(d.url)
	if err != nil {
		t.Fatal(err)
	}
	for _, cookie := range d.client.Jar.Cookies(address) {
		if err := tab.Page.SetCookies([]*proto.NetworkCookieParam{{Name: cookie.Name, Value: cookie.Value, URL: d.url}}); err != nil {
			t.Fatal(err)
		}
	}
	save := func(name string) {
		tab.Eval(`Promise.all([...document.images].map(image => (image.loading = "eager", image.decode())))`)
		picture, err := tab.Page.Screenshot(false, nil)
		if err == nil {
			err = os.WriteFile(filepath.Join("..", "..", "docs", "images", name), picture, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}

	findings := d.findings()
	sorted := slices.IndexFunc(findings, func(f models.Finding) bool { return f.Rule == "sorted-ascending" && f.State == models.StateQueued })
	if sorted < 0 {
		t.Fatal("the demo's queue has no finding about the order of prices")
	}
	tab.Prefer(browsertest.Dark)
	tab.Open(d.url + views.ListURL(server.DemoProject, models.StateQueued))
	tab.Sees(".finding-row", findings[sorted].Title)
	save("queue.png")

	for tab.Eval(`document.querySelector("#banners").innerText.includes("Acknowledge")`) == "true" {
		tab.Follow("Acknowledge")
	}
	tab.Prefer(browsertest.Light)
	tab.Open(d.url + views.FindingURL(findings[sorted].ID))
	tab.Sees("#trace [aria-label=Network]", "GET /category/garden")
	save("finding.png")
}
