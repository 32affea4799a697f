package localpg

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// parentVariable makes the test binary a process that only holds a server, for a test to kill.
const parentVariable = "LOCALPG_TEST_PARENT"

func TestMain(m *testing.M) {
	dir, isParent := os.LookupEnv(parentVariable)
	if !isParent {
		os.Exit(m.Run())
	}
	start := Start
	if dir == "" {
		start = func(ctx context.Context, _ string) (*Server, error) { return Throwaway(ctx) }
	}
	server, err := start(context.Background(), dir)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(server.socketDir)
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Stop()
}

func startParent(t *testing.T, dataDir string) (kill func(), server *Server) {
	t.Helper()
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env = append(os.Environ(), parentVariable+"="+dataDir)
	parent.Stderr = os.Stderr
	if _, err := parent.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	stdout, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	socketDir, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the parent did not start a server: %v", err)
	}
	return func() {
		if err := parent.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = parent.Wait() // It was killed.
	}, &Server{socketDir: strings.TrimSpace(socketDir)}
}

func query(t *testing.T, server *Server, sql string) (answer string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), server.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return string(results[len(results)-1].Rows[0][0])
}

func must(t *testing.T, start func(context.Context, string) (*Server, error), dir string) *Server {
	t.Helper()
	server, err := start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func stop(t *testing.T, server *Server) {
	t.Helper()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
}

func TestOneFolderThroughItsLife(t *testing.T) {
	t.Parallel()
	closed := filepath.Join(t.TempDir(), "closed")
	if err := os.Mkdir(closed, 0o700); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(closed, strings.Repeat("it's a long näme ", 8), "$data")

	visitor := must(t, Visit, dir)
	query(t, visitor, "CREATE TABLE kept AS SELECT 'Émile' AS name; SELECT 1")
	if addresses := query(t, visitor, "SHOW listen_addresses"); addresses != "" {
		t.Errorf("it listens on %q, want only its socket", addresses)
	}
	if info, err := os.Stat(visitor.socketDir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is %v (%v), want it closed to others", info, err)
	}
	stop(t, visitor)
	if _, err := os.Stat(visitor.socketDir); !os.IsNotExist(err) {
		t.Errorf("the socket's folder outlived the visit: %v", err)
	}

	kill, owned := startParent(t, dir)
	if _, err := Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "another referee is using the data folder") {
		t.Errorf("a second start gave %v, want a refusal", err)
	}
	visitor = must(t, Visit, dir)
	if visitor.URL() != owned.URL() {
		t.Errorf("the visitor got %s, want the running %s", visitor.URL(), owned.URL())
	}
	stop(t, visitor)
	query(t, owned, "SELECT 'still running'")

	// Start waits for the folder's lock, which only the end of every process of the old server frees.
	kill()
	again := must(t, Start, dir)
	defer stop(t, again)
	if _, err := os.Stat(owned.socketDir); !os.IsNotExist(err) {
		t.Errorf("the socket's folder outlived kill -9 of the parent: %v", err)
	}
	if name := query(t, again, "SELECT name FROM kept WHERE name ILIKE 'émile'"); name != "Émile" {
		t.Errorf("read %q back, want Émile", name)
	}
	if info, err := os.Stat(closed); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the parent folder is now %v (%v), want it left closed", info, err)
	}
}

func TestAServerThatEndsByItselfIsBackAtItsAddress(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := must(t, Start, dir)
	defer stop(t, server)
	began := query(t, server, "CREATE TABLE kept AS SELECT 'yes' AS answer; SELECT pg_postmaster_start_time()")
	pidFile, err := os.ReadFile(clusterIn(dir).pidFile())
	if err != nil {
		t.Fatal(err)
	}
	pid, _ := strconv.Atoi(strings.Fields(string(pidFile))[0])
	ended := server.process.ended
	if err := syscall.Kill(pid, syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	<-ended
	// The same wait as at a first start, with no process whose end would cut it short.
	if err := clusterIn(dir).awaitReady(t.Context(), &Server{socketDir: server.socketDir, process: &process{}}); err != nil {
		t.Fatal(err)
	}
	if query(t, server, "SELECT pg_postmaster_start_time() FROM kept") == began {
		t.Error("the server never ended")
	}
}

func TestAProcessIDThatIsAnothersByNowDoesNotStopAStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server, pidFile := must(t, Start, dir), clusterIn(dir).pidFile()
	left, err := os.ReadFile(pidFile)
	stop(t, server)
	// PostgreSQL minds only the processes of its own user.
	c := clusterIn(dir)
	if err == nil {
		c.handle, err = os.Open(c.dir)
	}
	if err == nil {
		defer c.handle.Close()
		c.user, err = runAs(c.handle)
	}
	other := c.command("/bin/sleep", "600")
	if err = errors.Join(err, other.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = other.Process.Kill(), other.Wait() }()
	_, rest, _ := strings.Cut(string(left), "\n")
	if err := errors.Join(os.WriteFile(pidFile, fmt.Appendf(nil, "%d\n%s", other.Process.Pid, rest), 0o600), c.handOver(pidFile)); err != nil {
		t.Fatal(err)
	}
	stop(t, must(t, Start, dir))
}

func TestThrowawayLeavesNothingAfterKill9(t *testing.T) {
	t.Parallel()
	kill, server := startParent(t, "")
	folder, err := os.Open(server.socketDir)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	kill()
	if err := waitForLock(t.Context(), folder); err != nil {
		t.Fatalf("the server outlived its parent: %v", err)
	}
	if _, err := os.Stat(server.socketDir); !os.IsNotExist(err) {
		t.Errorf("its folder is still there: %v", err)
	}
}

func TestMissingBinariesGiveTheInstallCommand(t *testing.T) {
	_, err := chooseBinaries(t.Context(), []string{filepath.Join(t.TempDir(), "initdb")}, "")
	if err == nil || !strings.Contains(err.Error(), installCommand()) {
		t.Errorf("got %v, want the install command", err)
	}
}

func TestDataOfAnotherVersionIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	data := filepath.Join(clusterIn(dir).dir, dataName)
	if err := os.MkdirAll(data, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(data, "PG_VERSION"), []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "written by PostgreSQL 1, which is not installed") {
		t.Errorf("got %v, want the version that is needed", err)
	}
}
