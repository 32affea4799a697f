package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/jackc/pgx/v5/pgconn"
)

// Exists reports whether a data folder holds a private database.
func Exists(dataDir string) bool {
	_, err := os.Stat(clusterIn(dataDir).dir)
	return err == nil
}

// InUse reports whether some process runs the private database of a data folder.
func InUse(dataDir string) bool {
	owner, err := os.Open(filepath.Join(dataDir, ownerLock))
	if err != nil {
		return false
	}
	defer owner.Close()
	return errors.Is(tryLock(owner), errLocked)
}

// Dump writes a private server's database as of one moment. The options are pg_dump's.
func Dump(ctx context.Context, databaseURL string, to io.Writer, options ...string) error {
	return runClient(ctx, "pg_dump", databaseURL, nil, to, options)
}

// Restore loads all of a dump in the custom format into an empty database, or none of it.
func Restore(ctx context.Context, databaseURL string, dump io.Reader) error {
	return runClient(ctx, "pg_restore", databaseURL, dump, nil, []string{"--single-transaction"})
}

// runClient runs a program of the server's own major version, since an older one would refuse it.
func runClient(ctx context.Context, program, databaseURL string, stdin io.Reader, stdout io.Writer, options []string) error {
	conn, err := pgconn.Connect(ctx, databaseURL)
	if err != nil {
		return fmt.Errorf("reaching the private database: %w", err)
	}
	defer conn.Close(ctx)
	bin, err := findBinaries(ctx, regexp.MustCompile(`^\d+`).FindString(conn.ParameterStatus("server_version")))
	if err != nil {
		return err
	}
	path, err := exec.LookPath(filepath.Join(bin, program))
	if err != nil {
		return fmt.Errorf("%s is missing from %s; install PostgreSQL's client programs of the same version", program, bin)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, append([]string{"--no-owner", "--no-privileges", "--dbname", databaseURL}, options...)...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = []string{"LC_ALL=C"}, stdin, stdout, &stderr
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%s failed (%w): %s", program, err, complaint(stderr.Bytes()))
	}
	return nil
}
