package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestABackupRestoresTheFindingsTheEvidenceAndTheSecrets(t *testing.T) {
	t.Chdir(t.TempDir())
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Pass") == "sesame" {
			fmt.Fprint(w, `<!doctype html><p class="price">0</p>`)
		}
	}))
	defer site.Close()
	first := startServe(t, "--data", "old", "--workers", "1")
	lead := createToken(t, "--role", "lead", "--data", "old")
	asLead := func(method, address, body string) string {
		t.Helper()
		response, answer := ask(t, http.DefaultClient, method, address, body, "Authorization", "Bearer "+lead)
		if response.StatusCode > http.StatusCreated {
			t.Fatalf("%s %s gave %d: %s", method, address, response.StatusCode, answer)
		}
		return answer
	}
	asLead(http.MethodPut, first.url+"/api/v1/projects/shop", "base_url: "+site.URL+"\naccounts: {sam: {headers: {X-Pass: sesame}}}")
	bundle := func(path string) string {
		return `{"setup": {"account": "sam"}, ` + priceBundle("Free "+path, path)[1:]
	}
	asLead(http.MethodPost, first.url+"/api/v1/projects/shop/findings?wait=3m", bundle("rake"))
	finding := asLead(http.MethodGet, first.url+"/api/v1/findings/1", "")
	screenshot := regexp.MustCompile(`/findings/1/evidence/[^"]+\.jpg`).FindString(finding)
	picture := asLead(http.MethodGet, first.url+screenshot, "")

	if got := runCommand(t, "", "backup", "saved.tar.gz", "--data", "old"); got.code != 0 || !strings.Contains(got.stdout, "the key") {
		t.Fatalf("backup beside the server gave %+v", got)
	}
	if info, err := os.Stat("saved.tar.gz"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others may read the backup: %v, %v", info, err)
	}
	saved, _ := os.ReadFile("saved.tar.gz")
	writeInput(t, "cut.tar.gz", string(saved[:len(saved)-4]))
	writeInput(t, "notes/mine.txt", "mine")
	for command, says := range map[string]string{
		"backup saved.tar.gz --data old":                "exists already",
		"backup other.tar.gz --data notes":              "holds no private database",
		"backup other.tar.gz --database-url postgres:x": "use PostgreSQL's pg_dump",
		"restore saved.tar.gz --data old":               "a referee is using the data folder",
		"restore saved.tar.gz --data notes":             "is not empty",
		"restore cut.tar.gz --data new":                 "is damaged",
		"restore notes/mine.txt --data new":             "is no file of `referee backup`",
	} {
		if got := runCommand(t, "", strings.Fields(command)...); got.code == 0 || !strings.Contains(got.stderr, says) {
			t.Errorf("%s gave %+v, want %q", command, got, says)
		}
	}
	first.stop()
	if err := os.RemoveAll("old"); err != nil {
		t.Fatal(err)
	}

	if got := runCommand(t, "", "restore", "saved.tar.gz", "--data", "new"); got.code != 0 {
		t.Fatalf("restore gave %+v", got)
	}
	second := startServe(t, "--data", "new", "--workers", "1")
	if got := asLead(http.MethodGet, second.url+"/api/v1/findings/1", ""); got != strings.ReplaceAll(finding, first.url, second.url) {
		t.Errorf("the finding was\n%s\nand is\n%s", finding, got)
	}
	if screenshot == "" || asLead(http.MethodGet, second.url+screenshot, "") != picture {
		t.Errorf("the screenshot %q has changed", screenshot)
	}
	if got := asLead(http.MethodPost, second.url+"/api/v1/projects/shop/findings?wait=3m", bundle("hose")); !strings.Contains(got, `"outcome":"reproduced"`) {
		t.Errorf("a replay that needs the account's secret gave %s", got)
	}
}
