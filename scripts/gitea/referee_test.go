//go:build gitea

package gitea

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/scripts/internal/running"
)

const patience = 2 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await asks until the answer is yes. The text says how things stand.
func await(t *testing.T, what string, ask func() (bool, string)) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		done, state := ask()
		if done {
			return
		}
		if time.Since(began) > patience {
			t.Fatalf("waited in vain for %s: %s", what, state)
		}
	}
}

// example has the files of the manual's page, in their order there.
type example struct{ project, search, usedName, freshName string }

func readExample(t *testing.T) example {
	t.Helper()
	page, err := os.ReadFile("../../docs/gitea-example.md")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) != 4 {
		t.Fatalf("the page has %d files, not a project and three findings", len(blocks))
	}
	return example{blocks[0][1], blocks[1][1], blocks[2][1], blocks[3][1]}
}

// workplace is a folder with the project file, in which the built program runs.
type workplace struct {
	folder, program string
	// password is what the project file is given.
	password string
	// url and token are those of the server, once it runs.
	url, token string
}

func newWorkplace(t *testing.T, gitea *site, project string) workplace {
	t.Helper()
	program, err := filepath.Abs("../../bin/referee")
	must(t, err)
	// PostgreSQL runs as another user when the test runs as root, and t.TempDir would keep it out.
	folder, err := os.MkdirTemp("", "referee-on-gitea-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	must(t, os.Chmod(folder, 0o755))
	// The usual port may be taken.
	project = strings.Replace(project, "https://localhost:3000", gitea.url, 1)
	must(t, os.WriteFile(filepath.Join(folder, "project.yaml"), []byte(project), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "gitea.pem"), gitea.certificate, 0o600))
	return workplace{folder: folder, program: program, password: password}
}

func (w workplace) withPassword(password string) workplace {
	w.password = password
	return w
}

func (w workplace) command(args ...string) *exec.Cmd {
	command := exec.Command(w.program, args...) //nolint:noctx // A server must stop its PostgreSQL, so it is never killed.
	command.Dir = w.folder
	command.Env = append(os.Environ(), "GITEA_PASSWORD="+w.password, "REFEREE_URL="+w.url, "REFEREE_TOKEN="+w.token)
	return command
}

// run returns what a command printed, and requires its exit code.
func (w workplace) run(t *testing.T, code int, input string, args ...string) string {
	t.Helper()
	command := w.command(args...)
	var complaints bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	output, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		t.Fatalf("referee %s: want the exit code %d, got %v\n%s%s", args[0], code, err, output, &complaints)
	}
	return string(output)
}

// check keeps the evidence among the test's artifacts.
func (w workplace) check(t *testing.T, code int, bundle string) (verdict models.Verdict) {
	t.Helper()
	output := w.run(t, code, bundle, "check", "-", "--project", "project.yaml", "--json", "--out", t.ArtifactDir())
	must(t, json.Unmarshal([]byte(output), &verdict))
	return verdict
}

// serve starts a server that has the project gitea.
func (w workplace) serve(t *testing.T) workplace {
	t.Helper()
	server := w.command("serve", "--listen", "127.0.0.1:0", "--data", "data", "--workers", "2", "--log-level", "warn")
	server.Stderr = t.Output()
	var err error
	w.url, err = running.Start(server)
	must(t, err)
	t.Cleanup(func() { running.Stop(server) })
	w.token = strings.TrimSpace(w.run(t, 0, "", "token", "create", "--role", "lead", "--name", "lead", "--data", "data"))
	w.apply(t)
	return w
}

func (w workplace) apply(t *testing.T) {
	t.Helper()
	w.run(t, 0, "", "apply", "gitea", "project.yaml")
}

func (w workplace) call(t *testing.T, method, path, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, w.url+"/api/v1"+path, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+w.token)
	return answerTo(t, http.DefaultClient, request)
}

func (w workplace) submit(t *testing.T, bundle string) int64 {
	t.Helper()
	var finding models.Finding
	must(t, json.Unmarshal(w.call(t, http.MethodPost, "/projects/gitea/findings", bundle), &finding))
	return finding.ID
}

// until returns a finding once it is as wanted.
func (w workplace) until(t *testing.T, id int64, what string, wanted func(models.Finding) bool) (finding models.Finding) {
	t.Helper()
	await(t, what, func() (bool, string) {
		answer := w.call(t, http.MethodGet, fmt.Sprint("/findings/", id), "")
		finding = models.Finding{}
		must(t, json.Unmarshal(answer, &finding))
		return wanted(finding), string(answer)
	})
	return finding
}
