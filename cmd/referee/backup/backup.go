// Package backup puts a data folder into one file, and makes a data folder of that file again.
package backup

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"referee/models"
	"referee/models/localpg"
)

// The entries of the archive. The key and the evidence have the names that they have in a data folder.
const (
	dumpName     = "database.dump"
	keyName      = "key"
	evidenceName = "evidence"
)

// Contents says what a backup holds beside the database.
type Contents struct {
	HasKey        bool
	EvidenceFiles int
}

// Write backs a data folder up into a new file, whether or not its server runs. A secret that is not empty is
// the key in use, and is kept in place of the folder's.
func Write(ctx context.Context, dataDir, secret, file string) (contents Contents, err error) {
	if !localpg.Exists(dataDir) {
		return contents, models.Errorf(models.ErrInvalid, "%s holds no private database; name the server's data folder with --data", dataDir)
	}
	if _, err := os.Lstat(file); err == nil {
		return contents, models.Errorf(models.ErrInvalid, "%s exists already; name a new file", file)
	}
	// The work is done under another name, so that a backup that was cut short never looks like one.
	scratch, err := os.MkdirTemp(filepath.Dir(file), ".referee-backup-")
	if err != nil {
		return contents, fmt.Errorf("cannot write %s (%w); choose another place", file, errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	// The database comes first: evidence is stored before the row that names it.
	if err := dump(ctx, dataDir, filepath.Join(scratch, dumpName)); err != nil {
		return contents, err
	}
	key := []byte(secret)
	if secret == "" {
		if key, err = os.ReadFile(filepath.Join(dataDir, keyName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return contents, fmt.Errorf("reading the key: %w", err)
		}
	}
	draft := filepath.Join(scratch, "archive")
	err = create(draft, func(w io.Writer) (err error) {
		contents, err = pack(ctx, w, os.DirFS(scratch), key, os.DirFS(dataDir))
		return err
	})
	if err == nil {
		err = os.Rename(draft, file)
	}
	if err != nil {
		return contents, fmt.Errorf("writing %s: %w", file, err)
	}
	return contents, nil
}

func dump(ctx context.Context, dataDir, file string) error {
	server, err := localpg.Visit(ctx, dataDir)
	if err != nil {
		return err
	}
	err = create(file, func(w io.Writer) error { return localpg.Dump(ctx, server.URL(), w, "--format=custom") })
	return errors.Join(err, server.Stop())
}

// create makes a file that only its owner can read, and sees it onto the disk.
func create(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync()
}

func pack(ctx context.Context, w io.Writer, scratch fs.FS, key []byte, data fs.FS) (contents Contents, err error) {
	// Nearly all of it is compressed already; gzip is here for its checksum.
	zipped, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return contents, err
	}
	archive := tar.NewWriter(zipped)
	if err := addFile(archive, scratch, dumpName); err != nil {
		return contents, err
	}
	if contents.HasKey = len(key) > 0; contents.HasKey {
		if err := archive.WriteHeader(&tar.Header{Name: keyName, Mode: 0o600, Size: int64(len(key)), ModTime: time.Now()}); err != nil {
			return contents, err
		}
		if _, err := archive.Write(key); err != nil {
			return contents, err
		}
	}
	err = fs.WalkDir(data, evidenceName, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if err = addFile(archive, data, name); err == nil {
				contents.EvidenceFiles++
			}
		}
		// A running server removes evidence that has expired, or that nothing refers to.
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return ctx.Err()
		}
		return err
	})
	if err != nil {
		return contents, err
	}
	return contents, errors.Join(archive.Close(), zipped.Close())
}

func addFile(archive *tar.Writer, folder fs.FS, name string) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: info.Size(), ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, info.Size())
	return err
}
