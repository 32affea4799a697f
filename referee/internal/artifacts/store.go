// Package artifacts stores, serves and expires the files that replays leave as evidence.
package artifacts

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
)

// Files keeps files by keys that are paths with slashes.
type Files interface {
	Put(ctx context.Context, key string, content []byte) error
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	Remove(ctx context.Context, prefix string) error
}

// Service keeps each try's evidence in a folder of its own, below its finding's number.
type Service struct {
	Files    Files
	Findings lifecycle.Writer
	// Life is how long evidence is kept once no open bug rests on it. Zero is for ever.
	Life time.Duration
	Log  *slog.Logger
}

// Open opens a file of a finding. The keys of other findings are not found.
func (s *Service) Open(ctx context.Context, finding int64, key string) (io.ReadSeekCloser, error) {
	if !strings.HasPrefix(key, fmt.Sprintf("%d/", finding)) || strings.Contains(key, "..") {
		return nil, models.Errorf(models.ErrNotFound, "finding %d has no evidence at %.100q", finding, key)
	}
	return s.Files.Open(ctx, key)
}

// NewFolder differs for each try, so that a job that is done twice cannot mix two tries' files.
func NewFolder(run models.FindingRun) string {
	return fmt.Sprintf("%d/%d-%s", run.FindingID, run.ID, strings.ToLower(rand.Text()[:8]))
}

// KeepIn returns a function that stores a file in a folder, and gives its key.
func (s *Service) KeepIn(folder string) func(context.Context, string, []byte) (string, error) {
	return func(ctx context.Context, name string, content []byte) (string, error) {
		key := folder + "/" + name
		if err := s.Files.Put(ctx, key, content); err != nil {
			return "", err
		}
		return key, nil
	}
}

// Discard removes the files of a try that nothing refers to. A failure only wastes space.
func (s *Service) Discard(ctx context.Context, folder string) {
	if folder == "" {
		return
	}
	if err := s.Files.Remove(context.WithoutCancel(ctx), folder); err != nil {
		s.Log.WarnContext(ctx, "unused evidence could not be removed", "folder", folder, "error", err)
	}
}
