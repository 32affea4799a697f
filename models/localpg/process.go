package localpg

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

//go:embed supervise.sh
var supervisor string

// process is PostgreSQL under its supervisor.
type process struct {
	// lifeline is the supervisor's standard input. Closing it ends the server.
	lifeline io.Closer
	ended    chan struct{}
	err      error
}

func (c cluster) run(ctx context.Context) (*Server, error) {
	server := &Server{socketDir: c.dir}
	var err error
	switch {
	case c.socketDir != "":
		// The supervisor has removed it, unless that was killed too.
		server.socketDir, err = c.socketDir, errors.Join(os.RemoveAll(c.socketDir), os.Mkdir(c.socketDir, 0o700))
	case !c.throwaway:
		// A socket's path may have about 100 bytes, which the data folder's may exceed.
		server.socketDir, err = os.MkdirTemp(shortTempDir, "referee-pg-")
	}
	if err != nil {
		return nil, fmt.Errorf("making a folder for PostgreSQL's socket: %w", err)
	}
	if server.process, err = c.supervise(server.socketDir); err != nil {
		return nil, errors.Join(fmt.Errorf("starting PostgreSQL: %w", err), os.RemoveAll(server.socketDir))
	}
	if err := c.awaitReady(ctx, server); err != nil {
		_ = server.Stop() // Why it did not start says more than how it ended.
		return nil, err
	}
	return server, nil
}

func (c cluster) supervise(socketDir string) (*process, error) {
	if err := c.handOver(socketDir); err != nil {
		return nil, err
	}
	// The folder is not ours when we are root, so a link in it must not lead us elsewhere.
	log, err := os.OpenFile(c.logPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if err := c.handOver(c.logPath()); err != nil {
		return nil, err
	}

	args := []string{"-c", supervisor, "referee-postgres", socketDir,
		filepath.Join(c.bin, "postgres"), "-D", c.reach(dataName), "-k", socketDir, "-p", port,
		"--listen_addresses=", "--log_checkpoints=off", "--log_min_error_statement=panic"}
	if c.throwaway {
		args = append(args, "--fsync=off", "--full_page_writes=off", "--autovacuum=off", "--shared_buffers=32MB", "--max_connections=300")
	}
	cmd := c.command("/bin/sh", args...)
	cmd.Stdout, cmd.Stderr = log, log
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	running := &process{lifeline: lifeline, ended: make(chan struct{})}
	go func() {
		running.err = cmd.Wait()
		close(running.ended)
	}()
	return running, nil
}

func (c cluster) awaitReady(ctx context.Context, server *Server) error {
	giveUp := time.After(patience)
	for {
		conn, err := pgconn.Connect(ctx, server.URL())
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-server.process.ended:
			log, _ := os.ReadFile(c.logPath()) // Without it the message is only shorter.
			return fmt.Errorf("PostgreSQL did not start (%s); see %s", complaint(log), c.logPath())
		case <-giveUp:
			return fmt.Errorf("PostgreSQL was not ready after %s; see %s", patience, c.logPath())
		case <-time.After(pollEvery):
		}
	}
}

func (c cluster) logPath() string { return filepath.Join(c.dir, logName) }

func (p *process) stop() error {
	p.lifeline.Close()
	<-p.ended
	if p.err != nil {
		return fmt.Errorf("PostgreSQL ended badly: %w", p.err)
	}
	return nil
}
