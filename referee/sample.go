package referee

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/score"
)

const (
	defaultSampleSize = 30
	maxSampleSize     = 200
)

// DrawSample draws rejected findings at random, for people to decide. A size of 0 is the default, and an empty reason
// stands for every reason.
func (s *Service) DrawSample(ctx context.Context, slug string, reason models.Reason, size int, actor string) (models.Sample, error) {
	if _, err := s.store.Project(ctx, slug); err != nil {
		return models.Sample{}, err
	}
	refuse := func(field, message string) (models.Sample, error) {
		return models.Sample{}, &models.Error{Kind: models.ErrInvalid, Message: "no sample was drawn", Faults: []models.Fault{{Field: field, Message: message}}}
	}
	if size < 0 || size > maxSampleSize {
		return refuse("size", fmt.Sprintf("give a number from 1 to %d", maxSampleSize))
	}
	if reason != "" && !slices.Contains(models.RejectionReasons(), reason) {
		return refuse("reason", fmt.Sprintf("%.40q rejects no finding: use one of %v, or leave it out", reason, models.RejectionReasons()))
	}
	id, err := s.store.AddSample(ctx, slug, reason, cmp.Or(size, defaultSampleSize), actor)
	if err != nil {
		return models.Sample{}, err
	}
	if id == 0 {
		return refuse("reason", "there is no such rejected finding to draw: choose another reason, or wait for some")
	}
	samples, err := s.Samples(ctx, slug)
	if err != nil {
		return models.Sample{}, err
	}
	return samples[max(0, slices.IndexFunc(samples, func(sample models.Sample) bool { return sample.ID == id }))], nil
}

// Samples returns a project's latest samples, newest first, each with its estimate of the real bugs that were rejected.
func (s *Service) Samples(ctx context.Context, slug string) ([]models.Sample, error) {
	if _, err := s.store.Project(ctx, slug); err != nil {
		return nil, err
	}
	samples, err := s.store.Samples(ctx, slug)
	for i := range samples {
		sample := &samples[i]
		for _, finding := range sample.Findings {
			if finding.Choice != "" {
				sample.Reviewed++
			}
			if finding.Choice == models.ChoiceApprove {
				sample.Real++
			}
		}
		if sample.Reviewed > 0 {
			sample.Lost = new(score.Estimate(sample.Real, sample.Reviewed, sample.Population))
		}
	}
	return samples, err
}
