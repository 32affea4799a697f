package evidence

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"referee/models"
)

const (
	bucketTimeout = time.Minute
	bucketTries   = 4
)

// BucketConfig says where a bucket is, and how to sign in to it.
type BucketConfig struct {
	// URL is written as https://HOST/BUCKET, and may go on with a prefix for the keys.
	URL string
	// Without AccessKey and SecretKey, those of the environment are used.
	AccessKey, SecretKey string
	// Region is asked of the storage if it is empty.
	Region string
}

// Bucket keeps evidence in S3-compatible storage.
type Bucket struct {
	client       *minio.Client
	name, prefix string
}

// NewBucket uses a bucket that exists. It makes no request.
func NewBucket(config BucketConfig) (*Bucket, error) {
	// The message never quotes the URL, which may hold a secret.
	malformed := models.Errorf(models.ErrInvalid, "the URL for evidence cannot be used: write it as https://HOST/BUCKET or https://HOST/BUCKET/PREFIX, with no user or query")
	address, err := url.Parse(config.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.User != nil || address.RawQuery != "" {
		return nil, malformed
	}
	name, prefix, _ := strings.Cut(strings.Trim(address.Path, "/"), "/")
	client, err := minio.New(address.Host, &minio.Options{
		Creds:  config.credentials(address.Hostname()),
		Secure: address.Scheme == "https", Region: config.Region, MaxRetries: bucketTries,
	})
	if err != nil || name == "" {
		return nil, malformed
	}
	return &Bucket{client: client, name: name, prefix: prefix}, nil
}

// credentials are the given key, or else those that AWS's own tools would find. With none at all, requests go unsigned.
func (c BucketConfig) credentials(host string) *credentials.Credentials {
	if c.AccessKey != "" || c.SecretKey != "" {
		return credentials.NewStaticV4(c.AccessKey, c.SecretKey, "")
	}
	chain := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// A role of the instance, the task or the pod is good at AWS alone, and elsewhere each request would wait for one.
	if strings.HasSuffix(host, ".amazonaws.com") || strings.HasSuffix(host, ".amazonaws.com.cn") {
		chain = append(chain, &credentials.IAM{})
	}
	return credentials.NewChainCredentials(chain)
}

// Put stores content under a key. A reader finds all of it or nothing.
func (b *Bucket) Put(ctx context.Context, key string, content []byte) error {
	if err := checkKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	_, err := b.client.PutObject(ctx, b.name, path.Join(b.prefix, key), bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
	return b.explain("keeping evidence", err)
}

// Open returns what is stored under a key. It can be read until ctx ends.
func (b *Bucket) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	object, err := b.client.GetObject(ctx, b.name, path.Join(b.prefix, key), minio.GetObjectOptions{})
	if err != nil {
		return nil, b.explain("opening evidence", err)
	}
	// Nothing is asked of the storage until the object is first used.
	if _, err = object.Stat(); err == nil {
		return object, nil
	}
	object.Close()
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, missing(key)
	}
	return nil, b.explain("opening evidence", err)
}

// Remove deletes everything whose key starts with the prefix and a slash.
func (b *Bucket) Remove(ctx context.Context, prefix string) error {
	if err := checkKey(prefix); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: path.Join(b.prefix, prefix) + "/", Recursive: true}) {
		err := object.Err
		if err == nil {
			err = b.client.RemoveObject(ctx, b.name, object.Key, minio.RemoveObjectOptions{})
		}
		if err != nil {
			return b.explain("removing evidence", err)
		}
	}
	// A listing that is cut short ends without an error.
	return b.explain("removing evidence", ctx.Err())
}

// Walk visits every file, those of one folder together. Visit may remove what it is shown.
func (b *Bucket) Walk(ctx context.Context, visit func(key string, written time.Time) error) error {
	root := strings.TrimPrefix(b.prefix+"/", "/")
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: root, Recursive: true}) {
		if object.Err != nil {
			return b.explain("listing evidence", object.Err)
		}
		if err := visit(strings.TrimPrefix(object.Key, root), object.LastModified); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b *Bucket) explain(doing string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	advice := "check that the storage runs and has room, and that --evidence-url is right"
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchBucket:
		advice = "create the bucket, or correct --evidence-url"
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch:
		advice = "check --s3-access-key and --s3-secret-key, or the AWS_ variables or role in their place, and that they may list, read, write and delete"
	}
	return models.Errorf(models.ErrUnavailable, "%s in the bucket %s: %s; %s", doing, b.name, strings.TrimSuffix(fmt.Sprint(err), "."), advice)
}
