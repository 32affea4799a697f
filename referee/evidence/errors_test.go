package evidence

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"referee/models"
)

func TestAFullDiskIsNamed(t *testing.T) {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT} {
		err := (&Folder{dir: "/data/evidence"}).explain(&fs.PathError{Op: "write", Path: "a.jpg", Err: cause})
		if !strings.Contains(err.Error(), "/data/evidence is full; free some space") {
			t.Errorf("%v became %v", cause, err)
		}
	}
}

func TestABadBucketURLIsRefusedAndNotQuoted(t *testing.T) {
	for _, address := range []string{"s3://bucket", "bucket", "https://s3.example", "https:///bucket", "https://id:hunter2@s3.example/bucket", "https://s3.example/b?hunter2"} {
		if _, err := NewBucket(BucketConfig{URL: address}); models.KindOf(err) != models.ErrInvalid || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
