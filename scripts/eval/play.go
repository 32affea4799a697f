package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	"referee/models"
)

const projectPath = "/projects/shop"

// play sends the history and decides it as a reviewer would, reports a deploy that changes nothing, and then sends
// the rest with no person in the loop.
func play(ctx context.Context, s *server, projectFile []byte, reports set) ([]fate, error) {
	if err := setUp(ctx, s, projectFile); err != nil {
		return nil, err
	}
	fates, err := sendAll(ctx, s, reports.history)
	if err != nil {
		return nil, err
	}
	// The history is graded now, by where it stood when the reviewer saw it.
	if err := locate(ctx, s, fates); err != nil {
		return nil, err
	}
	for _, f := range fates {
		if _, err := s.send(ctx, http.MethodPost, fmt.Sprintf("/findings/%d/decision", f.answer), []byte(f.decision)); err != nil {
			return nil, err
		}
	}
	if _, err := s.send(ctx, http.MethodPost, projectPath+"/deploys", []byte(`{"version": "unchanged"}`)); err != nil {
		return nil, err
	}
	rest, err := sendAll(ctx, s, reports.rest)
	if err != nil {
		return nil, err
	}
	err = locate(ctx, s, rest)
	return creditFirstFinders(slices.Concat(fates, rest)), err
}

// setUp makes filing far easier than by default, so that only the gates and the brakes stand between noise and a ticket.
func setUp(ctx context.Context, s *server, projectFile []byte) error {
	project, err := ask[models.Project](ctx, s, http.MethodPut, projectPath, projectFile)
	if err != nil {
		return err
	}
	project.Thresholds.File, project.MaxPerDay = 0.55, 1000
	body, err := json.Marshal(project)
	if err == nil {
		_, err = s.send(ctx, http.MethodPut, projectPath, body)
	}
	return err
}

// sendAll submits the reports in one burst, and returns once all are judged.
func sendAll(ctx context.Context, s *server, reports []report) ([]fate, error) {
	fates := make([]fate, len(reports))
	for i, r := range reports {
		body, err := json.Marshal(r.bundle)
		if err != nil {
			return nil, err
		}
		finding, err := ask[models.Finding](ctx, s, http.MethodPost, projectPath+"/findings", body)
		if refused, ok := errors.AsType[refusal](err); ok && refused.status == http.StatusUnprocessableEntity && r.kind == kindEmpty {
			err = nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Title, err)
		}
		fates[i] = fate{report: r, answer: finding.ID}
	}
	for i, f := range fates {
		if err := awaitVerdict(ctx, s, f.answer); err != nil {
			return nil, err
		}
		if done := i + 1; done%25 == 0 || done == len(fates) {
			fmt.Fprintf(os.Stderr, "%d of %d judged\n", done, len(fates))
		}
	}
	return fates, nil
}

func awaitVerdict(ctx context.Context, s *server, id int64) error {
	const patience = 10 // in minutes
	if id == 0 {
		return nil
	}
	for range patience {
		finding, err := ask[models.Finding](ctx, s, http.MethodGet, fmt.Sprintf("/findings/%d?wait=60s", id), nil)
		if err != nil || !finding.Replaying {
			return err
		}
	}
	return fmt.Errorf("finding %d got no verdict in %d minutes", id, patience)
}

// locate reads the export once no run is open, and notes the gate at which each report ended.
func locate(ctx context.Context, s *server, fates []fate) error {
	export, err := s.send(ctx, http.MethodGet, projectPath+"/export", nil)
	if err != nil {
		return err
	}
	byID, byTitle := map[int64]models.Finding{}, map[string]models.Finding{}
	for line := range bytes.Lines(export) {
		var finding models.Finding
		if err := json.Unmarshal(line, &finding); err != nil {
			return fmt.Errorf("reading the export: %w", err)
		}
		if finding.Replaying {
			if err := awaitVerdict(ctx, s, finding.ID); err != nil {
				return err
			}
			return locate(ctx, s, fates)
		}
		byID[finding.ID], byTitle[finding.Title] = finding, finding
	}
	for i, f := range fates {
		// Titles are unique, so a report that finds none of its own has joined another finding.
		own, made := byTitle[f.Title]
		switch {
		case made:
			fates[i].gate = gateOf(own)
		case f.answer == 0:
			return fmt.Errorf("%s was dropped without a record", f.Title)
		case byID[f.answer].State == models.StateDismissed:
			fates[i].gate = gateMemory
		default:
			fates[i].gate = gateMerged
		}
	}
	return nil
}
