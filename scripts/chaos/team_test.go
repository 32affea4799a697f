//go:build chaos

package chaos

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"referee/models/localpg"
	"referee/scripts/internal/running"
)

// team is a server with no browser and two workers, on one PostgreSQL and one data folder.
type team struct {
	t                   *testing.T
	data, listen, token string
	// socket is a link to PostgreSQL's socket folder, which is a new one after each start.
	socket string
	// postgres is nil if the server runs its own.
	postgres *localpg.Server
	db       *sql.DB
	log      *os.File
	server   *exec.Cmd
	workers  [2]*exec.Cmd
}

// newTeam has a data folder, and nothing running yet.
func newTeam(t *testing.T) *team {
	// PostgreSQL runs as another user when the test runs as root, and t.TempDir would keep it out.
	data, err := os.MkdirTemp("", "referee-chaos-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(data)) })
	m := &team{t: t, data: data, listen: freeAddress(t), socket: filepath.Join(data, "socket")}
	m.log, err = os.CreateTemp("", "referee-chaos-*.log")
	must(t, err)
	return m
}

func startTeam(t *testing.T) *team {
	m := newTeam(t)
	t.Cleanup(m.stop)
	m.startPostgres()
	var err error
	m.db, err = sql.Open("pgx", m.databaseURL())
	must(t, err)
	m.db.SetMaxIdleConns(0) // No connection outlives a restart.
	m.startServer()
	for i := range m.workers {
		m.startWorker(i)
	}
	m.createToken()
	return m
}

func (m *team) createToken() {
	token, err := m.command("token", "create", "--role", "lead", "--name", "chaos").Output()
	must(m.t, err)
	m.token = strings.TrimSpace(string(token))
}

func (m *team) stop() {
	for _, process := range append(m.workers[:], m.server) {
		if process != nil && process.ProcessState == nil {
			_ = end(process, syscall.SIGTERM)
		}
	}
	if m.postgres != nil {
		_ = m.postgres.Stop()
	}
	m.log.Close()
	if m.t.Failed() {
		m.t.Log("What the server and the workers logged is in", m.log.Name())
	} else {
		os.Remove(m.log.Name())
	}
}

func (m *team) databaseURL() string {
	return "postgres://referee@/postgres?" + url.Values{"host": {m.socket}, "sslmode": {"disable"}}.Encode()
}

func (m *team) startPostgres() {
	var err error
	m.postgres, err = localpg.Start(context.Background(), m.data)
	must(m.t, err)
	address, err := url.Parse(m.postgres.URL())
	must(m.t, err)
	os.Remove(m.socket)
	must(m.t, os.Symlink(address.Query().Get("host"), m.socket))
}

// crashPostgres kills one of its processes, upon which it drops every connection and recovers from its log.
func (m *team) crashPostgres() {
	connection, err := m.db.Conn(m.t.Context())
	must(m.t, err)
	defer connection.Close()
	var backend int
	must(m.t, connection.QueryRowContext(m.t.Context(), "SELECT pg_backend_pid()").Scan(&backend))
	must(m.t, syscall.Kill(backend, syscall.SIGKILL))
}

func (m *team) startServer() { m.server = m.start("serve", "--listen", m.listen, "--workers", "0") }

func (m *team) startWorker(i int) { m.workers[i] = m.start("worker", "--workers", "2") }

// start returns once the process has said that it is ready.
func (m *team) start(args ...string) *exec.Cmd {
	process := m.command(args...)
	_, err := running.Start(process)
	must(m.t, err)
	return process
}

func (m *team) command(args ...string) *exec.Cmd {
	if m.postgres != nil {
		args = append(args, "--database-url", m.databaseURL())
	}
	command := exec.Command("../../bin/referee", append(args, "--data", m.data)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "REFEREE_") && !strings.HasPrefix(variable, "REFEREE_BROWSER=")
	})
	command.Stderr = m.log
	return command
}

// killBrowser kills the children of a worker, and reports whether it had any.
func (m *team) killBrowser(worker int) bool {
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(m.workers[worker].Process.Pid)).Output() // It fails if there are none.
	for child := range strings.FieldsSeq(string(children)) {
		id, err := strconv.Atoi(child)
		must(m.t, err)
		_ = syscall.Kill(id, syscall.SIGKILL) // It may just have ended.
	}
	return len(children) > 0
}

func end(process *exec.Cmd, signal syscall.Signal) error {
	if err := process.Process.Signal(signal); err != nil {
		return err
	}
	return process.Wait()
}
