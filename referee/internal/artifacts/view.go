package artifacts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"referee/models"
	"referee/referee/evidence"
)

// Timeline reads what happened during an attempt of a finding. Evidence that is not kept is an error of the kind ErrNotFound.
func (s *Service) Timeline(ctx context.Context, finding int64, attempt models.Attempt) (timeline models.Timeline, err error) {
	file, err := s.Open(ctx, finding, attempt.Evidence.Timeline)
	if err != nil {
		return timeline, err
	}
	defer file.Close()
	if err := json.NewDecoder(file).Decode(&timeline); err != nil {
		return timeline, fmt.Errorf("reading the timeline %s: %w", attempt.Evidence.Timeline, err)
	}
	return timeline, nil
}

const thumbnailSuffix = ".small.jpg"

// OpenThumbnail is Open for a small copy of a screenshot, which is made on first use and kept beside it.
// Whatever cannot be made smaller comes as it is.
func (s *Service) OpenThumbnail(ctx context.Context, finding int64, key string) (io.ReadSeekCloser, error) {
	if kept, err := s.Open(ctx, finding, key+thumbnailSuffix); err == nil {
		return kept, nil
	}
	original, err := s.Open(ctx, finding, key)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(key, thumbnailSuffix) {
		return original, nil
	}
	defer original.Close()
	small, ok := evidence.Thumbnail(original)
	if !ok {
		return s.Open(ctx, finding, key)
	}
	if err := s.Files.Put(ctx, key+thumbnailSuffix, small); err != nil {
		s.Log.WarnContext(ctx, "a thumbnail could not be kept", "key", key, "error", err)
	}
	return memoryFile{bytes.NewReader(small)}, nil
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }
