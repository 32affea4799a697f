// Package localpg runs a private PostgreSQL from the installed binaries. It listens only on a Unix socket in a
// folder that no other user can enter, and it ends with the process that started it, however that ends.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
)

const (
	superuser = "referee"
	port      = "5432"
	// Whoever is starting the server, or only visiting, holds turnLock. Whoever runs it holds ownerLock.
	turnLock  = "turn.lock"
	ownerLock = "owner.lock"
)

// Server is a running private PostgreSQL.
type Server struct {
	socketDir string
	// process is nil when the server is another process's.
	process *process
	locks   []*os.File
	// stopRestarts is nil unless the server is started again when it ends by itself.
	stopRestarts func()
}

// Start runs the server that keeps its files under dataDir, and creates it the first time.
// If the server ends by itself, as on a full disk, it is started again until Stop. It fails if another process has started it and still runs.
func Start(ctx context.Context, dataDir string) (*Server, error) {
	turn, err := takeTurn(ctx, dataDir)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	server, err := own(ctx, dataDir)
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("another referee is using the data folder %s; stop it, or choose another folder with --data", dataDir)
	}
	if err != nil {
		return nil, err
	}
	server.restartWhenEnded(clusterIn(dataDir))
	return server, nil
}

// Visit is for short commands. It joins the server under dataDir if that runs, and otherwise runs it until Stop.
// Start and other visits wait meanwhile, so that nobody joins a server that is about to end.
func Visit(ctx context.Context, dataDir string) (*Server, error) {
	turn, err := takeTurn(ctx, dataDir)
	if err != nil {
		return nil, err
	}
	server, err := own(ctx, dataDir)
	if errors.Is(err, errLocked) {
		server, err = join(dataDir)
	}
	if err != nil {
		turn.Close()
		return nil, err
	}
	server.locks = append(server.locks, turn)
	return server, nil
}

// Throwaway runs an empty server that trades safety for speed. Its files are removed when it ends.
func Throwaway(ctx context.Context) (*Server, error) {
	dir, err := os.MkdirTemp(shortTempDir, "referee-pg-")
	if err != nil {
		return nil, fmt.Errorf("making a folder for PostgreSQL: %w", err)
	}
	server, err := cluster{dir: dir, throwaway: true}.start(ctx)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return server, nil
}

// URL is the address of the server's own database.
func (s *Server) URL() string { return s.DatabaseURL("postgres") }

// DatabaseURL is the address of another database on the server.
func (s *Server) DatabaseURL(name string) string {
	query := url.Values{"host": {s.socketDir}, "port": {port}, "sslmode": {"disable"}}
	return "postgres://" + superuser + "@/" + url.PathEscape(name) + "?" + query.Encode()
}

// Stop shuts the server down and waits for that, unless it is another process's.
func (s *Server) Stop() error {
	var err error
	if s.stopRestarts != nil {
		s.stopRestarts()
	}
	if s.process != nil {
		err = s.process.stop()
	}
	for _, lock := range s.locks {
		lock.Close()
	}
	return err
}

func takeTurn(ctx context.Context, dataDir string) (*os.File, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, unusable(dataDir, err)
	}
	turn, err := openLock(dataDir, turnLock)
	if err != nil {
		return nil, err
	}
	if err := waitForLock(ctx, turn); err != nil {
		turn.Close()
		return nil, err
	}
	return turn, nil
}

func own(ctx context.Context, dataDir string) (*Server, error) {
	owner, err := openLock(dataDir, ownerLock)
	if err != nil {
		return nil, err
	}
	if err := tryLock(owner); err != nil {
		owner.Close()
		return nil, err
	}
	server, err := clusterIn(dataDir).start(ctx)
	if err != nil {
		owner.Close()
		return nil, err
	}
	server.locks = append(server.locks, owner)
	return server, nil
}

func join(dataDir string) (*Server, error) {
	socketDir, _, found := clusterIn(dataDir).runningAt()
	if !found {
		return nil, fmt.Errorf("another referee is using the data folder %s, but its PostgreSQL has stopped; restart that referee", dataDir)
	}
	return &Server{socketDir: socketDir}, nil
}

func unusable(dataDir string, cause error) error {
	return fmt.Errorf("cannot use the data folder %s (%w); choose another with --data", dataDir, cause)
}
