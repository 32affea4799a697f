package evidence

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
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

func TestABucketSignsWithTheEnvironmentsSession(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "ASIAEXAMPLE")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "a secret")
	t.Setenv("AWS_SESSION_TOKEN", "a session")
	sent := make(chan http.Header, 1)
	storage := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { sent <- r.Header }))
	defer storage.Close()
	bucket, err := NewBucket(BucketConfig{URL: storage.URL + "/evidence", Region: "eu-west-1"})
	if err == nil {
		err = bucket.Put(t.Context(), "1/a.jpg", nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := <-sent; !strings.Contains(got.Get("Authorization"), "Credential=ASIAEXAMPLE/") || got.Get("X-Amz-Security-Token") != "a session" {
		t.Errorf("got %v", got)
	}
}
