package alerts

import (
	"context"
	"errors"
	"fmt"

	"referee/models"
	"referee/models/store"
	"referee/referee/notify"
)

// namedInDigest is how many findings of each list a digest names.
const namedInDigest = 10

// QueueDigests has each project's digest sent once a day. On a day when nothing waits, there is none.
func (s *Service) QueueDigests(ctx context.Context) error {
	all, err := s.Store.ProjectsInUse(ctx)
	for _, project := range all {
		if len(project.Project.DestinationsOf(models.TopicDigest)) == 0 {
			continue
		}
		err = errors.Join(err, s.Store.InTx(ctx, func(tx *store.Store) error {
			due, err := tx.TakeDigest(ctx, project.Slug)
			if err != nil {
				return err
			}
			if !due {
				return nil
			}
			return tx.AddDeliveries(ctx, models.TopicDigest, models.Delivery{Project: project.Slug, Purpose: models.Purpose(models.TopicDigest)})
		}))
	}
	return err
}

func (s *Service) digestMessage(ctx context.Context, project, projectName string) (notify.Message, error) {
	digest, err := s.Store.Digest(ctx, project, namedInDigest)
	if err != nil {
		return notify.Message{}, err
	}
	if digest.IsEmpty() {
		return notify.Message{}, errOutdated
	}
	return notify.Message{
		Subject: fmt.Sprintf("Waiting in %s: %d in the queue, %d reproduced and not yet opened", projectName, digest.Queue.Count, digest.Unopened.Count),
		Lines:   append(digestLines("In the approval queue:", digest.Queue), digestLines("Reproduced suspects that nobody has opened:", digest.Unopened)...),
		Link:    s.PublicURL + "/projects/" + project + "/queue", Digest: &digest,
	}, nil
}

func digestLines(heading string, list models.DigestList) []string {
	if list.Count == 0 {
		return nil
	}
	lines := []string{heading}
	for _, item := range list.First {
		lines = append(lines, fmt.Sprintf("• Finding %d: %.200s", item.ID, item.Title))
	}
	if rest := list.Count - len(list.First); rest > 0 {
		lines = append(lines, fmt.Sprintf("• and %d more", rest))
	}
	return lines
}
