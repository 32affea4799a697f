//go:build gitea

package gitea

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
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

	"referee/internal/giteatest"
	"referee/models"
	"referee/scripts/internal/running"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// example has the files of the manual's page, in their order there.
type example struct{ project, search, usedName, freshName string }

func readExample(t *testing.T) example {
	t.Helper()
	page, err := os.ReadFile("../../docs/examples.md")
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
	process    *exec.Cmd
}

func newWorkplace(t *testing.T, gitea *giteatest.Site, project string) workplace {
	t.Helper()
	program, err := filepath.Abs("../../bin/referee")
	must(t, err)
	// PostgreSQL runs as another user when the test runs as root, and t.TempDir would keep it out.
	folder, err := os.MkdirTemp("", "referee-on-gitea-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	must(t, os.Chmod(folder, 0o755))
	// The usual port may be taken.
	project = strings.Replace(project, "https://localhost:3000", gitea.URL, 1)
	must(t, os.WriteFile(filepath.Join(folder, "project.yaml"), []byte(project), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "gitea.pem"), gitea.Certificate, 0o600))
	return workplace{folder: folder, program: program, password: giteatest.Password}
}

func (w workplace) withPassword(password string) workplace {
	w.password = password
	return w
}

func (w workplace) command(args ...string) *exec.Cmd {
	command := exec.Command(w.program, args...) //nolint:noctx // A server must stop its PostgreSQL, so it is not killed with the test.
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
	w = w.restart(t)
	w.token = strings.TrimSpace(w.run(t, 0, "", "token", "create", "--role", "lead", "--name", "lead", "--data", "data"))
	w.apply(t)
	return w
}

// restart starts a server on the data that is there.
func (w workplace) restart(t *testing.T) workplace {
	t.Helper()
	w.process = w.command("serve", "--listen", "127.0.0.1:0", "--data", "data", "--workers", "2", "--log-level", "warn")
	// A killed server's browser may keep the pipe open.
	w.process.Stderr, w.process.WaitDelay = t.Output(), time.Second
	var err error
	w.url, err = running.Start(w.process)
	must(t, err)
	t.Cleanup(func() { running.Stop(w.process) })
	return w
}

// hook sends a delivery as Gitea's webhook would.
func (w workplace) hook(t *testing.T, secret, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, w.url+"/hooks/tracker/gitea", strings.NewReader(body))
	must(t, err)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	giteatest.AnswerTo(t, http.DefaultClient, request)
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
	return giteatest.AnswerTo(t, http.DefaultClient, request)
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
	giteatest.Await(t, what, func() (bool, string) {
		answer := w.call(t, http.MethodGet, fmt.Sprint("/findings/", id), "")
		finding = models.Finding{}
		must(t, json.Unmarshal(answer, &finding))
		return wanted(finding), string(answer)
	})
	return finding
}
