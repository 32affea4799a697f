package referee

import (
	"context"
	"io"

	"referee/models"
)

// OpenEvidence opens a file that an attempt of the finding lists. The keys of other findings are not found, so
// whoever may see the finding may be given the file.
func (s *Service) OpenEvidence(ctx context.Context, finding int64, key string) (io.ReadSeekCloser, error) {
	return s.artifacts.Open(ctx, finding, key)
}

// OpenThumbnail is OpenEvidence for a small copy of a screenshot.
func (s *Service) OpenThumbnail(ctx context.Context, finding int64, key string) (io.ReadSeekCloser, error) {
	return s.artifacts.OpenThumbnail(ctx, finding, key)
}

// Timeline reads what happened during an attempt of a finding. Evidence that is not kept is an error of the kind ErrNotFound.
func (s *Service) Timeline(ctx context.Context, finding int64, attempt models.Attempt) (models.Timeline, error) {
	return s.artifacts.Timeline(ctx, finding, attempt)
}
