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
	"time"

	"referee/models"
)

const projectPath = "/projects/shop"

// play sends the history and decides it as a reviewer would, reports a deploy that changes nothing, and then sends
// the rest with no person in the loop.
func play(ctx context.Context, s *server, projectFile []byte, origin string, reports set) ([]fate, error) {
	if err := setUp(ctx, s, projectFile, origin); err != nil {
		return nil, err
	}
	fates, err := sendAll(ctx, s, reports.history)
	if err != nil {
		return nil, err
	}
	// The history keeps these gates: it is graded by where it stood when the reviewer saw it.
	for _, f := range fates {
		if _, err := s.send(ctx, http.MethodPost, fmt.Sprintf("/findings/%d/decision", f.answer), []byte(f.decision)); err != nil {
			return nil, err
		}
	}
	if _, err := s.send(ctx, http.MethodPost, projectPath+"/deploys", []byte(`{"version": "unchanged"}`)); err != nil {
		return nil, err
	}
	rest, err := sendAll(ctx, s, reports.rest)
	return creditFirstFinders(slices.Concat(fates, rest)), err
}

// setUp makes filing far easier than by default, so that only the gates and the brakes stand between noise and a ticket.
func setUp(ctx context.Context, s *server, projectFile []byte, origin string) error {
	project, err := ask[models.Project](ctx, s, http.MethodPut, projectPath, fmt.Appendf(projectFile, "\norigins: [%q]\n", origin))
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

// sendAll submits the reports in one burst, and returns what became of them.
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
	return fates, locate(ctx, s, fates)
}

// settled returns every finding once no run is open. It waits for as long as runs keep ending, since a second run of
// one finding may have to let all the new ones go first.
func settled(ctx context.Context, s *server) ([]models.Finding, error) {
	const pulse, patience = 10 * time.Second, 10 * time.Minute
	for before, lastChange := 0, time.Now(); time.Since(lastChange) < patience; {
		findings, err := exported(ctx, s)
		open := slices.DeleteFunc(slices.Clone(findings), func(finding models.Finding) bool { return !finding.Replaying })
		if err != nil || len(open) == 0 {
			return findings, err
		}
		if len(open) != before {
			before, lastChange = len(open), time.Now()
			fmt.Fprintf(os.Stderr, "%d of %d findings wait for a verdict\n", len(open), len(findings))
		}
		select {
		case <-time.After(pulse):
		case <-ctx.Done():
		}
	}
	return nil, fmt.Errorf("no finding got a verdict in %s", patience)
}

func exported(ctx context.Context, s *server) (findings []models.Finding, err error) {
	export, err := s.send(ctx, http.MethodGet, projectPath+"/export", nil)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(export) {
		var finding models.Finding
		if err := json.Unmarshal(line, &finding); err != nil {
			return nil, fmt.Errorf("reading the export: %w", err)
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

// locate notes the gate at which each report ended.
func locate(ctx context.Context, s *server, fates []fate) error {
	findings, err := settled(ctx, s)
	if err != nil {
		return err
	}
	byID, byTitle := map[int64]models.Finding{}, map[string]models.Finding{}
	for _, finding := range findings {
		byID[finding.ID], byTitle[finding.Title] = finding, finding
	}
	for i, f := range fates {
		// Titles are unique, so a report that finds none of its own has joined another finding.
		own, made := byTitle[f.Title]
		switch {
		case made:
			fates[i].gate, fates[i].why = gateOf(own), own.Why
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
