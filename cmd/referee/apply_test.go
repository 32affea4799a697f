package main

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func authorityOf(site *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}))
}

func TestApplySendsTheCertificateThatAPathNames(t *testing.T) {
	server, _ := pointAtServer(t)
	site := httptest.NewTLSServer(nil)
	defer site.Close()
	writeInput(t, "project.yaml", "base_url: https://shop.example\ntls: {ca: ca.pem}\n")
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("stays on this machine")})
	if err := os.WriteFile("ca.pem", append(key, authorityOf(site)...), 0o600); err != nil {
		t.Fatal(err)
	}
	got := runCommand(t, "", "apply", "new", "project.yaml")
	if stored, err := server.Store.Project(t.Context(), "new"); got.code != 0 || err != nil || stored.Project.TLS.CA != authorityOf(site) {
		t.Errorf("got %+v, and %+v (%v) is stored", got, stored.Project.TLS, err)
	}
}

func TestApplyPrintsWhatCannotFollowTheChange(t *testing.T) {
	server, _ := pointAtServer(t)
	const site = "base_url: https://shop.example\n"
	server.Apply(t, "new", site+"rules: [{id: titled, title: Has a title, oracle: specified, condition: title != ''}]")
	server.Judged(t, "new", "title: No title\nsteps: [goto /cart]\nrule: titled")
	writeInput(t, "project.yaml", site)
	if got := runCommand(t, "", "apply", "new", "project.yaml"); got.code != 0 || !strings.Contains(got.stderr, "Warning: 1 of the findings") {
		t.Errorf("got %+v", got)
	}
}
