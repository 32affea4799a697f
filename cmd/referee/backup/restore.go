package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"referee/models"
	"referee/models/localpg"
	"referee/models/store"
)

// Restore makes a data folder, which must be new or empty, from a backup. If it fails, the folder is left empty.
func Restore(ctx context.Context, file, dataDir string) (Contents, error) {
	source, err := os.Open(file)
	if err != nil {
		return Contents{}, models.Errorf(models.ErrInvalid, "cannot read %s: %v", file, errors.Unwrap(err))
	}
	defer source.Close()
	if err := checkUnused(dataDir); err != nil {
		return Contents{}, err
	}
	// It is inside the folder, which may be a volume of its own.
	staging := filepath.Join(dataDir, "unfinished-restore")
	if err = os.MkdirAll(dataDir, 0o700); err == nil {
		err = os.Mkdir(staging, 0o700)
	}
	if err != nil {
		return Contents{}, fmt.Errorf("cannot use the data folder %s (%w); choose another with --data", dataDir, err)
	}
	defer os.RemoveAll(staging)

	contents, err := unpack(ctx, source, staging)
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk || errors.Is(err, context.Canceled) {
		return contents, fmt.Errorf("unpacking %s: %w", file, err)
	}
	if err != nil {
		return contents, models.Errorf(models.ErrInvalid, "%s is damaged, or is no file of `referee backup` (%v); use another copy", file, err)
	}
	if err := load(ctx, staging); err != nil {
		return contents, err
	}
	if localpg.Exists(dataDir) {
		return contents, fmt.Errorf("a referee has started on %s meanwhile; stop it, and restore into an empty folder", dataDir)
	}
	return contents, moveUp(staging)
}

func checkUnused(dataDir string) error {
	if localpg.InUse(dataDir) {
		return models.Errorf(models.ErrConflict, "a referee is using the data folder %s; restore into another with --data", dataDir)
	}
	entries, _ := os.ReadDir(dataDir) // A folder that cannot be read fails when it is written to.
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != "lost+found" }) {
		return models.Errorf(models.ErrConflict, "the data folder %s is not empty; move it away, or restore into another with --data", dataDir)
	}
	return nil
}

func unpack(ctx context.Context, source io.Reader, folder string) (contents Contents, err error) {
	zipped, err := gzip.NewReader(source)
	if err != nil {
		return contents, err
	}
	archive, hasDump := tar.NewReader(zipped), false
	for ctx.Err() == nil {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return contents, err
		}
		switch name, isFile := header.Name, header.Typeflag == tar.TypeReg && fs.ValidPath(header.Name); {
		case isFile && name == dumpName:
			hasDump = true
		case isFile && name == keyName:
			contents.HasKey = true
		case isFile && strings.HasPrefix(name, evidenceName+"/"):
			contents.EvidenceFiles++
		default:
			return contents, fmt.Errorf("it holds %.100q", name)
		}
		if err := extract(archive, filepath.Join(folder, filepath.FromSlash(header.Name))); err != nil {
			return contents, err
		}
	}
	if err := ctx.Err(); err != nil {
		return contents, err
	}
	if !hasDump {
		return contents, errors.New("it holds no database")
	}
	// The checksum is at the very end.
	_, err = io.Copy(io.Discard, zipped)
	return contents, err
}

func extract(content io.Reader, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return create(path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

// load turns the dump in a folder into its private database.
func load(ctx context.Context, folder string) (err error) {
	dump, err := os.Open(filepath.Join(folder, dumpName))
	if err != nil {
		return err
	}
	defer dump.Close()
	server, err := localpg.Start(ctx, folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if err := localpg.Restore(ctx, server.URL(), dump); err != nil {
		return err
	}
	// Opening it migrates an older release's data, and refuses a newer one's.
	db, err := store.Open(ctx, server.URL())
	if err != nil {
		return err
	}
	return errors.Join(db.Close(), os.Remove(dump.Name()))
}

func moveUp(folder string) error {
	entries, err := os.ReadDir(folder)
	for i := 0; err == nil && i < len(entries); i++ {
		name := entries[i].Name()
		err = os.Rename(filepath.Join(folder, name), filepath.Join(filepath.Dir(folder), name))
	}
	if err != nil {
		return fmt.Errorf("moving the restored files into place: %w", err)
	}
	return nil
}
