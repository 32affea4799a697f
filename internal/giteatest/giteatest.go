// Package giteatest runs a real Gitea for tests.
package giteatest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Password is that of the user gardener.
const Password = "mulch-and-marigolds"

const settings = `[server]
PROTOCOL = https
CERT_FILE = %[1]s/cert.pem
KEY_FILE = %[1]s/key.pem
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = https://localhost:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
; Whatever a scan enters in its forms, it asks no other host.
[webhook]
ALLOWED_HOST_LIST = loopback
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
`

// Site is a Gitea with the user gardener and her private repository seeds.
type Site struct {
	home string
	URL  string
	// Certificate is in PEM, and Client trusts it.
	Certificate []byte
	Client      *http.Client
	// owner is nil unless the test runs as root, which Gitea refuses.
	owner   *syscall.Credential
	user    string
	process *exec.Cmd
}

// New starts a Gitea that ends with the test.
func New(t *testing.T) *Site {
	t.Helper()
	if os.Getenv("GITEA") == "" {
		t.Fatal("GITEA names no program; run make test-gitea")
	}
	// Another user could not enter t.TempDir.
	home, err := os.MkdirTemp("", "referee-gitea-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	port := freePort(t)
	s := &Site{home: home, URL: fmt.Sprint("https://localhost:", port)}
	s.chooseOwner(t)

	// The original may lie where only root can read.
	program, err := os.ReadFile(os.Getenv("GITEA"))
	must(t, err)
	s.write(t, "gitea", program)
	s.write(t, "app.ini", fmt.Appendf(nil, settings, home, port))
	s.makeCertificate(t)
	s.run(t, "migrate")
	s.run(t, "admin", "user", "create", "--username", "gardener", "--password", Password,
		"--email", "gardener@shop.example", "--must-change-password=false")

	t.Cleanup(s.Stop)
	s.Start(t)
	s.Call(t, http.MethodPost, "/user/repos", `{"name": "seeds", "private": true, "auto_init": true, "readme": "Default"}`)
	return s
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (s *Site) chooseOwner(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		current, err := user.Current()
		must(t, err)
		s.user = current.Username
		return
	}
	nobody, err := user.Lookup("nobody")
	must(t, err)
	uid, err := strconv.Atoi(nobody.Uid)
	must(t, err)
	gid, err := strconv.Atoi(nobody.Gid)
	must(t, err)
	must(t, os.Chown(s.home, uid, gid))
	s.user, s.owner = nobody.Username, &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func (s *Site) write(t *testing.T, name string, content []byte) {
	t.Helper()
	path := filepath.Join(s.home, name)
	must(t, os.WriteFile(path, content, 0o700))
	if s.owner != nil {
		must(t, os.Chown(path, int(s.owner.Uid), int(s.owner.Gid)))
	}
}

func (s *Site) makeCertificate(t *testing.T) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	s.Certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	s.write(t, "cert.pem", s.Certificate)
	s.write(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))

	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(s.Certificate)
	s.Client = &http.Client{Timeout: patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
}

func (s *Site) command(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), filepath.Join(s.home, "gitea"), append(args, "--config", filepath.Join(s.home, "app.ini"))...)
	command.Dir = s.home
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GITEA_WORK_DIR=" + s.home, "USER=" + s.user}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner}
	return command
}

func (s *Site) run(t *testing.T, args ...string) {
	t.Helper()
	if output, err := s.command(t, args...).CombinedOutput(); err != nil {
		t.Fatalf("gitea %s: %v\n%s", args[0], err, output)
	}
}

// Start takes the test that the site is to last for, and returns once Gitea answers.
func (s *Site) Start(t *testing.T) {
	t.Helper()
	log, err := os.Create(filepath.Join(s.home, "web.log"))
	must(t, err)
	defer log.Close()
	s.process = s.command(t, "web")
	s.process.Stdout, s.process.Stderr = log, log
	must(t, s.process.Start())
	Await(t, "Gitea to answer", func() (bool, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/healthz", nil)
		must(t, err)
		response, err := s.Client.Do(request)
		if err != nil {
			logged, _ := os.ReadFile(log.Name())
			return false, fmt.Sprintf("%v\n%s", err, logged)
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK, response.Status
	})
}

// Stop kills it.
func (s *Site) Stop() {
	if s.process != nil {
		// It is killed, so it ends with an error.
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Call uses Gitea's API as gardener.
func (s *Site) Call(t *testing.T, method, path, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/api/v1"+path, strings.NewReader(body))
	must(t, err)
	request.SetBasicAuth("gardener", Password)
	return AnswerTo(t, s.Client, request)
}

// Repositories counts those of gardener.
func (s *Site) Repositories(t *testing.T) int {
	t.Helper()
	var all []json.RawMessage
	must(t, json.Unmarshal(s.Call(t, http.MethodGet, "/user/repos", ""), &all))
	return len(all)
}

// AnswerTo returns the body of a success.
func AnswerTo(t *testing.T, client *http.Client, request *http.Request) []byte {
	t.Helper()
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode >= http.StatusBadRequest {
		t.Fatalf("%s %s answered %s: %s", request.Method, request.URL, response.Status, answer)
	}
	return answer
}

// Token makes a token of gardener's with some scopes, such as write:issue.
func (s *Site) Token(t *testing.T, scopes ...string) string {
	t.Helper()
	listed, err := json.Marshal(scopes)
	must(t, err)
	var token struct{ SHA1 string }
	must(t, json.Unmarshal(s.Call(t, http.MethodPost, "/users/gardener/tokens", fmt.Sprintf(`{"name": %q, "scopes": %s}`, rand.Text(), listed)), &token))
	return token.SHA1
}

const patience = 2 * time.Minute

// Await asks until the answer is yes. The text says how things stand.
func Await(t *testing.T, what string, ask func() (bool, string)) {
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
