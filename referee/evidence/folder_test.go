package evidence_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"referee/models"
	"referee/referee/evidence"
)

func newFolder(t *testing.T, dir string, keys ...string) *evidence.Folder {
	t.Helper()
	folder, err := evidence.NewFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		if err := folder.Put(t.Context(), key, []byte(key)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestRemoveSparesWhatOnlyStartsAlike(t *testing.T) {
	folder := newFolder(t, t.TempDir(), "1/a.jpg", "12/a.jpg")
	if err := folder.Remove(t.Context(), "1"); err != nil {
		t.Fatal(err)
	}
	if _, err := folder.Open(t.Context(), "1/a.jpg"); models.KindOf(err) != models.ErrNotFound {
		t.Errorf("opening a removed file: %v", err)
	}
	file, err := folder.Open(t.Context(), "12/a.jpg")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if content, err := io.ReadAll(file); err != nil || string(content) != "12/a.jpg" {
		t.Errorf("read %q, %v", content, err)
	}
}

func TestKeysReachOnlyFilesInsideTheFolder(t *testing.T) {
	data := t.TempDir()
	outside := filepath.Join(data, "outside")
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	folder := newFolder(t, filepath.Join(data, "evidence"), "1/a.jpg")
	for _, key := range []string{"../outside", "1/../../outside", outside, "", ".", "1", "1/a.jpg/b", "1/\x00"} {
		if _, err := folder.Open(t.Context(), key); models.KindOf(err) != models.ErrNotFound {
			t.Errorf("opening %q: %v", key, err)
		}
	}
	if folder.Put(t.Context(), "../outside", nil) == nil || folder.Remove(t.Context(), "../outside") == nil {
		t.Error("a file outside the folder was changed")
	}
}
