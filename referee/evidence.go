package referee

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"referee/models"
)

// OpenEvidence opens a file that an attempt of the finding lists. The keys of other findings are not found, so
// whoever may see the finding may be given the file.
func (s *Service) OpenEvidence(ctx context.Context, finding int64, key string) (io.ReadSeekCloser, error) {
	if !strings.HasPrefix(key, fmt.Sprintf("%d/", finding)) || strings.Contains(key, "..") {
		return nil, models.Errorf(models.ErrNotFound, "finding %d has no evidence at %.100q", finding, key)
	}
	return s.evidence.Open(ctx, key)
}

// newEvidenceFolder gives each try a folder of its own, so that a job that is done twice cannot mix two tries' files.
func newEvidenceFolder(run models.FindingRun) string {
	return fmt.Sprintf("%d/%d-%s", run.FindingID, run.ID, strings.ToLower(rand.Text()[:8]))
}

func (s *Service) keepEvidence(folder string) func(context.Context, string, []byte) (string, error) {
	return func(ctx context.Context, name string, content []byte) (string, error) {
		key := folder + "/" + name
		if err := s.evidence.Put(ctx, key, content); err != nil {
			return "", err
		}
		return key, nil
	}
}

// discardEvidence removes the files of a try that nothing refers to. A failure only wastes space.
func (s *Service) discardEvidence(ctx context.Context, folder string) {
	if folder == "" {
		return
	}
	if err := s.evidence.Remove(context.WithoutCancel(ctx), folder); err != nil {
		s.log.WarnContext(ctx, "unused evidence could not be removed", "folder", folder, "error", err)
	}
}
