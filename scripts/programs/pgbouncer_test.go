//go:build programs

package programs

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"referee/models/store"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/refereetest"
)

// startPgBouncer returns the URL of an empty database behind it.
func startPgBouncer(t *testing.T, settings string) string {
	database, err := pgx.ParseConfig(storetest.URL(t))
	must(t, err)
	// It refuses to run as root, and must get into PostgreSQL's folder.
	socket, err := os.Stat(database.Host)
	must(t, err)
	folder, err := os.MkdirTemp("", "referee-pgbouncer-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	must(t, os.Chmod(folder, 0o755))
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	command := exec.Command(program(t, "PGBOUNCER"), "-q", writeFile(t, folder, "pgbouncer.ini", fmt.Sprintf(
		"[databases]\nshop = host=%s dbname=%s user=%s\n[pgbouncer]\nlisten_addr = %s\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\ndefault_pool_size = 40\n%s",
		database.Host, database.Database, database.User, host, port, settings)))
	if owner := socket.Sys().(*syscall.Stat_t); os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	serve(t, address, command)
	return "postgres://referee@" + address + "/shop?sslmode=disable"
}

func TestPgBouncerInTransactionModeIsRefused(t *testing.T) {
	for _, more := range []string{"", "server_round_robin = 1\nmin_pool_size = 5"} {
		address := startPgBouncer(t, "pool_mode = transaction\n"+more)
		for range 3 {
			if _, err := store.Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), "pool_mode to session") {
				t.Errorf("with %q: %v", more, err)
			}
		}
	}
}

func TestPgBouncerInSessionModeWorks(t *testing.T) {
	db, err := store.Open(t.Context(), startPgBouncer(t, "pool_mode = session"))
	must(t, err)
	t.Cleanup(func() { db.Close() })
	h := refereetest.New(t, func(config *referee.Config) { config.Store = db })
	if finding := h.Judged(t, refereetest.Bundle("cart", "no-js-error")); finding.K != 3 {
		t.Errorf("got %+v", finding.Verdict)
	}
}
