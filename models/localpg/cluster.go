package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const (
	dataName = "data"
	logName  = "postgres.log"
	// shortTempDir is not $TMPDIR, which may be closed to PostgreSQL's user or too long for a socket's path.
	shortTempDir = "/tmp"
)

// cluster is the folder that holds PostgreSQL's data and its log.
type cluster struct {
	dir       string
	throwaway bool
	// socketDir is set for a restart, which must be found where the server was.
	socketDir string

	bin string
	// handle is dir, open and locked. PostgreSQL's processes inherit it, and so hold the lock while any of them lives.
	handle *os.File
	// user is nil unless we are root, as whom PostgreSQL refuses to run.
	user *syscall.Credential
}

func clusterIn(dataDir string) cluster { return cluster{dir: filepath.Join(dataDir, "postgres")} }

func (c cluster) start(ctx context.Context) (server *Server, err error) {
	if c.dir, err = filepath.Abs(c.dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, unusable(filepath.Dir(c.dir), err)
	}
	if c.handle, err = os.Open(c.dir); err != nil {
		return nil, unusable(filepath.Dir(c.dir), err)
	}
	defer c.handle.Close()
	// The server of a process that was killed may still be shutting down.
	if err := waitForLock(ctx, c.handle); err != nil {
		return nil, err
	}
	if c.user, err = runAs(c.handle); err != nil {
		return nil, err
	}
	if err := c.handOver(c.dir); err != nil {
		return nil, err
	}

	version, err := os.ReadFile(filepath.Join(c.dir, dataName, "PG_VERSION"))
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return nil, unusable(filepath.Dir(c.dir), err)
	}
	if c.bin, err = findBinaries(ctx, strings.TrimSpace(string(version))); err != nil {
		return nil, err
	}
	if isNew {
		if err := c.create(ctx); err != nil {
			return nil, err
		}
	}
	if err := c.removeStalePIDFile(); err != nil {
		return nil, err
	}
	return c.run(ctx)
}

// removeStalePIDFile clears up after a server that was killed. In a new container its process id belongs to something
// else, which PostgreSQL would take for itself. The lock shows that no server of ours lives, and the socket that nobody
// has started one by hand.
func (c cluster) removeStalePIDFile() error {
	socketDir, itsPort, found := c.runningAt()
	if !found || socketDir == "" {
		return nil
	}
	if socket, err := net.Dial("unix", filepath.Join(socketDir, ".s.PGSQL."+itsPort)); err == nil {
		return socket.Close()
	}
	if err := os.Remove(c.pidFile()); err != nil {
		return fmt.Errorf("clearing up after a killed PostgreSQL: %w", err)
	}
	return nil
}

func (c cluster) pidFile() string { return filepath.Join(c.dir, dataName, "postmaster.pid") }

// runningAt says where the server listens, or last did.
func (c cluster) runningAt() (socketDir, port string, found bool) {
	const portLine, socketLine = 3, 4
	content, err := os.ReadFile(c.pidFile())
	lines := strings.Split(string(content), "\n")
	if err != nil || len(lines) <= socketLine {
		return "", "", false
	}
	return lines[socketLine], lines[portLine], true
}

// create works under another name, so that an interrupted first start leaves nothing that looks like data.
func (c cluster) create(ctx context.Context) error {
	const draft = dataName + ".new"
	if err := os.RemoveAll(filepath.Join(c.dir, draft)); err != nil {
		return fmt.Errorf("removing a half-made database: %w", err)
	}
	// Searches need a character type that knows the cases of letters beyond ASCII.
	ctype := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		ctype = "en_US.UTF-8"
	}
	args := []string{"--pgdata", c.reach(draft), "--username", superuser, "--auth=trust", "--encoding=UTF8", "--locale=C", "--lc-ctype", ctype}
	if c.throwaway {
		args = append(args, "--no-sync")
	}
	if output, err := c.command(filepath.Join(c.bin, "initdb"), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("creating the database in %s: %w: %s", c.dir, err, complaint(output))
	}
	if err := os.Rename(filepath.Join(c.dir, draft), filepath.Join(c.dir, dataName)); err != nil {
		return fmt.Errorf("creating the database: %w", err)
	}
	return ctx.Err()
}

func (c cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = "/"
	// Our environment holds secrets, and PG* variables that are meant for other servers.
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"}
	cmd.ExtraFiles = []*os.File{c.handle}
	// A group of its own keeps Ctrl-C away from the database until our work has drained.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.user, Setpgid: true}
	return cmd
}

// reach is the path by which PostgreSQL finds a file of the cluster. Its user may be unable to pass through a
// parent such as /root, so it goes by the inherited handle, and no folder has to be opened up to others.
func (c cluster) reach(name string) string {
	if c.user != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(c.dir, name)
}

func (c cluster) handOver(path string) error {
	if c.user == nil {
		return nil
	}
	if err := os.Lchown(path, int(c.user.Uid), int(c.user.Gid)); err != nil {
		return fmt.Errorf("handing a folder to PostgreSQL's user: %w", err)
	}
	return nil
}

// runAs chooses root's stand-in: whoever owns the cluster already, or else an account with no privileges.
func runAs(dir *os.File) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	var stat syscall.Stat_t
	if err := syscall.Fstat(int(dir.Fd()), &stat); err != nil {
		return nil, fmt.Errorf("reading the owner of %s: %w", dir.Name(), err)
	}
	if stat.Uid != 0 {
		return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(account.Uid)
		gid, gidErr := strconv.Atoi(account.Gid)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL refuses to run as root, and there is no user postgres or nobody; run referee as an ordinary user")
}

// complaint picks the line of PostgreSQL's output that says what went wrong.
func complaint(output []byte) string {
	last := ""
	for line := range strings.Lines(strings.TrimSpace(string(output))) {
		last = strings.TrimSpace(line)
		if strings.Contains(line, "FATAL:") || strings.Contains(line, "PANIC:") || strings.Contains(line, "error:") {
			break
		}
	}
	return last
}
