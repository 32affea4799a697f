package lifecycle

import (
	"context"
	"slices"

	"referee/models"
)

// Contradict opens the finding's side of a contradiction about one of its observations.
func (f *Locked) Contradict(ctx context.Context, other int64, observation string) error {
	return f.tx.AddContradiction(ctx, &f.Finding, other, observation)
}

// UpdateContradiction stores whether one side has been replayed, and the settlement of both. It returns the other
// side's finding.
func (tx *Tx) UpdateContradiction(ctx context.Context, side models.Contradiction) (*Locked, error) {
	other, err := tx.Lock(ctx, side.Other)
	if err != nil {
		return nil, err
	}
	if err := tx.SaveContradiction(ctx, side); err != nil {
		return nil, err
	}
	all, err := tx.Contradictions(ctx, other.ID)
	other.Contradicted = slices.ContainsFunc(all, func(c models.Contradiction) bool { return c.Settlement == "" })
	return other, err
}
