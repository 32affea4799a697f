//go:build s3

package evidence_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"referee/models"
	"referee/referee"
	"referee/referee/evidence"
	"referee/referee/refereetest"
)

const accessKey, secretKey = "referee", "s3cret-for-tests"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startSeaweed runs SeaweedFS on loopback with the bucket "evidence", and returns its address.
func startSeaweed(t *testing.T) string {
	weed := os.Getenv("WEED")
	if weed == "" {
		t.Fatal("WEED does not name SeaweedFS's program; run `make test-s3`")
	}
	dir := t.TempDir()
	identities := fmt.Sprintf(`{"identities": [{"name": "referee", "credentials": [{"accessKey": %q, "secretKey": %q}],
		"actions": ["Admin", "Read", "Write", "List"]}]}`, accessKey, secretKey)
	must(t, os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600))
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=0", "-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.ip.bind=127.0.0.1", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
	}
	var address string
	var taken []net.Listener
	for _, flag := range []string{"master.port.grpc", "master.port", "volume.port.grpc", "volume.port", "filer.port.grpc", "filer.port", "s3.port.grpc", "s3.port"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		taken, address = append(taken, listener), listener.Addr().String()
		args = append(args, fmt.Sprintf("-%s=%d", flag, listener.Addr().(*net.TCPAddr).Port))
	}
	for _, listener := range taken {
		listener.Close()
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	defer log.Close()
	server := exec.CommandContext(t.Context(), weed, args...)
	server.Dir, server.Env, server.Stderr = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}, log
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })

	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, ""), MaxRetries: 1})
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), refereetest.Patience)
	defer cancel()
	// Its parts start one after another, and it tells nobody when they all have.
	for ; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		_ = client.MakeBucket(ctx, "evidence", minio.MakeBucketOptions{})
		if _, err = client.PutObject(ctx, "evidence", "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{}); err == nil {
			return "http://" + address
		}
	}
	said, _ := os.ReadFile(log.Name())
	t.Fatalf("SeaweedFS never got ready: %v\n%s", err, said)
	return ""
}

func TestBucketOnSeaweedFS(t *testing.T) {
	address := startSeaweed(t)
	open := func(t *testing.T, path, secret string) *evidence.Bucket {
		bucket, err := evidence.NewBucket(evidence.BucketConfig{URL: address + path, AccessKey: accessKey, SecretKey: secret})
		must(t, err)
		return bucket
	}

	t.Run("keeps, seeks and removes", func(t *testing.T) {
		bucket := open(t, "/evidence/files/", secretKey)
		for _, key := range []string{"1/a.jpg", "1/deep/b.jpg", "12/a.jpg"} {
			must(t, bucket.Put(t.Context(), key, []byte(key)))
		}
		must(t, bucket.Remove(t.Context(), "1"))
		for _, key := range []string{"1/a.jpg", "1/deep/b.jpg", "../ready", "", "12/\x00"} {
			if _, err := bucket.Open(t.Context(), key); models.KindOf(err) != models.ErrNotFound {
				t.Errorf("opening %q: %v", key, err)
			}
		}
		var left []string
		must(t, bucket.Walk(t.Context(), func(key string, written time.Time) error {
			if !written.IsZero() {
				left = append(left, key)
			}
			return nil
		}))
		if !slices.Equal(left, []string{"12/a.jpg"}) {
			t.Errorf("the bucket lists %q", left)
		}
		file, err := bucket.Open(t.Context(), "12/a.jpg")
		must(t, err)
		defer file.Close()
		// As a download does.
		size, err := file.Seek(0, io.SeekEnd)
		must(t, err)
		_, err = file.Seek(3, io.SeekStart)
		must(t, err)
		if content, err := io.ReadAll(file); err != nil || size != 8 || string(content) != "a.jpg" {
			t.Errorf("read %q of %d bytes, %v", content, size, err)
		}
	})

	t.Run("says what to mend", func(t *testing.T) {
		for advice, bucket := range map[string]*evidence.Bucket{
			"create the bucket": open(t, "/absent", secretKey), "--s3-secret-key": open(t, "/evidence", "wrong"),
		} {
			_, err := bucket.Open(t.Context(), "1/a.jpg")
			if models.KindOf(err) != models.ErrUnavailable || !strings.Contains(err.Error(), advice) {
				t.Errorf("got %v, want the advice %q", err, advice)
			}
		}
	})

	t.Run("is shared by a server and a worker", func(t *testing.T) {
		in := func(path string) func(*referee.Config) {
			return func(config *referee.Config) { config.Evidence = open(t, path, secretKey) }
		}
		server := refereetest.New(t, refereetest.NoWorkers, in("/evidence/shared"))
		must(t, server.Service.Install(t.Context(), false))
		stranger := server.Beside(t, refereetest.NoWorkers, in("/evidence/other"))
		if err := stranger.Service.CheckInstallation(t.Context()); models.KindOf(err) != models.ErrConflict {
			t.Errorf("a worker with another prefix got %v", err)
		}
		must(t, server.Beside(t, in("/evidence/shared")).Service.CheckInstallation(t.Context()))

		finding := server.Judged(t, refereetest.Bundle("In a bucket", "no-js-error"))
		file, err := server.Service.OpenThumbnail(t.Context(), finding.ID, finding.Attempts[0].Evidence.Screenshot)
		must(t, err)
		defer file.Close()
		if content, err := io.ReadAll(file); err != nil || !strings.HasPrefix(string(content), "\xff\xd8") {
			t.Errorf("the screenshot is %.8q, %v", content, err)
		}
	})
}
