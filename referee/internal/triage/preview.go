package triage

import (
	"context"
	"errors"
	"maps"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/score"
)

// triedOneByOne bounds the time for which a preview holds the project's gates.
const triedOneByOne = 200

var errOnlyTried = errors.New("the rescoring was only tried")

// TryChange carries out the rescoring that a change to a masked project would set off, and rolls it back.
func (s *Service) TryChange(ctx context.Context, current models.ProjectVersion, project models.Project) (tried score.Rescoring, err error) {
	request := projects.RescoringFor(current, project)
	kinds, grouped, err := s.kindsToTry(ctx, request, slices.Concat(current.Project.Surfaces, project.Surfaces))
	if err != nil {
		return tried, err
	}
	if grouped {
		tried.Kinds = len(kinds)
	}
	next := current
	next.Project = project
	err = s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		if err := tx.LockGates(ctx, next.Slug); err != nil {
			return err
		}
		if tried.Before, err = tx.CountFindings(ctx, next.Slug); err != nil {
			return err
		}
		tried.After = maps.Clone(tried.Before)
		if err := tryKinds(ctx, tx, &tried, rescoring{Rescoring: request}, next, kinds); err != nil {
			return err
		}
		return errOnlyTried
	})
	if !errors.Is(err, errOnlyTried) {
		return tried, err
	}
	return tried, nil
}

// kindsToTry makes each finding a kind of its own, unless there are too many.
func (s *Service) kindsToTry(ctx context.Context, request store.Rescoring, surfaces []models.Surface) (kinds []store.Kind, grouped bool, err error) {
	ids, err := s.Store.AnyToRescore(ctx, request, triedOneByOne+1)
	if err != nil {
		return nil, false, err
	}
	if len(ids) > triedOneByOne {
		kinds, err = s.Store.KindsToRescore(ctx, request, surfaces)
		return kinds, true, err
	}
	ids, err = s.Store.FindingsToRescore(ctx, request, triedOneByOne)
	for _, id := range ids {
		kinds = append(kinds, store.Kind{ID: id, Count: 1})
	}
	return kinds, false, err
}

// tryKinds counts only at the end, since one finding may take another out of its list.
func tryKinds(ctx context.Context, tx *lifecycle.Tx, tried *score.Rescoring, work rescoring, project models.ProjectVersion, kinds []store.Kind) error {
	ids, before := make([]int64, len(kinds)), make([]models.Finding, len(kinds))
	findings := make([]*lifecycle.Locked, len(kinds))
	for i, kind := range kinds {
		finding, err := tx.Lock(ctx, kind.ID)
		if err != nil {
			return err
		}
		ids[i], before[i], findings[i] = kind.ID, finding.Finding, finding
	}
	if err := work.withGates(ctx, tx, project, ids); err != nil {
		return err
	}
	for i, after := range findings {
		count := kinds[i].Count
		tried.After[before[i].State] -= count
		tried.After[after.State] += count
		if after.State != before[i].State {
			tried.Moved += count
		}
		if after.Replaying && !before[i].Replaying {
			tried.Replayed += count
		}
		if slices.ContainsFunc(work.stranded, func(stranded strandedFinding) bool { return stranded.id == after.ID }) {
			tried.Stranded += count
		}
	}
	return nil
}
