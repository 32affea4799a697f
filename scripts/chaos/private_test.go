//go:build chaos && linux

package chaos

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"referee/models"
	"referee/models/localpg"
)

// startAlone runs one server with its own PostgreSQL and browser, as in a container.
func startAlone(t *testing.T, m *team) *chaos {
	t.Cleanup(m.stop)
	m.serveAlone()
	m.createToken()
	return start(t, m)
}

func (m *team) serveAlone() { m.server = m.start("serve", "--listen", m.listen, "--workers", "2") }

func (m *team) pidFile() string { return filepath.Join(m.data, "postgres", "data", "postmaster.pid") }

// submitShelves returns as soon as the findings have been accepted, and so with their replays still to come.
func (c *chaos) submitShelves(from, count int) (ids []int64) {
	for i := range count {
		finding, err := c.submit(shelfName(from + i))
		must(c.t, err)
		ids = append(ids, finding.ID)
	}
	return ids
}

func (c *chaos) auditAlone(ids []int64) {
	findings := make([]models.Finding, len(ids))
	for i, id := range ids {
		await(c.t, "a verdict", func() bool { findings[i] = c.finding(id); return !findings[i].Replaying })
		if finding := findings[i]; (finding.State == models.StateFiled) != isShort(finding.Title) || finding.State == models.StateSuspect {
			c.t.Errorf("%s: %s", describe(finding), finding.Rationale)
		}
	}
	c.auditAttempts(findings)
}

func TestThePrivatePostgreSQLComesBackAfterAFullDisk(t *testing.T) {
	m := newTeam(t)
	if err := syscall.Mount("tmpfs", m.data, "tmpfs", 0, "size=160m"); err != nil {
		t.Skipf("a small disk cannot be mounted, which takes root: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(m.data, syscall.MNT_DETACH)) })
	c := startAlone(t, m)
	ids := c.submitShelves(0, 8)

	visitor, err := localpg.Visit(t.Context(), m.data)
	must(t, err)
	connection, err := pgx.Connect(t.Context(), visitor.URL())
	must(t, errors.Join(err, visitor.Stop()))
	filler := filepath.Join(m.data, "filler")
	if err := os.WriteFile(filler, make([]byte, 160<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	// PostgreSQL stops when its log needs another file, which would take days of ordinary writes.
	for err == nil {
		_, err = connection.Exec(t.Context(), "SELECT pg_logical_emit_message(true, 'filler', repeat('x', 1000000))")
	}
	await(t, "PostgreSQL to stop", func() bool {
		logged, _ := os.ReadFile(m.log.Name())
		return bytes.Contains(logged, []byte("PostgreSQL cannot start"))
	})
	if status, _, _ := c.sendOnce(http.MethodGet, "/readyz", "", nil); status != http.StatusServiceUnavailable {
		t.Errorf("with no database /readyz answers %d", status)
	}
	must(t, os.Remove(filler))
	c.auditAlone(append(ids, c.submitShelves(8, 4)...))
}

func TestThePrivatePostgreSQLComesBackAfterAKilledContainer(t *testing.T) {
	c := startAlone(t, newTeam(t))
	var ids []int64
	for round := range 3 {
		ids = append(ids, c.submitShelves(4*round, 4)...)
		c.killContainer()
		c.serveAlone()
	}
	c.auditAlone(ids)
}

// killContainer ends the server and PostgreSQL at once, and gives the process id in PostgreSQL's file to another process
// of its user, as a new container does.
func (m *team) killContainer() {
	left, err := os.ReadFile(m.pidFile())
	must(m.t, err)
	first, rest, _ := strings.Cut(string(left), "\n")
	postmaster, err := strconv.Atoi(first)
	must(m.t, err)
	supervisor, err := syscall.Getpgid(postmaster)
	must(m.t, err)
	must(m.t, syscall.Kill(-supervisor, syscall.SIGKILL))
	_ = end(m.server, syscall.SIGKILL)

	var file syscall.Stat_t
	must(m.t, syscall.Stat(m.pidFile(), &file))
	other := exec.CommandContext(m.t.Context(), "sleep", "600")
	other.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: file.Uid, Gid: file.Gid, NoSetGroups: true}}
	must(m.t, other.Start())
	m.t.Cleanup(func() { _ = other.Wait() })
	must(m.t, os.WriteFile(m.pidFile(), fmt.Appendf(nil, "%d\n%s", other.Process.Pid, rest), 0o600))
}
