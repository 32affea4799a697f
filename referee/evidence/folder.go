// Package evidence keeps the screenshots and traces of attempts, by keys that are paths with slashes.
package evidence

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"referee/models"
)

// Folder keeps evidence on the local disk.
type Folder struct {
	dir string
}

// NewFolder uses dir, and makes it if it is missing.
func NewFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the folder for evidence: %w", err)
	}
	return &Folder{dir: dir}, nil
}

// Put stores content under a key. A reader finds all of it or nothing.
func (f *Folder) Put(_ context.Context, key string, content []byte) error {
	path, err := f.pathOf(key)
	if err != nil {
		return err
	}
	partial := path + "." + rand.Text()
	err = os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(partial, content, 0o600)
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(partial) // It may never have been made.
	return f.explain(err)
}

func (f *Folder) explain(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return models.Errorf(models.ErrUnavailable, "the disk that holds %s is full; free some space, or lower --evidence-days", f.dir)
	}
	return fmt.Errorf("keeping evidence: %w", err)
}

// Open returns what is stored under a key.
func (f *Folder) Open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	path, err := f.pathOf(key)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || err == nil && info.IsDir() {
		return nil, missing(key)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("opening evidence: %w", err)
	}
	return file, nil
}

// Remove deletes everything whose key starts with the prefix and a slash.
func (f *Folder) Remove(_ context.Context, prefix string) error {
	path, err := f.pathOf(prefix)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(path); err != nil {
		return fmt.Errorf("removing evidence: %w", err)
	}
	return nil
}

// Walk visits every file, those of one folder together. Visit may remove what it is shown.
func (f *Folder) Walk(ctx context.Context, visit func(key string, written time.Time) error) error {
	return fs.WalkDir(os.DirFS(f.dir), ".", func(key string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil && !entry.IsDir() {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("listing evidence: %w", err)
		case info == nil:
			return ctx.Err()
		default:
			return visit(key, info.ModTime())
		}
	})
}

func (f *Folder) pathOf(key string) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	return filepath.Join(f.dir, filepath.FromSlash(key)), nil
}

// checkKey refuses a key that could lead out of the store.
func checkKey(key string) error {
	const longest = 512
	if !fs.ValidPath(key) || key == "." || len(key) > longest || strings.ContainsAny(key, "\x00\\") {
		return missing(key)
	}
	return nil
}

func missing(key string) error {
	return models.Errorf(models.ErrNotFound, "there is no evidence at %.100q", key)
}
