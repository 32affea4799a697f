//go:build linux

package main

import (
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	batchAttempts = 90
	sortLatency   = 150 * time.Millisecond
)

var (
	//go:embed listing.html
	listing string
	//go:embed finding.yaml
	finding string
	//go:embed sort.spec.js
	spec []byte
	//go:embed playwright.config.js
	playwrightConfig []byte
)

// serveListing serves 24 products whose Lowest price sorts as text.
func serveListing() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, signedOut := r.Cookie("sid")
		switch {
		case r.URL.Path == "/sorted":
			time.Sleep(sortLatency)
			fmt.Fprint(w, "[10,13,16,19,22,25,28,31,34,37,4,40,43,46,49,52,55,58,61,64,67,7,70,73]")
		case r.Method == http.MethodPost:
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "a-member-of-the-garden-club", Path: "/", HttpOnly: true})
			http.Redirect(w, r, membersPage, http.StatusSeeOther)
		case r.URL.Path == membersPage && signedOut != nil:
			fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><form method="post"><input name="password" type="password"><button>Sign in</button></form>`)
		default:
			fmt.Fprint(w, listing)
		}
	}))
}

const (
	membersPage = "/members"
	// Referee logs in within its time. Playwright is handed the session.
	membersProject = `accounts: {member: {reuse_login: true, login: [goto /members, 'fill input "made-up-word"', click button]}}`
	membersState   = `{"cookies": [{"name": "sid", "value": "a-member-of-the-garden-club", "domain": "127.0.0.1", "path": "/"}], "origins": []}`
)

type workload struct{ referee, modules, browser, folder, site string }

// contender is a command, with the text that it prints a number of times when it has done its work right.
type contender struct {
	command func() *exec.Cmd
	proof   string
	times   int
}

func (w workload) writeFiles() error {
	return errors.Join(
		os.WriteFile(filepath.Join(w.folder, "sort.spec.js"), spec, 0o600),
		os.WriteFile(filepath.Join(w.folder, "playwright.config.js"), playwrightConfig, 0o600),
		os.WriteFile(filepath.Join(w.folder, "backed.yaml"), []byte("{backing: true, replays: {max: 3}}"), 0o600),
		os.WriteFile(filepath.Join(w.folder, "unbacked.yaml"), []byte("{backing: false, replays: {max: 3}}"), 0o600),
		os.WriteFile(filepath.Join(w.folder, "members.yaml"), []byte(membersProject), 0o600),
		os.WriteFile(filepath.Join(w.folder, "members.json"), []byte(membersState), 0o600),
		os.Symlink(w.modules, filepath.Join(w.folder, "node_modules")),
	)
}

func (w workload) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir = w.folder
	command.Env = append(os.Environ(), "REFEREE_BROWSER="+w.browser, "SITE="+w.site)
	return command
}

func (w workload) check(findings int) contender { return w.checking(finding, findings) }

func (w workload) checking(bundle string, findings int, flags ...string) contender {
	return contender{proof: `"k":3,"n":3`, times: findings, command: func() *exec.Cmd {
		out := filepath.Join(w.folder, "evidence")
		_ = os.RemoveAll(out)
		command := w.command(w.referee, append([]string{"check", "-", "--base-url", w.site, "--json", "--out", out}, flags...)...)
		command.Stdin = strings.NewReader(strings.Repeat("---\n"+bundle, findings))
		return command
	}}
}

func (w workload) signedIn() contender {
	bundle := strings.Replace(finding, "goto /", "goto "+membersPage, 1) + "setup: {account: member}\n"
	return w.checking(bundle, batchAttempts/3, "--project", "members.yaml")
}

func (w workload) missingElement() contender {
	c := w.checking(strings.Replace(finding, "testid=sort", "testid=nothing", 1), 1)
	c.proof = `"outcome":"blocked"`
	return c
}

// clicking judges a finder's own condition after a click, with the watch for its effects or without.
func (w workload) clicking(project string) contender {
	const findings = batchAttempts / 3
	return contender{proof: `"k":3,"n":3`, times: findings, command: func() *exec.Cmd {
		command := w.command(w.referee, "check", "-", "--project", project, "--base-url", w.site, "--json")
		clicks := strings.Replace(finding, "observe:", "  - click button >> nth=0\nobserve:", 1)
		command.Stdin = strings.NewReader(strings.Repeat("---\n"+clicks, findings))
		return command
	}}
}

func (w workload) playwright(declared, repeats int, variables ...string) contender {
	return contender{proof: fmt.Sprintf(" %d passed", declared*repeats), times: 1, command: func() *exec.Cmd {
		_ = os.RemoveAll(filepath.Join(w.folder, "test-results"))
		command := w.command("node", filepath.Join(w.modules, "@playwright/test/cli.js"), "test", fmt.Sprintf("--repeat-each=%d", repeats))
		command.Env = append(append(command.Env, variables...), fmt.Sprintf("DECLARED=%d", declared))
		return command
	}}
}

func (w workload) floor() contender {
	return contender{proof: floorProof, times: batchAttempts, command: func() *exec.Cmd { return w.command("/proc/self/exe", "-floor", w.site) }}
}
