package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	pollEvery = 20 * time.Millisecond
	// patience covers a crash recovery, or the last checkpoint of a server that is shutting down.
	patience = 2 * time.Minute
)

var errLocked = errors.New("locked by another process")

func openLock(dataDir, name string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dataDir, name), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, unusable(dataDir, err)
	}
	return file, nil
}

// tryLock takes a lock that lasts until the last process that has inherited the file closes it or dies.
func tryLock(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	switch {
	case errors.Is(err, syscall.EWOULDBLOCK):
		return errLocked
	case err != nil:
		return fmt.Errorf("locking %s: %w", file.Name(), err)
	}
	return nil
}

func waitForLock(ctx context.Context, file *os.File) error {
	giveUp := time.After(patience)
	for {
		if err := tryLock(file); !errors.Is(err, errLocked) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			return fmt.Errorf("%s is still %w after %s; stop that process", file.Name(), errLocked, patience)
		case <-time.After(pollEvery):
		}
	}
}
